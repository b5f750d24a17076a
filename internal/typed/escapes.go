package typed

import (
	"fmt"
	"regexp"
	"strings"

	"prism/internal/prose"
)

const keepBackslash = `to keep a backslash, use single quotes or a | block, or write \\`

// Each pattern captures one escape. They see text in which every \\ has been masked.
var (
	// rareEscape yields a character that nobody means by it. Serialisers write \xE9 for é, and \e[ or \x1b[
	// for a colour code, so those are not among them.
	rareEscape = prose.Pattern(`(\\[0bfvNLP_]|\\x[2-9][[:xdigit:]])|(\\[ae])\w`)
	// windowsPath has a drive, a variable, a leading dot or a file's name to tell it from lines and columns of text.
	windowsPath = prose.Pattern(`[\s"'(=\x60](?:[C-Zcd]:|%\w+%|\$env:\w+)(\\[ntr])[a-z]|` +
		`[\s"'](?:\.\.?|\x00\x00\w+)(\\[tr])[a-z]|\.(\\n)\w+\.(?:ps1|bat|cmd|exe)\b|` +
		`[^\\]\w(?:(\\r)[a-z]|(\\t)[a-z][\w\\-]*\.[a-z])`)
	// namedEscape is one that a sentence speaks of, as in "lines end with \n".
	namedEscape = prose.Pattern(` (?:` + leadingWords + `|on|in|to)` + ` (\\[ntr])(?:\\n)?(?: \w|[.,]|"$)|` +
		"[ (]['`]" + `(\\[ntr])(?:\\n)?` + "['`]")
	// lineBreakInPattern would make two patterns of one, and either may then match.
	lineBreakInPattern = prose.Pattern(`\b(?:[ef]?grep|rg|sed)(?: +-[\w-]+)* +(?:'[^']*?|\\"[^"]*?)(\\n)`)
	// shellEscape loses a backslash that the shell needs. At a line's start, serialisers write one before a space.
	shellEscape = prose.Pattern(`(\\')|\S(\\[ \t])`)
	// someSlashesEscaped is sed's s/a\/b/c/. A serialiser escapes every slash, or none.
	someSlashesEscaped = prose.Pattern(`(?s)[^\\]/.*?(\\/)|(\\/)(?:.*[^\\])?/`)
)

// misreadEscape describes an escape in a double-quoted string whose backslash was plainly meant to stay, or nothing.
func misreadEscape(raw string, in field) string {
	if !strings.Contains(raw, `\`) {
		return ""
	}
	masked := strings.ReplaceAll(raw, `\\`, "\x00\x00")
	patterns := []matcher{rareEscape, windowsPath, namedEscape}
	if in.holds == commands {
		patterns = []matcher{rareEscape, windowsPath, lineBreakInPattern, shellEscape, someSlashesEscaped}
	}
	for _, pattern := range patterns {
		if groups := pattern().FindStringSubmatch(masked); groups != nil {
			escape := strings.Join(groups[1:], "")
			return fmt.Sprintf("%s as %s", escape, meaningOf(escape))
		}
	}
	return ""
}

type matcher = func() *regexp.Regexp

func meaningOf(escape string) string {
	switch escape[1] {
	case '0':
		return "a NUL character"
	case 'b':
		return "a backspace"
	case 'n', 'r':
		return "a line break"
	case 't':
		return "a tab"
	default:
		return "one character, with no backslash"
	}
}
