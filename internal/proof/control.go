package proof

import (
	"context"
	"path"
	"slices"
	"strings"

	"prism/internal/local"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// prove records whether a passing check depends on the change.
func (j *job) prove(ctx context.Context, check record.Check) error {
	if result, known := j.cache.Result(check, j.Tree.ID); !known || result.Failure != "" {
		return nil
	}
	reason, err := j.whyUnproven(ctx, check)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		reason = "the scratch copy could not be made: " + err.Error() // proof blocks nothing
	}
	proof := record.Proof{Proven: reason == "", Reason: reason}
	return local.Write(j.cache.Local, j.cache.proofFile(check, *j.Job.Since, j.Tree.ID), proof)
}

// whyUnproven returns the reason why a check proves nothing, or "" if there is none.
func (j *job) whyUnproven(ctx context.Context, check record.Check) (string, error) {
	changed, err := j.Repo.Change(ctx, *j.Job.Since, j.Tree)
	if err != nil {
		return "", err
	}
	files, err := changed.Diff(ctx)
	if err != nil {
		return "", err
	}
	scripts := scriptsOf(check.Run, path.Join(j.Repo.Project(), check.Dir))
	tests := slices.DeleteFunc(files, func(file change.FileDiff) bool {
		return file.Deleted || !j.Tests.Match(file.Path) && (!slices.Contains(scripts, file.Path) || !file.Created)
	})
	control, err := changed.Without(ctx, func(file string) bool {
		return j.Tests.Match(file) || slices.ContainsFunc(tests, func(test change.FileDiff) bool { return test.Path == file })
	})
	switch {
	case err != nil:
		return "", err
	case len(changed.Paths) == 0:
		return "no file changed", nil
	case control == j.Tree.ID:
		return "only tests changed", nil
	}
	without, err := j.inScratch(ctx, check, control, "trying without the change")
	switch {
	case err != nil:
		return "", err
	case without.Failure == "":
		return "the check passes without the change too", nil
	case !without.exited:
		return "without the change, the check did not run to its end (" + without.Failure + ")", nil
	}
	with, err := j.inScratch(ctx, check, j.Tree.ID, "trying in a scratch copy")
	switch {
	case err != nil:
		return "", err
	case with.Failure != "":
		return "the check fails in a scratch copy even with the change (" + with.Log + ")", nil
	default:
		return otherCause(check.Run, with.output, without.output, tests), nil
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

// before says whether a check that fails now failed without the change too.
func (j *job) before(ctx context.Context, check record.Check, failed run) (record.Before, error) {
	if j.Job.Since == nil {
		return "", nil
	}
	changed, err := j.Repo.Change(ctx, *j.Job.Since, j.Tree)
	if err != nil {
		return "", err
	}
	tree, err := changed.Without(ctx, nil)
	if err != nil {
		return "", err
	}
	result, known := j.cache.Result(check, tree)
	if tree == j.Tree.ID {
		return record.NothingChanged, nil
	}
	file := j.cache.file("before", check, tree)
	if !known {
		result, known = local.Read[record.Result](j.cache.Local, file)
	}
	if !known && j.Scratch && failed.exited {
		// This is advice: if the copy cannot be made, the failure is reported without it.
		r, err := j.inScratch(ctx, check, tree, "trying the code as it was")
		if result, known = r.Result, err == nil; known {
			_ = local.Write(j.cache.Local, file, result)
		}
	}
	switch {
	case !known:
		return "", ctx.Err()
	case result.Failure != "":
		return record.FailedBefore, nil
	default:
		return record.PassedBefore, nil
	}
}
