// Package lexing holds lexers whose tests drive them as a user's program does.
package lexing

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate
