package git

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"prism/lifecycle/record"
)

// Content is what a version of a path holds.
type Content struct {
	Mode string
	Data []byte
}

func content(v version, read func(args ...string) (string, error)) (Content, error) {
	if v == "" {
		return Content{}, nil
	}
	if strings.HasPrefix(v, modeSubmodule) {
		return Content{modeSubmodule, []byte(objectOf(v))}, nil
	}
	data, err := read("cat-file", "blob", objectOf(v))
	return Content{v[:len(modeFile)], []byte(data)}, err
}

// Content reads a version that a snapshot holds.
func (r *Repo) Content(ctx context.Context, v version) (Content, error) {
	return content(v, func(args ...string) (string, error) { return r.private(ctx, invocation{}, args...) })
}

// Range is the commits between a base and a head. It reads the repository's own objects only, since
// in somebody else's commit even .prism/local may be theirs.
type Range struct {
	repo *Repo
	// Base is the commit named on the left, Fork where Head left its history.
	Base, Fork, Head string
}

// Range resolves BASE..HEAD, BASE...HEAD, or BASE alone for BASE..HEAD.
func (r *Repo) Range(ctx context.Context, text string) (Range, error) {
	base, head, _ := strings.Cut(strings.Replace(text, "...", "..", 1), "..")
	resolve := func(name string) (string, error) {
		out, err := r.read(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", cmp.Or(name, "HEAD")+"^{commit}")
		if err != nil {
			return "", fmt.Errorf("%q is not a commit in this clone", name)
		}
		return strings.TrimSpace(out), nil
	}
	commits := Range{repo: r}
	var err error
	if commits.Base, err = resolve(base); err != nil {
		return commits, err
	}
	if commits.Head, err = resolve(head); err != nil {
		return commits, err
	}
	if shallow, _ := r.read(ctx, "rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
		return commits, fmt.Errorf("this clone is shallow, so the history of %s is not all here", text)
	}
	fork, err := r.read(ctx, "merge-base", commits.Base, commits.Head)
	commits.Fork = strings.TrimSpace(fork)
	return commits, err
}

// Edits lists what the range changes in the project.
func (c Range) Edits(ctx context.Context) ([]record.Edit, error) {
	out, err := c.repo.read(ctx, "diff-tree", "-r", "-z", c.Fork, c.Head, "--", ":(literal)"+c.repo.Project())
	return parseRaw(out), err
}

// Content reads a version that a commit holds.
func (c Range) Content(ctx context.Context, v version) (Content, error) {
	return content(v, func(args ...string) (string, error) { return c.repo.read(ctx, args...) })
}

// File is a path's content in a commit, or nil if it is not there.
func (c Range) File(ctx context.Context, commit, path string) []byte {
	out, err := c.repo.read(ctx, "cat-file", "blob", commit+":"+path)
	if err != nil {
		return nil
	}
	return []byte(out)
}

// InBase reports whether the base, or any commit before it, has touched a path.
func (c Range) InBase(ctx context.Context, path string) (bool, error) {
	out, err := c.repo.read(ctx, "rev-list", "-1", "--full-history", c.Base, "--", ":(literal)"+path)
	return out != "", err
}

// CheckedOut reports whether the work tree is the range's head, with no tracked file changed.
func (c Range) CheckedOut(ctx context.Context) (bool, error) {
	s, err := c.repo.status(ctx)
	return s.head == c.Head && len(s.dirty) == 0, err
}
