// Package lexers times generated lexers beside re2go's, with the same rules.
// The peer's code is not kept here: go generate -tags re2go makes it from
// peer.re, and the same tag adds it to the tests and benchmarks.
//
// The compiler's choices were tuned on lexers.duff.yaml. formats.duff.yaml is held
// out from that, and is also timed as C, beside re2c.
package lexers

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate .

// A Token is what every lexer here yields.
type Token struct {
	Kind Kind
	Text []byte
}

// A Kind is a class of token.
type Kind int

// The kinds.
const (
	Punctuation Kind = iota
	Keyword
	Name
	Number
	String
	Comment
	Time
	Address
	LineEnd
)
