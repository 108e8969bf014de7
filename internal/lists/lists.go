// Package lists has the two operations on slices that package slices lacks.
package lists

import "slices"

// Filter returns a new slice of the items to keep, in their order.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// AppendNew appends each item that the list does not hold yet. It searches the list, so it suits short ones.
func AppendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
