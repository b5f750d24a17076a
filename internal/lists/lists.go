// Package lists owns the operations on slices that several packages need and package slices lacks.
package lists

import (
	"fmt"
	"slices"
)

// Map converts each element.
func Map[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, each := range list {
		converted[i] = convert(each)
	}
	return converted
}

// Set holds each element as a key.
func Set[T comparable](list []T) map[T]bool {
	set := make(map[T]bool, len(list))
	for _, each := range list {
		set[each] = true
	}
	return set
}

// Filter returns the elements to keep, in a new slice.
func Filter[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, each := range list {
		if keep(each) {
			kept = append(kept, each)
		}
	}
	return kept
}

// Without returns the elements of list that are not in other.
func Without[T comparable](list, other []T) []T {
	const short = 16 // a search is quicker than a set up to here
	if len(other) <= short {
		return Filter(list, func(each T) bool { return !slices.Contains(other, each) })
	}
	unwanted := Set(other)
	return Filter(list, func(each T) bool { return !unwanted[each] })
}

// Unique drops repeats and keeps the order.
func Unique[T comparable](list []T) []T {
	seen := make(map[T]bool, len(list))
	return Filter(list, func(each T) bool {
		first := !seen[each]
		seen[each] = true
		return first
	})
}

// Find points to the first element that matches, or is nil.
func Find[T any](list []T, match func(T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return &list[i]
	}
	return nil
}

// Strings gives each element's text.
func Strings[T fmt.Stringer](list []T) []string { return Map(list, T.String) }
