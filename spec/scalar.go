package spec

import (
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/duffgen/duffgen/spec/diag"
)

// markEvery bounds the bytes that Text.At counts through.
const markEvery = 128

// A scalar is a value that has been traced back to the characters it came from.
type scalar struct {
	origin
	end int // index in the source after its last character
	// joins holds the offsets of the spaces that YAML made out of line ends.
	joins []int

	src      *source
	previous int // index in the source of the last character placed
}

// text returns the scalar n with its positions, after checking that YAML has
// not changed its meaning.
func (r *reader) text(n *yaml.Node, f form) Text {
	s := r.trace(n)
	first := s.marks[0]
	text := Text{Value: s.value, Pos: diag.Pos{File: r.path, Line: first.line, Col: first.col}, origin: &s.origin}
	switch after := r.skip(s.end, blank); {
	case f == prose:
		if n.Style == 0 && r.char(after) == '#' && !isSpace(r.char(after+1)) {
			r.errorf(r.pos(after), "YAML reads # as the start of a comment, which cuts the text short").
				Notef("%s; for a comment, put a space after the #", quoteAdvice)
		}
	case len(s.joins) == 0:
	case f.isLines() || strings.Contains(s.value[:s.joins[len(s.joins)-1]], "//"):
		r.reportJoined(r.nodePos(n))
	}
	return text
}

func (r *reader) reportJoined(pos diag.Pos) {
	r.errorf(pos, "YAML joins these lines of Go into one, which changes their meaning").
		Notef("write | after the key or dash, and the Go on the lines below it, with no quotes")
}

// trace walks the source beside the value that YAML made of it.
func (r *reader) trace(n *yaml.Node) *scalar {
	s := &scalar{origin: origin{value: n.Value}, src: &r.source}
	i := r.index(n)
	for {
		if end, ok := r.verbatim[i]; ok {
			s.value = r.between(i, end)
			s.traceFlowing(i, 0)
			return s
		}
		if c := r.char(i); c != '&' && c != '!' {
			break
		}
		i = r.skipComments(r.until(i, space))
	}
	switch {
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && n.Value == "":
		s.place(0, i)
	case n.Style&yaml.LiteralStyle != 0:
		s.traceLiteral(r.nextLine(i))
	case n.Style&yaml.FoldedStyle != 0:
		s.traceFlowing(r.nextLine(i), 0)
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		s.traceFlowing(i+1, r.char(i))
	default:
		s.traceFlowing(i, 0)
	}
	return s
}

// place records that the byte at offset came from the character at i.
func (s *scalar) place(offset, i int) {
	i = min(i, len(s.src.chars))
	if n := len(s.marks); n == 0 || i != s.previous+1 || s.src.char(s.previous) == '\n' || offset-s.marks[n-1].offset >= markEvery {
		pos := s.src.pos(i)
		s.marks = append(s.marks, mark{offset, pos.Line, pos.Col})
	}
	s.previous = i
}

// traceLiteral needs no indentation: each line of the value ends a line of the source.
func (s *scalar) traceLiteral(start int) {
	offset := 0
	for line := range strings.Lines(s.value) {
		end := s.src.lineEnd(start)
		i := max(start, end-utf8.RuneCountInString(strings.TrimSuffix(line, "\n")))
		for within := range line {
			s.place(offset+within, i)
			i++
		}
		offset, start = offset+len(line), end+1
	}
	s.end = min(start-1, len(s.src.chars))
	if strings.HasSuffix(s.value, "\n") {
		s.place(offset, s.previous)
	}
}

// traceFlowing traces a style whose lines YAML folds. Only white space and
// escapes differ between the source and the value.
func (s *scalar) traceFlowing(i int, quote rune) {
	src := s.src
	for offset := 0; offset < len(s.value); {
		if quote == '"' && src.char(i) == '\\' && src.char(i+1) == '\n' {
			// An escaped line end is dropped, and each empty line after it is kept.
			for i = src.skip(i+2, blank); src.char(i) == '\n' && offset < len(s.value); i = src.skip(i+1, blank) {
				s.place(offset, i)
				offset++
			}
			continue
		}
		if isSpace(src.char(i)) && i < len(src.chars) {
			end := src.skip(i, space)
			offset = s.traceSpace(offset, i, end, quote)
			i = end
			continue
		}
		s.place(offset, i)
		_, size := utf8.DecodeRuneInString(s.value[offset:])
		offset, i = offset+size, i+s.width(i, quote)
	}
	s.end = i
	s.place(len(s.value), i)
}

// traceSpace places what YAML kept of the white space from start to end, and
// returns the offset after it.
func (s *scalar) traceSpace(offset, start, end int, quote rune) int {
	run := s.src.between(start, end)
	breaks, kept := strings.Count(run, "\n"), len(run)
	switch {
	case quote == 0:
		kept = len(s.value[offset:]) - len(strings.TrimLeft(s.value[offset:], space))
	case breaks > 0:
		// White space that an escape made may follow, so count by the rule.
		kept = max(breaks-1, 1)
	}
	kept = min(kept, len(s.value)-offset)
	made := s.value[offset : offset+kept]
	if breaks > 0 && made != "" && !strings.Contains(made, "\n") && offset > 0 {
		s.joins = append(s.joins, offset)
	}
	// The indentation that a folded block keeps is the end of the run.
	indentation := len(made)
	if last := strings.LastIndex(made, "\n"); last >= 0 || offset == 0 && quote == 0 {
		indentation = last + 1
	}
	for k, i := 0, start; k < len(made); k, i = k+1, i+1 {
		switch {
		case k >= indentation:
			i = end - (len(made) - k)
		case made[k] == '\n':
			i = s.src.lineEnd(i)
		}
		s.place(offset+k, i)
	}
	return offset + kept
}

// width returns how many characters at i make one of the value.
func (s *scalar) width(i int, quote rune) int {
	switch c := s.src.char(i); {
	case quote == '\'' && c == quote:
		return len(`''`)
	case quote != '"' || c != '\\':
		return 1
	}
	switch s.src.char(i + 1) {
	case 'x':
		return len(`\x00`)
	case 'u':
		return len(`\u0000`)
	case 'U':
		return len(`\U00000000`)
	}
	return len(`\n`)
}
