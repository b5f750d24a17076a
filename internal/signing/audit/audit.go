// Package audit checks a range of commits against the receipts in it. It needs git, but no Beads.
//
// Nothing in the range is trusted: the signers and the policy come from its base, and no command
// runs until everything else holds.
package audit

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"prism/approval"
	"prism/internal/check"
	"prism/internal/config"
	"prism/internal/fault"
	"prism/internal/git"
	"prism/internal/signing/receipt"
	"prism/lifecycle/brief"
	"prism/lifecycle/record"
)

// Failed is the code of an audit's refusal.
const Failed fault.Code = "audit_failed"

// Result is what a passing audit found.
type Result struct {
	Stories []Story  `json:"stories"`
	Covered int      `json:"covered"`
	Exempt  int      `json:"exempt"`
	Checks  []string `json:"checks"`
}

// Story is one signed approval in the range.
type Story struct {
	ID     string `json:"id"`
	Digest string `json:"digest"`
	By     string `json:"by"`
}

type audit struct {
	repo     *git.Repo
	commits  git.Range
	signers  approval.Signers
	exempt   config.Globs
	receipts []receipt.Receipt
	result   Result
	problems []fault.Problem
}

// Run audits a range, and returns a refusal that lists all that is wrong with it.
func Run(ctx context.Context, repo *git.Repo, text string) (Result, error) {
	commits, err := repo.Range(ctx, text)
	if err != nil {
		const remedy = "fetch the whole history, and name a range such as origin/main..HEAD"
		return Result{}, &fault.Failure{Err: err, Remedy: remedy}
	}
	a := &audit{repo: repo, commits: commits, result: Result{Stories: []Story{}, Checks: []string{}}}
	if err := a.readPolicy(ctx); err != nil {
		return a.result, err
	}
	edits, err := commits.Edits(ctx)
	if err == nil {
		edits, err = a.readReceipts(ctx, edits)
	}
	if err == nil {
		err = a.checkCoverage(ctx, edits)
	}
	if err == nil && len(a.problems) > 0 {
		return a.result, &fault.Refusal{
			Code: Failed, Message: text + " holds changes that no signed approval accounts for, so no check was run",
			Remedy:   "make each change through a Story, approved with `prism approve --sign`; `prism reopen` amends one",
			Problems: a.problems,
		}
	}
	if err == nil {
		err = a.runChecks(ctx)
	}
	return a.result, err
}

func (a *audit) inProject(name string) string { return path.Join(a.repo.Project(), name) }

func (a *audit) fail(path, format string, args ...any) {
	a.problems = append(a.problems, fault.Problem{Path: path, Message: fmt.Sprintf(format, args...)})
}

func (a *audit) readPolicy(ctx context.Context) error {
	settings, err := config.Parse(a.commits.File(ctx, a.commits.Base, a.inProject(config.ProjectFile)))
	if err != nil {
		return err
	}
	if !settings.Signed() {
		return &fault.Refusal{
			Code:    Failed,
			Message: "the base of the range does not have `approval: signed`, so there is no policy to audit against",
			Remedy:  "merge `approval: signed` and " + config.SignersFile + " first",
		}
	}
	a.exempt = settings.List(config.Exempt)
	a.signers, err = config.ParseSigners(a.commits.File(ctx, a.commits.Base, a.inProject(config.SignersFile)))
	return err
}

// readReceipts verifies the receipts that the range adds, and returns the other edits.
func (a *audit) readReceipts(ctx context.Context, edits []record.Edit) (others []record.Edit, err error) {
	names := []string{receipt.MainFile, receipt.StatementFile, receipt.SignatureFile}
	folders := map[string]bool{}
	for _, edit := range edits {
		folder := path.Dir(edit.Path)
		switch {
		case path.Dir(folder) != a.inProject(receipt.Folder) || !slices.Contains(names, path.Base(edit.Path)):
			others = append(others, edit)
		case edit.To != "": // old receipts may be cleared out
			folders[folder] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		files := map[string][]byte{}
		for _, name := range names {
			files[name] = a.commits.File(ctx, a.commits.Head, folder+"/"+name)
		}
		spent, err := a.commits.InBase(ctx, folder)
		if err != nil {
			return nil, err
		}
		switch verified, err := receipt.Verify(path.Base(folder), files, a.signers, time.Now()); {
		case err != nil:
			a.fail(folder, "%v", err)
		case spent:
			a.fail(folder, "this approval was used before the range began: new code needs a new one")
		default:
			a.receipts = append(a.receipts, verified)
			a.result.Stories = append(a.result.Stories, Story{verified.Plan.Item, verified.Plan.Digest(), verified.Approval.By})
		}
	}
	return others, nil
}

func (a *audit) checkCoverage(ctx context.Context, edits []record.Edit) error {
	listed := map[string][]receipt.File{}
	for _, each := range a.receipts {
		for _, round := range each.Rounds {
			for _, file := range round.Files {
				listed[file.Path] = append(listed[file.Path], file)
			}
		}
	}
	for _, edit := range edits {
		local := strings.TrimPrefix(edit.Path, a.repo.Project()+"/")
		switch {
		case a.exempt.Match(local) && !strings.HasPrefix(local, ".prism/"): // the policy cannot exempt itself
			a.result.Exempt++
		case listed[edit.Path] == nil:
			a.fail(edit.Path, "is changed, but no valid receipt lists it")
		default:
			actual, err := receipt.Describe(ctx, a.commits.Content, []record.Edit{edit})
			if err != nil {
				return err
			}
			if a.result.Covered++; !receipt.AddsUp(listed[edit.Path], actual[0]) {
				a.fail(edit.Path, "was edited after it was verified")
			}
		}
	}
	return nil
}

// runChecks runs the commands of each Story's latest approval on the range's head.
func (a *audit) runChecks(ctx context.Context) error {
	slices.SortFunc(a.receipts, func(x, y receipt.Receipt) int { return y.Approval.At.Compare(x.Approval.At) })
	var checks []record.Check
	seen := map[string]bool{}
	for _, each := range a.receipts {
		for _, command := range each.Plan.Commands {
			check := record.Check{Run: command.Run, Dir: command.Dir, Timeout: command.Timeout}
			if !seen[each.Plan.Item] && !slices.Contains(checks, check) {
				checks = append(checks, check)
			}
		}
		seen[each.Plan.Item] = true
	}
	inPlace, err := a.commits.CheckedOut(ctx)
	if err != nil {
		return err
	}
	commit := a.commits.Head
	if inPlace {
		commit = ""
	}
	results, err := check.RunNow(ctx, a.repo, commit, checks)
	for i, result := range results {
		if a.result.Checks = append(a.result.Checks, checks[i].Run); result.Failure != "" {
			a.problems = append(a.problems, brief.Failures([]record.CheckRun{{Check: checks[i], Result: result}})...)
		}
	}
	if err == nil && len(a.problems) > 0 {
		return &fault.Refusal{
			Code:     fault.CheckFailed,
			Message:  "the signatures hold, but approved checks fail",
			Remedy:   "prism reopen ID FEEDBACK",
			Problems: a.problems,
		}
	}
	return err
}
