package change

import (
	"path"
	"slices"

	"prism/internal/prose"
)

// Unforeseen lists the changed files, tests aside, that a plan points to neither in its text nor by a pattern.
// A plan that names no file at all has no scope to leave.
func Unforeseen(files []FileDiff, text string, patterns []string) []string {
	hasScope := len(patterns) > 0
	var outside []string
	for _, file := range files {
		matches := func(pattern string) bool { return Covers(path.Clean(pattern), file.Local) }
		switch {
		case file.Test:
		case slices.ContainsFunc(patterns, matches) || prose.Mentions(text, path.Base(file.Local)):
			hasScope = true
		default:
			outside = append(outside, file.Path)
		}
	}
	if !hasScope {
		return nil
	}
	return outside
}
