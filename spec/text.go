package spec

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/duffgen/duffgen/spec/diag"
)

// Text is a scalar of the spec. The zero Text is a key that was left out.
type Text struct {
	Value string
	// Pos is where Value starts.
	Pos diag.Pos

	origin *origin // nil in a Text that Parse did not make
	base   int     // offset of Value in origin.value
}

// An origin maps the bytes of a whole scalar to the file.
type origin struct {
	value string
	marks []mark // by offset; the first is at 0
}

// A mark starts a stretch of a value that stands unchanged on one line.
type mark struct{ offset, line, col int }

// IsSet reports whether the key was given.
func (t Text) IsSet() bool { return t.Pos.Line > 0 }

// At returns the place in the YAML of the byte at offset in Value. An offset
// outside Value counts as its nearest end.
func (t Text) At(offset int) diag.Pos {
	if t.origin == nil {
		return t.Pos
	}
	value, marks := t.origin.value, t.origin.marks
	offset = min(t.base+min(max(offset, 0), len(t.Value)), len(value))
	for offset < len(value) && !utf8.RuneStart(value[offset]) {
		offset--
	}
	m := marks[sort.Search(len(marks), func(i int) bool { return marks[i].offset > offset })-1]
	return diag.Pos{File: t.Pos.File, Line: m.line, Col: m.col + utf8.RuneCountInString(value[m.offset:offset])}
}

// Slice returns Value[start:end] as a Text that keeps its positions.
func (t Text) Slice(start, end int) Text {
	return Text{Value: t.Value[start:end], Pos: t.At(start), origin: t.origin, base: t.base + start}
}

// TrimSpace returns t without white space at either end.
func (t Text) TrimSpace() Text {
	end := len(strings.TrimRightFunc(t.Value, unicode.IsSpace))
	return t.Slice(end-len(strings.TrimSpace(t.Value)), end)
}
