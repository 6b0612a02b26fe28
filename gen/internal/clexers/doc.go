// Package clexers holds lexers with both targets, to test C against Go.
package clexers

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

// A Token is what each lexer here yields.
type Token struct {
	Kind   int32
	Text   []byte
	Offset int64
}
