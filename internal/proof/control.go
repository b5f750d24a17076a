// Package proof judges whether a check depends on a change, by trying it on copies of the project.
package proof

import (
	"context"
	"path"
	"slices"
	"strings"

	"prism/internal/git"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// Run is one finished execution of a check.
type Run struct {
	record.Result
	// Output is the end of what it printed.
	Output string
	// Exited is false if it was ended by its deadline, or never began.
	Exited bool
}

// Bench runs a check on a copy of any tree. The stage says what for, to whoever watches.
type Bench interface {
	InCopy(ctx context.Context, check record.Check, tree, stage string) (Run, error)
}

// Subject is a Task's change, and the check that has passed on it.
type Subject struct {
	Repo     *git.Repo
	Tree     git.Snapshot
	Since    record.Mark
	Check    record.Check
	Settings record.Settings
}

// Prove finds whether the check depends on the change. It fails only if ctx ends.
func Prove(ctx context.Context, bench Bench, subject Subject) (record.Proof, error) {
	reason, err := subject.whyUnproven(ctx, bench)
	if err != nil {
		reason = "the scratch copy could not be made: " + err.Error() // proof blocks nothing
	}
	return record.Proof{Proven: reason == "", Reason: reason}, ctx.Err()
}

// whyUnproven returns the reason why a check proves nothing, or "" if there is none.
func (s Subject) whyUnproven(ctx context.Context, bench Bench) (string, error) {
	check, isTest := s.Check, Tests{Globs: s.Settings.Tests, Project: s.Repo.Project()}.Match
	changed, err := s.Repo.Change(ctx, s.Since, s.Tree)
	if err != nil {
		return "", err
	}
	files, err := changed.Diff(ctx)
	if err != nil {
		return "", err
	}
	scripts := scriptsOf(check.Run, path.Join(s.Repo.Project(), check.Dir))
	tests := slices.DeleteFunc(files, func(file change.FileDiff) bool {
		return file.Deleted || !isTest(file.Path) && (!slices.Contains(scripts, file.Path) || !file.Created)
	})
	control, err := changed.Without(ctx, func(file string) bool {
		return isTest(file) || slices.ContainsFunc(tests, func(test change.FileDiff) bool { return test.Path == file })
	})
	switch {
	case err != nil:
		return "", err
	case len(changed.Paths) == 0:
		return "no file changed", nil
	case control == s.Tree.ID:
		return "only tests changed", nil
	}
	without, err := bench.InCopy(ctx, check, control, "trying without the change")
	switch {
	case err != nil:
		return "", err
	case without.Failure == "":
		return "the check passes without the change too", nil
	case !without.Exited:
		return "without the change, the check did not run to its end (" + without.Failure + ")", nil
	}
	with, err := bench.InCopy(ctx, check, s.Tree.ID, "trying in a scratch copy")
	switch {
	case err != nil:
		return "", err
	case with.Failure != "":
		return "the check fails in a scratch copy even with the change (" + with.Log + ")", nil
	default:
		return otherCause(check.Run, with.Output, without.Output, tests), nil
	}
}

// scriptsOf lists the files that a command runs, as in `sh -e verify.sh` or `./verify.sh`. One that the
// change added is a new test: its mere absence must not count as the check failing.
func scriptsOf(command, dir string) []string {
	interpreters := strings.Fields("sh bash python python3 node ruby perl")
	var scripts []string
	for _, part := range strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune("&|;()\n", r) }) {
		for word := range strings.FieldsSeq(part) {
			if !slices.Contains(interpreters, word) && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
				scripts = append(scripts, path.Join(dir, strings.Trim(word, `"'`)))
				break
			}
		}
	}
	return scripts
}
