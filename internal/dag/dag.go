// Package dag orders things that wait for each other.
package dag

import "slices"

// Graph is a set of keys, each with the keys that must come before it. The zero Graph is empty.
type Graph struct {
	keys   []string
	before map[string][]string
}

// Add puts a key after those that were added before, unless it has to wait for a later one.
func (g *Graph) Add(key string, before []string) {
	if g.before == nil {
		g.before = map[string][]string{}
	}
	g.keys, g.before[key] = append(g.keys, key), before
}

// Cycles lists each cycle as a path that ends where it began.
func (g Graph) Cycles() [][]string {
	var found [][]string
	var path []string
	finished := map[string]bool{}
	var visit func(key string)
	visit = func(key string) {
		if finished[key] {
			return
		}
		if start := slices.Index(path, key); start >= 0 {
			found = append(found, append(slices.Clone(path[start:]), key))
			return
		}
		path = append(path, key)
		for _, earlier := range g.before[key] {
			visit(earlier)
		}
		path = path[:len(path)-1]
		finished[key] = true
	}
	for _, key := range g.keys {
		visit(key)
	}
	return found
}

// Sorted returns the keys in the order of work, and the longest chain among them.
func (g Graph) Sorted() (order, critical []string) {
	chains := map[string][]string{}
	unplaced := func(key string) bool {
		_, member := g.before[key]
		return member && chains[key] == nil
	}
	for len(order) < len(g.keys) {
		next := slices.IndexFunc(g.keys, func(key string) bool {
			return unplaced(key) && !slices.ContainsFunc(g.before[key], unplaced)
		})
		if next < 0 {
			return g.keys, nil // a cycle, which is reported by itself
		}
		key := g.keys[next]
		var longest []string
		for _, earlier := range g.before[key] {
			if len(chains[earlier]) > len(longest) {
				longest = chains[earlier]
			}
		}
		chains[key] = append(slices.Clone(longest), key)
		if len(chains[key]) > len(critical) {
			critical = chains[key]
		}
		order = append(order, key)
	}
	return order, critical
}

// Reaches reports whether one node can be reached from another, by however many edges.
func Reaches[Node comparable](from, to Node, edges func(Node) []Node) bool {
	visited := map[Node]bool{}
	var visit func(Node) bool
	visit = func(node Node) bool {
		if node == to || visited[node] {
			return node == to
		}
		visited[node] = true
		return slices.ContainsFunc(edges(node), visit)
	}
	return visit(from)
}
