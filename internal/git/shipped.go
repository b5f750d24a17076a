package git

import (
	"context"
	"path"
	"slices"
	"strings"
)

// Tracked lists those of the project's paths that git tracks, as a file or with files below them.
// A tracked link on the way to a path is listed in its place.
func (r *Repo) Tracked(ctx context.Context, paths ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--"}
	paths = slices.Clone(paths)
	for i := range paths {
		paths[i] = path.Join(r.Project(), paths[i])
		args = append(args, ":(literal,icase)"+path.Dir(paths[i]))
	}
	out, err := r.read(ctx, args...)
	within := func(inner, outer string) bool {
		return strings.HasPrefix(strings.ToLower(inner)+"/", strings.ToLower(outer)+"/")
	}
	var tracked []string
	for _, file := range records(out) {
		for _, wanted := range paths {
			if within(file, wanted) || within(wanted, file) {
				tracked = append(tracked, file[:min(len(file), len(wanted))])
			}
		}
	}
	return slices.Compact(tracked), err
}
