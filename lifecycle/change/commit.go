package change

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"prism/approval"
	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/record"
)

// Trailer is the git trailer that names a commit's Story.
const Trailer = "Prism-Story"

var (
	// divider is a line at which `git am` and others take a message to end.
	divider      = prose.Pattern(`(?m)^---(\s|$)`)
	ownTrailer   = prose.Pattern(`(?mi)^` + Trailer + `\s*:.*\n?`)
	trailerBlock = prose.Pattern(`\n\n(?:[\w-]+: .*\n)+$`)
	lineEndSpace = prose.Pattern(`(?m)[ \t]+$`)
)

// Message is a text as a commit's message: with nothing that could control a terminal or hide the trailer,
// and with the Story's trailer last.
func Message(text, story string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) && r > '\u200f' {
			return -1
		}
		return r
	}, ansi.Strip(text))
	text = lineEndSpace().ReplaceAllString(ownTrailer().ReplaceAllString(text, ""), "")
	text = divider().ReplaceAllString(cmp.Or(strings.TrimSpace(text), story), " ---$1") + "\n"
	return text + prose.When(!trailerBlock().MatchString(text), "\n") + Trailer + ": " + story + "\n"
}

// HookOrder asks the repository's commit hooks about a tree and a message. They answer each attempt once.
type HookOrder struct {
	Attempt string `json:"attempt"`
	// Tree, if set, is the one that was judged. The hooks see no other.
	Tree    string `json:"tree,omitempty"`
	Message string `json:"message"`
}

// Hooked is what the repository's commit hooks made of a tree and a message.
type Hooked struct {
	// At is when they ended.
	At        time.Time         `json:"at"`
	Rejection *record.Rejection `json:"rejection,omitempty"`
	Message   string            `json:"message,omitempty"`
	// Tree is the tree that they left, and Altered the paths in which it differs.
	Tree    string   `json:"tree,omitempty"`
	Altered []string `json:"altered,omitempty"`
	// Verified is the scope's, with what they rewrote.
	Verified []record.Edit `json:"verified,omitempty"`
}

// Rewritten is some edits, followed by others.
func Rewritten(edits, rewrites []record.Edit) []record.Edit {
	edits = slices.Clone(edits)
	for _, rewrite := range rewrites {
		if edit := lists.Find(edits, func(edit record.Edit) bool { return edit.Path == rewrite.Path }); edit != nil {
			edit.To = rewrite.To
		} else {
			edits = append(edits, rewrite)
		}
	}
	return edits
}

// Trial is how the checks did on exactly a Story's tree.
type Trial struct {
	At time.Time `json:"at"`
	// Rejection is set if they fail there for want of what is left out.
	Rejection *record.Rejection `json:"rejection,omitempty"`
	// Beside is set if copies cannot run them. It lists what lay beside the tree when they passed.
	Beside []record.LeftOut `json:"beside,omitempty"`
}

// CommitOrder asks for a verified Story's tree to be committed, or else kept for `prism commit`.
type CommitOrder struct {
	Scope   Scope
	Message string
	// Withheld, if set, says why no commit is to be made.
	Withheld string
	// Altered lists what hooks have rewritten.
	Altered []string
	// Plan, Grant and Results are for the receipt.
	Plan    approval.Plan
	Grant   approval.Grant
	Results []string
}

// Presence says whether a work tree has a closed Story's change.
type Presence struct {
	Here bool
	// Commit holds the change: on this branch if it is Here, or else elsewhere in the repository. It may be unknown.
	Commit string
}
