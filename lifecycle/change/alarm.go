package change

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"prism/internal/lists"
	"prism/internal/prose"
	"prism/internal/secret"
)

// Alarm is something in a change that a verdict must hear of before all else.
type Alarm struct {
	Kind AlarmKind
	Path string
	// Task is the key of the Task whose work is gone.
	Task string
}

// AlarmKind is what has happened to the path.
type AlarmKind string

// The kinds.
const (
	SecretAdded     AlarmKind = "secret"
	TextReplaced    AlarmKind = "replacement characters"
	LineEndsChanged AlarmKind = "line ends"
	EncodingChanged AlarmKind = "encoding"
	TaskWorkGone    AlarmKind = "task"
	EarlierEditGone AlarmKind = "earlier"
)

func (a Alarm) String() string {
	return map[AlarmKind]string{
		SecretAdded:     "A secret is added to " + a.Path + ". It is hidden here, but would be committed",
		TextReplaced:    "Text in " + a.Path + " has turned into replacement characters (U+FFFD)",
		LineEndsChanged: "The line endings of " + a.Path + " have all changed",
		EncodingChanged: "The encoding of " + a.Path + " has changed",
		TaskWorkGone:    "What " + a.Task + " did to " + a.Path + " is gone, or left out",
		EarlierEditGone: "The person's uncommitted edits to " + a.Path + ", from before the Story, are gone",
	}[a.Kind]
}

// MarshalText gives the page the same words.
func (a Alarm) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText lets a reader of the page's JSON pass over them.
func (a *Alarm) UnmarshalText([]byte) error { return nil }

// DiffOf gathers the files' alarms.
func DiffOf(files []FileDiff) Diff {
	diff := Diff{Files: files}
	for _, file := range files {
		for _, kind := range file.Damage {
			diff.Alarms = append(diff.Alarms, Alarm{Kind: kind, Path: file.Path})
		}
	}
	return diff
}

// Readable turns a patch, as git wrote it, into one that can be shown, and says what is alarming in it.
func Readable(raw string) (patch string, damage []AlarmKind) {
	removed, added, untouched := splitHunks(raw)
	const replacement, mark = "\uFFFD", "\uFEFF"
	if removed != "" && added != "" {
		if strings.Count(added, replacement) > strings.Count(removed, replacement) {
			damage = append(damage, TextReplaced)
		}
		wasCRLF, isCRLF := strings.Contains(removed, "\r\n"), strings.Contains(added, "\r\n")
		if wasCRLF != isCRLF && untouched == 0 {
			damage = append(damage, LineEndsChanged)
		}
		if strings.HasPrefix(removed, mark) != strings.HasPrefix(added, mark) || recoded(removed, added) {
			damage = append(damage, EncodingChanged)
		}
	}
	text := strings.ToValidUTF8(raw, replacement)
	if patch = secret.MaskDiff(text); patch != text {
		if _, shown, _ := splitHunks(patch); shown != strings.ToValidUTF8(added, replacement) {
			damage = append(damage, SecretAdded)
		}
	}
	return patch, damage
}

// recoded reports whether text that is not plain ASCII has become UTF-8, or has stopped being so.
func recoded(before, after string) bool {
	beyondASCII := func(text string) bool {
		return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
	}
	return utf8.ValidString(before) != utf8.ValidString(after) && beyondASCII(before) && beyondASCII(after)
}

func splitHunks(patch string) (removed, added string, untouched int) {
	var minus, plus strings.Builder
	_, hunks, _ := strings.Cut(patch, "\n@@")
	_, hunks, _ = strings.Cut(hunks, "\n")
	var previous byte
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '+':
			plus.WriteString(line[1:])
		case '-':
			minus.WriteString(line[1:])
		case ' ':
			untouched++
		case '\\':
			if previous == ' ' { // that line has no ending to change
				untouched--
			}
		}
		previous = line[0]
	}
	return minus.String(), plus.String(), untouched
}

// Vanished reports whether nothing is left, in a file's present text, of the change from one text to another.
func Vanished(from, to, present string) bool {
	lines := func(text string) []string {
		return lists.Filter(lists.Map(strings.Split(text, "\n"), prose.OneLine), func(line string) bool {
			return strings.ContainsFunc(line, unicode.IsLetter) // a lone bracket says nothing
		})
	}
	added := lists.Without(lines(to), lines(from))
	return len(added) > 0 && len(lists.Without(added, lines(present))) == len(added)
}
