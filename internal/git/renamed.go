package git

import (
	"context"
	"maps"
	"slices"

	"prism/lifecycle/change"
	"prism/lifecycle/record"
)

// sortRenamed leaves out the new files that are a person's edited ones under another name.
// moved is what commits have changed since the Story began.
func (s *sorter) sortRenamed(ctx context.Context, paths map[string]change.Path, moved map[string]record.Edit) error {
	gone, created := map[string]version{}, map[string]version{}
	for file, earlier := range s.scope.Base.Modified {
		_, beneath := s.Beneath[file]
		committed := earlier == s.Dirty[file].AtHead || earlier == moved[file].To
		if info, err := s.lstat(file); isFile(earlier) && !beneath && !committed && (err != nil || !info.Mode().IsRegular()) {
			gone[file] = earlier
		}
	}
	for file, dirty := range s.Dirty {
		if _, earlier := s.scope.Base.Modified[file]; !earlier && dirty.AtHead == "" && isFile(dirty.Now) {
			created[file] = dirty.Now
		}
	}
	if len(gone) == 0 || len(created) == 0 {
		return nil
	}
	origins, err := s.origins(ctx, gone, created)
	for file, origin := range origins {
		p := paths[file]
		if p.Earlier = record.Overlap; created[file] == gone[origin] && s.Dirty[origin].AtHead == "" {
			p.Earlier = record.Earlier // all of it is the person's
		}
		if reason := s.scope.WhyLeftOut(p); reason != "" {
			s.leaveOut(file, reason)
			delete(s.Dirty, file)
		}
	}
	return err
}

// origins maps each created file that is much like one that is gone to that one.
func (s *sorter) origins(ctx context.Context, gone, created map[string]version) (map[string]string, error) {
	origins, known := map[string]string{}, map[string]version{}
	missing, err := s.missing(ctx, slices.Collect(maps.Values(gone)))
	if err != nil {
		return nil, err
	}
	for origin, earlier := range gone {
		if known[origin] = earlier; !missing[objectOf(earlier)] {
			continue
		}
		known[origin] = s.Dirty[origin].AtHead // its text went with .prism/local. HEAD's is the next best
		for file, now := range created {
			if objectOf(now) == objectOf(earlier) {
				origins[file] = origin
			}
		}
	}
	before, err := s.overlay(ctx, "", known)
	if err != nil {
		return nil, err
	}
	after, err := s.overlay(ctx, "", created)
	if err != nil {
		return nil, err
	}
	compare := []string{"diff-tree", "-r", "-z", "--find-copies", "--diff-filter=RC", "--name-status", before, after}
	out, err := s.private(ctx, invocation{}, compare...)
	for fields := range slices.Chunk(records(out), 3) { // the status, the old name and the new
		origins[fields[2]] = fields[1]
	}
	return origins, err
}
