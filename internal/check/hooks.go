package check

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"prism/internal/config"
	"prism/internal/copy"
	"prism/internal/git"
	"prism/internal/host"
	"prism/internal/lists"
	"prism/internal/local"
	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// HookVariables make a hook's environment like a check's: it cannot act as a person, and has no registry's token.
func HookVariables() []string {
	variables := []string{host.WorkerVariable + "=check"}
	for _, token := range lists.Filter(os.Environ(), config.IsRegistryToken) {
		name, _, _ := strings.Cut(token, "=")
		variables = append(variables, name+"=")
	}
	return variables
}

// hooks lets the repository's hooks see the commit. If they rewrite it, they see it once more.
func (j *job) hooks(ctx context.Context, order change.HookOrder) error {
	const tries = 2
	if _, answered := j.cache.Hooked(order); answered {
		return nil
	}
	var hooked change.Hooked
	for try, again := 0, order.Tree == "" || order.Tree == j.Tree.ID; again && try < tries; try++ {
		result, err := j.runHooks(ctx, order.Message)
		if err != nil {
			return err
		}
		rewritten := record.PathsOf(result.Rewrites)
		strays, err := j.takeIn(context.WithoutCancel(ctx), result.Rewrites, rewritten)
		if err != nil {
			return err
		}
		hooked.Tree, hooked.Rejection = j.Tree.ID, withClashes(result)
		hooked.Message = change.Message(result.Message, j.Job.Item)
		hooked.Altered, hooked.Verified = lists.Unique(append(hooked.Altered, rewritten...)), j.Job.Scope.Verified
		if rejection := hooked.Rejection; rejection != nil {
			rejection.Said = tail(config.Secrets().MaskOutput(ansi.Strip(strings.ToValidUTF8(rejection.Said, "\uFFFD"))))
		} else if len(strays) > 0 {
			hooked.Rejection = &record.Rejection{Kind: record.MovedDuringHooks, Altered: strays}
		}
		again = len(rewritten) > 0 && len(strays) == 0
	}
	hooked.At = time.Now()
	return local.Write(j.cache.Local, hooksFile(order), hooked)
}

// withClashes is the hooks' rejection. A rewrite that cannot be taken in is one too, or the commit would lack it.
func withClashes(result git.HookResult) *record.Rejection {
	if len(result.Clashes) == 0 {
		return result.Rejection
	}
	rejection := cmp.Or(result.Rejection, &record.Rejection{Kind: record.CodeRejected, Hook: "pre-commit"})
	rejection.Said += "\nPrism: the hooks rewrite " + prose.SomeOf(result.Clashes, 5) +
		" at or next to a person's uncommitted lines. They can commit those lines, or `prism include` the file."
	return rejection
}

// runHooks runs them in the work tree, unless a file of the commit has a person's lines there.
func (j *job) runHooks(ctx context.Context, message string) (git.HookResult, error) {
	run := git.HookRun{Site: &j.Repo, Tree: j.Tree, Message: message, Env: HookVariables()}
	if slices.ContainsFunc(slices.Collect(maps.Values(j.Tree.Dirty)), func(dirty git.Dirty) bool { return dirty.Shared }) {
		if _, err := j.hold(ctx, copy.Content{Tree: j.Tree.ID, Uncommitted: true}); err != nil {
			return git.HookResult{}, err
		}
		run.Site, run.Env = j.scratch.Repo, append(siteOf(j.scratch).env, run.Env...)
	}
	activity := Activity{Order: j.Order, Command: "git's hooks", Stage: "committing", Since: time.Now()}
	if err := local.Write(j.cache.Local, runningFile, activity); err != nil {
		return git.HookResult{}, err
	}
	return j.Repo.RunHooks(ctx, run)
}

// takeIn moves the job on to the tree that hooks have left. It returns what has changed in it besides their rewrites.
func (j *job) takeIn(ctx context.Context, rewrites []record.Edit, rewritten []string) (strays []string, err error) {
	scope := &j.Job.Scope
	if scope.Verified != nil {
		scope.Verified = change.Rewritten(j.Tree.Uncommitted(), rewrites)
	}
	after, err := j.Repo.Snapshot(ctx, *scope)
	if err != nil {
		return nil, err
	}
	created, modified := compare(j.Tree, after)
	if created = lists.Without(created, rewritten); len(created) > len(sources(created)) {
		if after, err = j.learn(ctx, lists.Without(created, sources(created))); err != nil {
			return nil, err
		}
	}
	if after.ID != j.Tree.ID {
		strays = slices.Sorted(slices.Values(append(lists.Without(modified, rewritten), sources(created)...)))
	}
	j.Tree = after
	return strays, nil
}
