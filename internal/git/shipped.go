package git

import (
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Tracked lists the files that git tracks at a path of the work tree or below it, in any letter case.
// A link or submodule in place of the path's folder is listed too.
func (r *Repo) Tracked(ctx context.Context, name string) ([]string, error) {
	scope := name
	if path.Dir(name) != "." {
		scope = path.Dir(name)
	}
	out, err := r.read(ctx, "ls-files", "-z", "--", ":(literal,icase)"+scope)
	within := func(inner, outer string) bool {
		return strings.HasPrefix(strings.ToLower(inner)+"/", strings.ToLower(outer)+"/")
	}
	unrelated := func(file string) bool { return !within(file, name) && !within(name, file) }
	return slices.DeleteFunc(records(out), unrelated), err
}

// EverHeldInJSON reports whether a line of JSON with a hash in it is in a tracked file, or was in any commit that
// this clone knows. So is one that spells hex digits as escapes, which no program does: it may be hiding the hash.
// It reads the whole history.
func (r *Repo) EverHeldInJSON(ctx context.Context, hash string) (bool, error) {
	pattern := `\{.*` + regexp.QuoteMeta(hash) + `|^[[:space:]]*\{.*\\u00(3[0-9]|6[1-6])`
	bytewise := invocation{env: []string{"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0"}}
	files, err := r.run(ctx, bytewise, "grep", "--recurse-submodules", "--text", "-l", "-E", "-e", pattern)
	if failed, is := errors.AsType[*failure](err); files != "" || is && failed.said != "" { // with no match it is silent
		return files != "", err
	}
	commit, err := r.run(ctx, bytewise, "log", "--all", "--reflog", "--root", "--diff-merges=first-parent", "--no-patch",
		"--text", "--no-textconv", "--no-renames", "--no-show-signature", "--format=%H", "--max-count=1", "-G"+pattern)
	return commit != "", err
}
