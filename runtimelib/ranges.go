package runtimelib

import (
	"cmp"
	"slices"
	"unicode/utf8"
)

// Keys returns the keys of m, for a range that suspends.
func Keys[M ~map[K]V, K comparable, V any](m M) []K {
	keys := make([]K, 0, len(m))
	for k := range m {
		if !isNaN(k) {
			keys = append(keys, k)
		}
	}
	return slices.Clip(keys)
}

// SortedKeys is Keys in order, so that equal states give equal snapshots.
func SortedKeys[M ~map[K]V, K cmp.Ordered, V any](m M) []K {
	keys := Keys(m)
	slices.Sort(keys)
	return keys
}

// SortedBy puts keys in order, and returns them.
func SortedBy[K any](keys []K, compare func(a, b K) int) []K {
	slices.SortFunc(keys, compare)
	return keys
}

// NaNEntries returns the entries that Keys leaves out: those whose key is not
// equal to itself, and so cannot be looked up.
func NaNEntries[M ~map[K]V, K comparable, V any](m M) []Pair[K, V] {
	var entries []Pair[K, V]
	for k, v := range m {
		if isNaN(k) {
			entries = append(entries, Pair[K, V]{k, v})
		}
	}
	return entries
}

// HasNaN reports whether m still has such entries. Only clear removes them.
func HasNaN[M ~map[K]V, K comparable, V any](m M) bool {
	for k := range m {
		if isNaN(k) {
			return true
		}
	}
	return false
}

// Shift takes the first element off list, and lets go of it.
func Shift[T any](list []T) (first T, rest []T) {
	first, list[0] = list[0], first
	return first, list[1:]
}

func isNaN[K comparable](k K) bool {
	same := k
	return k != same
}

// NextRune returns the rune at offset i of s, and the offset after it.
func NextRune(s string, i int) (rune, int) {
	r, size := utf8.DecodeRuneInString(s[i:])
	return r, i + size
}

// A RangeError is the panic of an iterator that breaks the rules of range.
type RangeError string

func (e RangeError) Error() string { return "runtime error: range function " + string(e) }

// RuntimeError makes a RangeError a runtime.Error, as Go's own is.
func (RangeError) RuntimeError() {}

// The ways to break the rules of range.
const (
	RangeContinued RangeError = "continued iteration after function for loop body returned false"
	RangeRecovered RangeError = "recovered a loop body panic and did not resume panicking"
)
