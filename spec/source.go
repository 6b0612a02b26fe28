package spec

import (
	"sort"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/duffgen/duffgen/spec/diag"
)

// A source is the text of a spec, indexed by code point as YAML's columns are.
type source struct {
	path       string
	chars      []rune
	lineStarts []int
}

func (s *source) setText(text string) {
	s.chars, s.lineStarts = []rune(text), []int{0}
	for i, c := range s.chars {
		if c == '\n' {
			s.lineStarts = append(s.lineStarts, i+1)
		}
	}
}

// char reads past the end as a line end, so that scans need no bounds checks.
func (s *source) char(i int) rune {
	if i >= len(s.chars) {
		return '\n'
	}
	return s.chars[i]
}

func (s *source) between(start, end int) string {
	return string(s.chars[min(start, len(s.chars)):min(end, len(s.chars))])
}

func (s *source) start() diag.Pos { return diag.Pos{File: s.path, Line: 1, Col: 1} }

func (s *source) pos(i int) diag.Pos {
	line := sort.SearchInts(s.lineStarts, i+1)
	return diag.Pos{File: s.path, Line: line, Col: i - s.lineStarts[line-1] + 1}
}

func (s *source) nodePos(n *yaml.Node) diag.Pos { return s.pos(s.index(n)) }

// index returns where n starts, which is at its anchor or tag if it has one.
func (s *source) index(n *yaml.Node) int {
	if n.Line > len(s.lineStarts) {
		return len(s.chars)
	}
	return s.lineStarts[n.Line-1] + n.Column - 1
}

// skip returns the first index from i on whose character is not in set.
func (s *source) skip(i int, set string) int {
	for i < len(s.chars) && strings.ContainsRune(set, s.chars[i]) {
		i++
	}
	return i
}

// until returns the first index from i on whose character is in set, or the end.
func (s *source) until(i int, set string) int {
	for i < len(s.chars) && !strings.ContainsRune(set, s.chars[i]) {
		i++
	}
	return i
}

const (
	blank = " \t"
	space = " \t\n"
)

func isSpace(c rune) bool { return c == ' ' || c == '\t' || c == '\n' }

func (s *source) lineEnd(i int) int  { return s.until(i, "\n") }
func (s *source) nextLine(i int) int { return s.lineEnd(i) + 1 }

// endsLine reports whether no more than a comment is left of the line at i.
func (s *source) endsLine(i int) bool {
	c := s.char(s.skip(i, blank))
	return c == '\n' || c == '#'
}

// skipComments returns the first index from i on that is not white space or in
// a comment.
func (s *source) skipComments(i int) int {
	for i = s.skip(i, space); s.char(i) == '#'; {
		i = s.skip(s.lineEnd(i), space)
	}
	return i
}

// quotedEnd returns the index after the YAML string that opens at i, or the end
// of the text if it never closes.
func (s *source) quotedEnd(i int) int {
	quote := s.chars[i]
	for i++; i < len(s.chars); i++ {
		switch c := s.chars[i]; {
		case quote == '"' && c == '\\', quote == '\'' && c == quote && s.char(i+1) == quote:
			i++
		case c == quote:
			return i + 1
		}
	}
	return len(s.chars)
}

// goLiteralEnd returns the index after the Go string or rune that opens at i,
// or the end of the line if it does not close there.
func (s *source) goLiteralEnd(i int) int {
	quote := s.chars[i]
	for i++; s.char(i) != '\n'; i++ {
		if s.chars[i] == quote {
			return i + 1
		}
		if s.chars[i] == '\\' && quote != '`' && s.char(i+1) != '\n' {
			i++
		}
	}
	return i
}
