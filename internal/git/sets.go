package git

import (
	"maps"
	"path"
	"slices"
)

func sortedKeys[V any](set map[string]V) []string { return slices.Sorted(maps.Keys(set)) }

// covering returns the entry of a set that is a path, or a folder above it.
func covering(set map[string]bool, file string) (string, bool) {
	for ; file != "." && len(set) > 0; file = path.Dir(file) {
		if set[file] {
			return file, true
		}
	}
	return "", false
}
