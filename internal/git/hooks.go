package git

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"prism/internal/prose"
	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// The hooks of a commit, in order. The last runs once the branch has moved.
const (
	preCommit     = "pre-commit"
	prepareHook   = "prepare-commit-msg"
	messageHook   = "commit-msg"
	postCommit    = "post-commit"
	longestSaying = 4 << 20
)

// Settings are those of git's that bear on a commit.
type Settings struct {
	signs bool
	// folder holds the hooks, and configured names the events for which git's settings define one.
	folder     string
	configured []string
}

// Settings reads them, once.
func (r *Repo) Settings(ctx context.Context) *Settings {
	if r.settings != nil {
		return r.settings
	}
	r.settings = &Settings{folder: filepath.Join(r.Common, "hooks")}
	// git fails if none is set.
	out, _ := r.read(ctx, "config", "-z", "--get-regexp", `^(core\.hookspath|commit\.gpgsign|hook\..*\.event)$`)
	for _, entry := range records(out) {
		switch key, value, _ := strings.Cut(entry, "\n"); key {
		case "core.hookspath":
			folder, _ := r.read(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
			r.settings.folder = strings.TrimSuffix(folder, "\n")
		case "commit.gpgsign":
			r.settings.signs = !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(value))
		default:
			r.settings.configured = append(r.settings.configured, value)
		}
	}
	return r.settings
}

// command is git's arguments for running a hook, or nil if there is none.
func (s *Settings) command(hook string) []string {
	if slices.Contains(s.configured, hook) {
		return []string{"-c", "core.hooksPath=" + s.folder, "hook", "run", "--ignore-missing", hook, "--"}
	}
	file := filepath.Join(s.folder, hook)
	if info, err := os.Stat(file); err != nil || info.IsDir() || info.Mode()&0o111 == 0 && runtime.GOOS != "windows" {
		return nil
	}
	// As an alias it runs in git's own shell and environment, under any version of git.
	return []string{"-c", "alias.prism-hook=!" + prose.ShellWord(filepath.ToSlash(file)) + " 2>&1", "prism-hook"}
}

// HasHooks reports whether any hook has a say in a commit.
func (s *Settings) HasHooks() bool {
	return s.command(preCommit) != nil || s.command(prepareHook) != nil || s.command(messageHook) != nil
}

// HookRun is one try of a commit, as far as its hooks.
type HookRun struct {
	// Site is where the hooks run: the work tree or, to keep a person's lines from them, a copy.
	Site    *Repo
	Tree    Snapshot
	Message string
	// Env is the hooks' further variables.
	Env []string
}

// HookResult is what came of a HookRun.
type HookResult struct {
	Rejection *record.Rejection
	Message   string
	// Rewrites are what the hooks did to the Story's files, and to any other that they staged.
	// They have been carried over to the work tree.
	Rewrites []record.Edit
	// Clashes are the files whose rewrite could not be carried over, since it touches a person's lines.
	Clashes []string
}

// RunHooks runs the repository's hooks as `git commit` would, on an index that holds the snapshot and nothing else.
// They are never interrupted: some put the person's edits aside while they run.
func (r *Repo) RunHooks(ctx context.Context, run HookRun) (result HookResult, err error) {
	ctx = context.WithoutCancel(ctx)
	commit, err := r.commitOf(ctx, run.Tree, draft, "")
	if err == nil && run.Site == r {
		err = r.publish(ctx, commit, run.Tree.Head)
	}
	if err != nil {
		return result, err
	}
	index, message := filepath.Join(run.Site.GitDir, "prism-index"), filepath.Join(run.Site.GitDir, "COMMIT_EDITMSG")
	defer os.Remove(index)
	onIndex := invocation{env: append(slices.Clone(run.Env), "GIT_INDEX_FILE="+index, "GIT_EDITOR=:")}
	err = errors.Join(run.Site.indexOf(ctx, commit, index, onIndex), os.WriteFile(message, []byte(run.Message), 0o644))
	if err != nil {
		return result, err
	}
	for _, hook := range [][]string{{preCommit}, {prepareHook, message, "message"}, {messageHook, message}} {
		if said, passed := run.Site.runHook(ctx, r.Settings(ctx).command(hook[0]), hook[1:], onIndex); !passed {
			result.Rejection = &record.Rejection{Kind: record.MessageRejected, Hook: hook[0], Said: said}
			if hook[0] == preCommit {
				result.Rejection.Kind = record.CodeRejected
			}
			break
		}
	}
	edited, err := os.ReadFile(message)
	if result.Message = string(edited); err != nil {
		return result, err
	}
	staged, err := run.Site.run(ctx, onIndex, "diff-index", "--cached", "-z", commit, "--")
	if err == nil {
		result.Rewrites, result.Clashes, err = r.takeRewrites(ctx, run, parseRaw(staged))
	}
	return result, err
}

// indexOf writes an index that holds a commit. It starts from the real one, for what that knows of the files on disk.
func (r *Repo) indexOf(ctx context.Context, commit, index string, onIndex invocation) error {
	_ = errors.Join(os.Remove(index), os.Remove(index+".lock")) // a killed run may have left them
	if known, err := os.ReadFile(filepath.Join(r.GitDir, "index")); err == nil {
		info, err := os.Stat(filepath.Join(r.GitDir, "index"))
		if err = errors.Join(err, os.WriteFile(index, known, 0o644)); err != nil {
			return err
		}
		_ = os.Chtimes(index, time.Time{}, info.ModTime()) // git distrusts what was written in the index's own second
	}
	if _, err := r.run(ctx, onIndex, "read-tree", "--reset", "-i", commit); err != nil {
		return err
	}
	_, _ = r.run(ctx, onIndex, "update-index", "-q", "--refresh") // it fails if any file differs
	return nil
}

func (r *Repo) runHook(ctx context.Context, command, args []string, in invocation) (said string, passed bool) {
	if command == nil {
		return "", true
	}
	// A file, since a daemon that the hook starts would keep a pipe open.
	output, err := os.CreateTemp("", "prism-hook")
	if err != nil {
		return err.Error(), false
	}
	defer os.Remove(output.Name())
	defer output.Close()
	in.output = output
	_, err = r.run(ctx, in, append(command, args...)...)
	failed, _ := errors.AsType[*failure](err)
	if failed == nil {
		return "", true
	}
	size, _ := output.Seek(0, io.SeekEnd)
	end, _ := io.ReadAll(io.NewSectionReader(output, max(0, size-longestSaying), longestSaying))
	return cmp.Or(strings.TrimSpace(string(end)+failed.said), failed.err.Error()), false
}

// takeRewrites finds what hooks did to the Story's files, on disk or else in the index, and makes the work tree agree.
// What is left out stays so, whatever they staged.
func (r *Repo) takeRewrites(
	ctx context.Context, run HookRun, staged []record.Edit,
) (rewrites []record.Edit, clashes []string, err error) {
	before, after := map[string]version{}, map[string]version{}
	for _, edit := range run.Tree.Uncommitted() {
		before[edit.Path], after[edit.Path] = edit.To, edit.To
	}
	for _, edit := range staged {
		_, own := before[edit.Path]
		isLeftOut := func(left record.LeftOut) bool { return change.Covers(left.Path, edit.Path) }
		if own || !isOwn(edit.Path) && !slices.ContainsFunc(run.Tree.LeftOut, isLeftOut) {
			before[edit.Path], after[edit.Path] = edit.From, edit.To
		}
	}
	maps.DeleteFunc(before, func(file string, v version) bool {
		// A file that the Story untracks stays on disk.
		return strings.HasPrefix(v+after[file], modeSubmodule) || v == "" && run.Tree.Dirty[file].AtHead != ""
	})
	site := *run.Site
	site.Local = r.Local
	atSite, err := site.onDisk(ctx, before)
	here, hereErr := r.onDisk(ctx, before)
	if err = errors.Join(err, hereErr); err != nil {
		return nil, nil, err
	}
	for _, file := range sortedKeys(before) {
		edit := record.Edit{Path: file, From: before[file], To: atSite[file]}
		if edit.To == edit.From {
			edit.To = after[file]
		}
		if edit.To == edit.From {
			continue
		}
		if run.Site != r {
			err = errors.Join(err, r.takeObject(ctx, &site, edit))
		}
		wanted, clean := r.merge(ctx, here[file], edit.From, edit.To)
		if !clean {
			clashes = append(clashes, file)
			continue
		}
		if rewrites = append(rewrites, edit); wanted != here[file] {
			err = errors.Join(err, r.writeFile(ctx, file, wanted))
		}
	}
	return rewrites, clashes, err
}

// takeObject stores here what a hook has written in a copy. If the hook staged it, only the copy has its object.
func (r *Repo) takeObject(ctx context.Context, site *Repo, edit record.Edit) error {
	content, err := site.Content(ctx, edit.To)
	if err != nil || edit.To == "" {
		return err
	}
	// Git LFS keeps a file's content as it cleans it. This fails if the file is only in the index.
	_, _ = r.read(ctx, "hash-object", "--path", edit.Path, "--", filepath.Join(site.Root, edit.Path))
	_, err = r.store(ctx, string(content.Data))
	return err
}

// writeFile gives a file of the work tree a version.
func (r *Repo) writeFile(ctx context.Context, file string, v version) error {
	if v == "" {
		return os.Remove(filepath.Join(r.Root, file))
	}
	folder, err := os.MkdirTemp("", "prism-index")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	in := invocation{stdin: v + "\t" + file + "\x00", env: []string{"GIT_INDEX_FILE=" + filepath.Join(folder, "index")}}
	if _, err = r.private(ctx, in, "update-index", "-z", "--index-info"); err == nil {
		_, err = r.private(ctx, in, "checkout-index", "--force", "--all")
	}
	return err
}

// AfterCommit runs the hook that follows a commit. As for git, how it ends changes nothing.
func (r *Repo) AfterCommit(ctx context.Context, env []string) {
	r.runHook(ctx, r.Settings(ctx).command(postCommit), nil, invocation{env: env})
}
