// Package heapless holds generators of the kind that firmware uses. Its tests
// check that they, and the core runtime, need no heap.
package heapless

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate ./...
