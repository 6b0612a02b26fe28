package spec

import "github.com/duffgen/duffgen/spec/diag"

// Text is a scalar of the spec. The zero Text is a key that was left out.
type Text struct {
	Value string
	// Pos is where Value starts.
	Pos diag.Pos
}

// IsSet reports whether the key was given.
func (t Text) IsSet() bool { return t.Pos.Line > 0 }

// At returns the place in the YAML of the byte at offset in Value.
func (t Text) At(offset int) diag.Pos { return t.Pos }
