package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/confined"
)

// Offence is the kind of thing that a policy forbids.
type Offence int

const (
	// Edit changes a file of the repository.
	Edit Offence = iota + 1
	// Impersonation does what only a person may.
	Impersonation
	// Tampering writes Prism's state behind its back.
	Tampering
)

// Violation is one forbidden effect. Subject is the path or the command.
type Violation struct {
	Offence Offence
	Subject string
}

// Policy says what an agent may do while its plan awaits approval.
type Policy struct {
	// Root is the repository's top folder.
	Root string
	// State lists the folders that only Prism writes, and Scratch those in the repository that anyone may.
	State, Scratch []string
	// Items returns the IDs of Prism's items. Their children count too.
	Items func() []string
	// AllowEdits lifts the ban on edits, and no other.
	AllowEdits bool
	// Exempt spares a path, such as one that git ignores. It is asked only about an edit that would be denied.
	Exempt func(path string) bool
}

// Judge returns the first violation among the effects, or nil.
func (p Policy) Judge(effects Effects) *Violation {
	for _, args := range effects.callsTo("prism") {
		if verb, rest := args.subcommand(); isForPersonOnly(verb, rest) {
			return &Violation{Impersonation, "prism " + verb}
		}
	}
	for _, args := range effects.callsTo("bd") {
		verb, rest := args.subcommand("--actor", "--db", "--database", "-C", "--directory", "--dolt-auto-commit")
		if p.writesState(verb, rest) {
			return &Violation{Tampering, "bd " + verb}
		}
	}
	for _, path := range effects.Writes {
		subject := strings.ReplaceAll(strings.TrimPrefix(path, p.Root+string(filepath.Separator)), Unknown, "*")
		switch {
		case within(path, p.State...):
			return &Violation{Tampering, subject}
		case !p.AllowEdits && within(path, p.Root) && !within(path, p.Scratch...) && !p.Exempt(path):
			return &Violation{Edit, subject}
		}
	}
	return nil
}

func isForPersonOnly(verb string, args arguments) bool {
	if args.has("--help", "-h") {
		return false
	}
	if verb == "config" {
		setting := args.operands()
		return len(setting) > 1 && (setting[0] == "approval" || setting[0] == "assent")
	}
	return slices.Contains([]string{"approve", "retry", "reopen", "include", "exclude", "pause", "hook"}, verb)
}

// writesState tells a bd call that changes Prism's items from one that reads, comments or concerns other issues.
func (p Policy) writesState(verb string, args arguments) bool {
	if args.has("--help", "-h", "--dry-run") {
		return false
	}
	action, _ := args.subcommand()
	switch verb {
	case "sql":
		return !strings.HasPrefix(strings.ToLower(strings.TrimSpace(action)), "select")
	case "import", "batch":
		return true
	case "create", "new", "q":
		return slices.ContainsFunc(args.values("--parent", "-l", "--labels", "--label"), p.namesPrismItem)
	case "label", "dep":
		reads := slices.Contains([]string{"", "list", "list-all", "tree", "cycles"}, action)
		return !reads && slices.ContainsFunc(args, p.namesPrismItem)
	case "update", "close", "done", "reopen", "delete", "edit", "set-state", "tag", "link",
		"defer", "undefer", "rename", "supersede", "duplicate":
		ids := args.operands(slices.DeleteFunc(slices.Clone(args), isBdSwitch)...)
		// With no ID, bd may act on the issue that it last touched.
		return len(ids) == 0 || strings.Contains(ids[0], Unknown) || slices.ContainsFunc(args, p.namesPrismItem)
	}
	return false
}

// isBdSwitch reports an option of bd's that leaves the next argument alone. Most of them take a value.
func isBdSwitch(option string) bool {
	return strings.Contains(option, "=") || slices.Contains([]string{
		"--json", "-q", "--quiet", "-v", "--verbose", "--no-color", "--sandbox", "-f", "--force", "--cascade", "--stdin",
		"--claim", "--claim-next", "--continue", "--no-auto", "--suggest-next",
	}, option)
}

// namesPrismItem reports whether an argument names one of Prism's labels or items. bd accepts an ID without its prefix.
func (p Policy) namesPrismItem(arg string) bool {
	words := strings.FieldsFunc(arg, func(r rune) bool { return r == ',' || r == '=' })
	return slices.ContainsFunc(words, func(word string) bool {
		if word == "prism" || word == "human:approved" ||
			strings.HasPrefix(word, "phase:story:") || strings.HasPrefix(word, "phase:epic:") {
			return true
		}
		family, _, _ := strings.Cut(word, ".")
		return slices.ContainsFunc(p.Items(), func(id string) bool {
			id, _, _ = strings.Cut(id, ".")
			return id == family || strings.HasSuffix(id, "-"+family)
		})
	})
}

// within reports whether path, or what it links to, lies in one of the folders.
func within(path string, folders ...string) bool {
	entry := filepath.Join(confined.RealPath(filepath.Dir(path)), filepath.Base(path))
	for _, candidate := range []string{entry, confined.RealPath(path)} {
		for _, folder := range folders {
			if relative, err := filepath.Rel(confined.RealPath(folder), candidate); err == nil && filepath.IsLocal(relative) {
				return true
			}
		}
	}
	return false
}
