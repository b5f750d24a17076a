package lifecycletest

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"prism/internal/lists"
	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/outside"
	"prism/lifecycle/record"
)

// workTree is the World's files as far as they are in a scope. A file's name says what git would find out:
// ".env" holds a secret, "ignored*" is ignored, and "mine*" is told from the Story's if it was edited before.
type workTree struct {
	*World
	scope   change.Scope
	files   Files
	leftOut []record.LeftOut
}

// WorkTree is the work tree at this moment.
func (w *World) WorkTree(scope change.Scope) outside.WorkTree { return w.workTree(scope) }

func (w *World) workTree(scope change.Scope) workTree {
	t := workTree{World: w, scope: scope, files: w.Files}
	for _, name := range w.Modified() {
		isNew := w.head()[name] == ""
		p := change.Path{Name: name, New: isNew, Untracked: isNew, Ignored: strings.HasPrefix(name, "ignored")}
		if p.Content = record.Reason(prose.When(name == ".env", string(record.Secret))); scope.Base != nil {
			if earlier, edited := scope.Base.Modified[name]; edited && strings.HasPrefix(name, "mine") {
				p.Earlier = map[bool]record.Reason{true: record.Earlier, false: record.Overlap}[earlier == w.Files[name]]
			}
		}
		if reason := scope.WhyLeftOut(p); reason != "" {
			t.files, t.leftOut = maps.Clone(t.files), append(t.leftOut, record.LeftOut{Path: name, Reason: reason})
			if t.files[name] = w.head()[name]; isNew {
				delete(t.files, name)
			}
		}
	}
	if scope.Verified != nil {
		t.files = maps.Clone(w.head())
		for _, edit := range scope.Verified {
			t.files[edit.Path] = edit.To
		}
	}
	return t
}

func (t workTree) Tree() change.Tree {
	mark := record.Mark{
		Story: t.scope.Story, Root: t.Top, Branch: t.Branch, Head: strconv.Itoa(len(t.commits) - 1), At: t.Now(),
		Modified: Files{},
	}
	for _, path := range differing(t.head(), t.files) {
		mark.Modified[path] = t.files[path]
	}
	id := treeID(t.files)
	if t.trees[id] == nil {
		t.trees[id] = maps.Clone(t.files)
	}
	return change.Tree{Mark: mark, ID: id, LeftOut: t.leftOut}
}

// before is the files at a mark. What a person had edited then is on neither side of the Story's change.
func (t workTree) before(since record.Mark) Files {
	files := t.filesAt(since)
	for name := range since.Modified {
		if strings.HasPrefix(name, "mine") && since.At.Equal(t.scope.Base.At) {
			files[name] = t.filesAt(record.Mark{Head: since.Head})[name]
		}
	}
	return files
}

func (t workTree) Changes(since record.Mark) (changes change.Changes) {
	before := t.before(since)
	changes.Paths = differing(before, t.files)
	changes.Edits = lists.Map(changes.Paths, func(path string) record.Edit {
		return record.Edit{Path: path, From: before[path], To: t.files[path]}
	})
	changes.Uncommitted = lists.Filter(changes.Paths, func(path string) bool { return t.files[path] != t.head()[path] })
	return changes
}

func (t workTree) Diff(since record.Mark) change.Diff { return diff(t.before(since), t.files) }

func (t workTree) Moved(tree string) change.Diff {
	files := maps.Clone(t.files)
	for _, left := range t.leftOut {
		files[left.Path] = t.files[left.Path]
	}
	return diff(t.trees[tree], files)
}

func (t workTree) Vanished(edits []record.Edit) (paths []string) {
	for _, edit := range edits {
		if t.files[edit.Path] == edit.From {
			paths = append(paths, edit.Path)
		}
	}
	return paths
}

func (t workTree) Result(check record.Check) (record.Result, bool) {
	result, known := t.results[t.ResultKey(check, treeID(t.files))]
	return result, known
}

func (t workTree) Hooked(order change.HookOrder) (change.Hooked, bool) {
	if t.Hook == "" {
		return change.Hooked{Tree: order.Tree, Message: order.Message}, true
	}
	hooked, known := t.hooked[order.Attempt]
	return hooked, known
}

// runHook does what the World's Hook says.
func (t workTree) runHook(order change.HookOrder) {
	hooked := change.Hooked{Message: order.Message}
	switch name, text, rewrites := strings.Cut(t.Hook, ":"); {
	case order.Tree != "" && order.Tree != treeID(t.files):
		t.hooked[order.Attempt] = hooked
		return
	case rewrites && t.Files[name] != text:
		t.Files[name], hooked.Altered = text, []string{name}
	case t.Hook == "lint" && slices.Contains(slices.Collect(maps.Values(t.files)), "ok-FIXME"):
		hooked.Rejection = &record.Rejection{Kind: record.CodeRejected, Hook: "pre-commit", Said: "lint: no FIXME"}
	case t.Hook == "prefix" && !strings.HasPrefix(order.Message, "fix: "):
		hooked.Rejection = &record.Rejection{Kind: record.MessageRejected, Hook: "commit-msg", Said: "want fix: first"}
	}
	hooked.Tree = treeID(t.workTree(t.scope).files)
	t.hooked[order.Attempt] = hooked
}

// Trial blames the first file that a check fails on.
func (t workTree) Trial(checks []record.Check) (change.Trial, bool) {
	trial := change.Trial{At: t.Now()}
	for _, check := range checks {
		if failing := failingFile(check, t.files); failing != "" {
			trial.Rejection = &record.Rejection{
				Kind: record.NeedsLeftOut, Failed: []record.CheckRun{{Check: check, Result: failure(failing)}},
				Needs: lists.Filter(t.leftOut, func(left record.LeftOut) bool { return left.Path == failing }),
			}
			break
		}
	}
	return trial, true
}

func (t workTree) Committed() *record.Commit { return t.committed }

func (t workTree) commit(order change.CommitOrder) *record.Commit {
	edits := order.Scope.Verified
	if edits == nil {
		changes := t.Changes(*order.Scope.Base)
		edits = lists.Filter(changes.Edits, func(edit record.Edit) bool { return t.head()[edit.Path] != edit.To })
	}
	if order.Withheld != "" {
		return &record.Commit{
			Reason: order.Withheld, Command: "prism commit " + order.Scope.Story, Message: order.Message, Edits: edits,
		}
	}
	paths := record.PathsOf(edits)
	return &record.Commit{ID: t.commitFiles(t.files, paths), Altered: order.Altered}
}

// Presence finds every commit, but those that are Absent.
func (w *World) Presence(story string, commit record.Commit, _ time.Time) change.Presence {
	return change.Presence{Here: w.Exists(story), Commit: commit.ID}
}

// Run carries out a job. The check "test NAME..." passes while each of those files starts with "ok".
func (w *World) Run(job outside.Job) {
	tree := w.workTree(job.Scope)
	if job.Hooks != nil {
		tree.runHook(*job.Hooks)
	}
	for _, check := range job.Checks {
		if job.Done(check, tree) {
			continue
		}
		result := failure(failingFile(check, w.Files))
		earlier, known := tree.Result(check)
		result.Started, result.Flaky = w.Now(), known && earlier.Failed() && !result.Failed()
		if !result.Failed() && slices.Contains(job.InOldForm, check) {
			result.OldForms = tree.oldForms(*job.Scope.Base)
		}
		w.results[w.ResultKey(check, treeID(tree.files))] = result
		if w.Witness != nil {
			w.Witness.SeeCheck(job.Item, check, !result.Failed())
		}
	}
	tree.advise(job)
}

func failure(file string) (result record.Result) {
	if file != "" {
		result.Failure, result.Tail = "exit status 1", file+" is not ok"
	}
	return result
}

func failingFile(check record.Check, files Files) string {
	for _, name := range strings.Fields(check.Run)[1:] {
		if !strings.HasPrefix(files[name], "ok") {
			return name
		}
	}
	return ""
}
