package spec

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	blockHeader = regexp.MustCompile(`^[|>][+-]?([1-9]?)[+-]?(?:[ \t]+#|[ \t]*$)`)
	// yamlLine matches what may follow a block: an item, a key or a document marker.
	yamlLine = regexp.MustCompile(`^(?:-(?:\s|$)|---|\.\.\.|[^\s:(){}=]+[ \t]*:(?:\s|$))`)
)

// maxIndicator is the most indentation that a block's header can spell out.
const maxIndicator = 9

// block checks the indentation of the block whose | or > is at header, and
// returns the start of the line after it.
func (s *shield) block(header int, at slot) int {
	start := s.nextLine(header)
	indent := s.blockIndent(header, at)
	reported := false
	// A fence further down may be in a Go comment or string.
	fenced := at.form != prose && s.isFence(s.skip(start, space))
	for ; start < len(s.chars); start = s.nextLine(start) {
		spaces, first := s.skip(start, " ")-start, s.skip(start, blank)
		switch {
		case (fenced || spaces < indent) && s.isFence(first):
			s.refuseFence(first)
			continue
		case spaces >= indent:
			continue
		case s.char(first) == '\n':
			s.fill(start+spaces, first, ' ')
			continue
		case s.char(first) == '#' && !reported && !s.continuesBlock(first, indent):
			return start
		case s.char(first) != '#' && start+spaces == first && spaces <= at.indent && yamlLine.MatchString(s.between(first, s.lineEnd(first))):
			return start
		case reported:
		case start+spaces < first:
			s.errorf(s.pos(start+spaces), "a tab stands where YAML needs spaces").
				Notef("start every line of this block with %d spaces; tabs are fine after them", indent)
		default:
			s.errorf(s.pos(first), "this line is not indented enough to be in the block of line %d", s.pos(header).Line).
				Notef("start every line of the block with %d spaces or more, and every key after it with %d or fewer", indent, max(at.indent, 0))
		}
		reported = true
		s.fill(start, s.lineEnd(start), ' ')
	}
	return start
}

// continuesBlock reports whether the block's text goes on after the comment at
// i, which YAML would take for its end.
func (s *shield) continuesBlock(i, indent int) bool {
	next := s.skipComments(i)
	return next < len(s.chars) && s.pos(next).Col > indent
}

// blockIndent returns the spaces that start every line of a block.
func (s *shield) blockIndent(header int, at slot) int {
	if digit := blockHeader.FindStringSubmatch(s.between(header, s.lineEnd(header)))[1]; digit != "" {
		return max(at.indent, 0) + strings.Index("0123456789", digit)
	}
	first := s.skip(s.lineEnd(header), space)
	lineStart := first - (s.pos(first).Col - 1)
	indent := s.skip(lineStart, " ") - lineStart
	if first == len(s.chars) || indent <= at.indent {
		return max(at.indent, 0) + 2
	}
	// YAML's own guess fails on a first line that goes on with a tab, and on
	// trailing spaces above it.
	if relative := indent - at.indent; relative <= maxIndicator && at.indent >= 0 && (at.key != "" || s.listForm != structure) {
		s.indicators[header] = strconv.Itoa(relative)
	}
	return indent
}
