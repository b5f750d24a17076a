package git

import (
	"maps"
	"slices"
)

func sortedKeys[V any](set map[string]V) []string { return slices.Sorted(maps.Keys(set)) }
