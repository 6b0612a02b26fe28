// Package scc finds the strongly connected components of a graph.
package scc

import "math"

// Visit calls found with each component that roots lead to, after those that it
// leads to itself. The slice is valid during the call. This is Tarjan's algorithm.
func Visit[T comparable](roots []T, next func(T) []T, found func(component []T)) {
	const done = math.MaxInt
	index := map[T]int{}
	var stack []T
	var visit func(v T) (lowest int)
	visit = func(v T) int {
		if at, seen := index[v]; seen {
			return at
		}
		own, base := len(index), len(stack)
		index[v], stack = own, append(stack, v)
		lowest := own
		for _, w := range next(v) {
			lowest = min(lowest, visit(w))
		}
		if lowest == own {
			for _, member := range stack[base:] {
				index[member] = done
			}
			found(stack[base:])
			stack = stack[:base]
		}
		return lowest
	}
	for _, root := range roots {
		visit(root)
	}
}
