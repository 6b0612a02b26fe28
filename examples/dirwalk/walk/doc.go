// Package walk lists a directory tree with a generator that can be saved.
package walk

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate
