// Package countdown holds the generator that the examples of package token seal.
package countdown

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate
