package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"sort"
	"unicode/utf8"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// A source is Go text that knows where the user wrote each part of it.
type source struct {
	text []byte
	// path is set for a Go file, and empty for text that is put together here.
	path string
	// segments are in order; what lies between them is filler.
	segments []segment
}

// A segment is a piece of a spec at an offset in a source.
type segment struct {
	start int
	piece piece
}

// write appends format as filler, with a piece in place of each %s.
func (s *source) write(format string, pieces ...piece) {
	for i, filler := range bytes.Split([]byte(format), []byte("%s")) {
		s.text = append(s.text, filler...)
		if i < len(pieces) {
			s.segments = append(s.segments, segment{len(s.text), pieces[i]})
			s.text = append(s.text, pieces[i].code...)
		}
	}
}

// fill appends filler.
func (s *source) fill(format string, args ...any) {
	s.text = fmt.Appendf(s.text, format, args...)
}

// list appends pieces with commas between them.
func (s *source) list(pieces []piece) {
	for _, p := range pieces {
		s.write("%s,", p)
	}
}

// anchor makes findings in the filler that follows point at text.
func (s *source) anchor(text spec.Text) { s.write("%s", piece{text: text}) }

// locate returns the place of offset in the spec. For filler it is not exact,
// but the end of the piece before.
func (s *source) locate(offset int) (pos diag.Pos, exact bool) {
	if len(s.segments) == 0 {
		return diag.Pos{}, false
	}
	next := sort.Search(len(s.segments), func(i int) bool { return s.segments[i].start > offset })
	seg := s.segments[max(next-1, 0)]
	offset -= seg.start
	size := len(seg.piece.code)
	// The end of a piece counts, since it is the End of its last node.
	exact = size > 0 && 0 <= offset && offset <= size
	return seg.piece.at(min(max(offset, 0), size)), exact
}

// sources holds the text of each file of a file set that was parsed here.
type sources struct {
	fset   *token.FileSet
	byFile map[*token.File]*source
}

func newSources() sources {
	return sources{token.NewFileSet(), map[*token.File]*source{}}
}

// parse adds src to the set. It reports the first syntax error only, because
// the rest tend to follow from it.
func (s sources) parse(src *source, findings *diag.List) *ast.File {
	name, mode := src.path, parser.SkipObjectResolution
	if name == "" {
		// freeNames needs the parser to resolve identifiers.
		name, mode = fmt.Sprintf("%s%d", reserved, s.fset.Base()), 0
	}
	file, err := parser.ParseFile(s.fset, name, src.text, mode|parser.ParseComments)
	tokens := s.fset.File(file.FileStart)
	s.byFile[tokens] = src
	var syntax scanner.ErrorList
	if errors.As(err, &syntax) {
		first := syntax[0]
		finding := findings.Addf(s.near(tokens.Pos(first.Pos.Offset)), "syntax error: %s", first.Msg)
		if src.path == "" {
			explain(finding, syntaxHints, first.Msg, lineAround(src.text, first.Pos.Offset))
		}
		return nil
	}
	return file
}

func (s sources) position(pos token.Pos) diag.Pos {
	if at, exact := s.locate(pos); exact {
		return at
	}
	return diag.Pos{}
}

// near is position for findings, which need a place even in filler.
func (s sources) near(pos token.Pos) diag.Pos {
	at, _ := s.locate(pos)
	return at
}

func (s sources) locate(pos token.Pos) (at diag.Pos, exact bool) {
	file := s.fset.File(pos)
	src := s.byFile[file]
	if src == nil {
		return diag.Pos{}, false
	}
	if src.path == "" {
		return src.locate(file.Offset(pos))
	}
	place := file.PositionFor(pos, false)
	before := bytes.TrimPrefix(src.text[place.Offset-place.Column+1:place.Offset], []byte("\ufeff"))
	return diag.Pos{File: src.path, Line: place.Line, Col: utf8.RuneCount(before) + 1}, true
}

// isFree reports whether nothing in its file declares the identifier that id
// uses. The parser cannot tell for the key of a composite literal, which no
// caller asks about.
func isFree(id *ast.Ident) bool {
	return id.Obj == nil
}

// freeNames returns the identifiers that a file uses but does not declare.
func freeNames(file *ast.File) []*ast.Ident {
	return file.Unresolved
}

// qualifiers returns each free x of an x.y in file: what may name a package.
func qualifiers(file *ast.File) []*ast.Ident {
	var found []*ast.Ident
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if id, ok := selector.X.(*ast.Ident); ok && isFree(id) {
				found = append(found, id)
			}
		}
	}
	return found
}
