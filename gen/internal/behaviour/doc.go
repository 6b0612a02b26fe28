// Package behaviour holds generators whose tests drive the generated API as a
// user's program does. Package far supplies the generators of another package.
package behaviour

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate ./...
