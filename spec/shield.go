package spec

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// YAML and Go give the same characters different meanings. Left alone, YAML
// refuses the first two of these, cuts the third short and makes a mapping of
// the fourth:
//
//	yields: []byte
//	params: [xs []int, n int]
//	state:
//	  - s string = "order #1"
//	  - p Point = Point{X: 1}
//
// So a shield walks the lines first, and overwrites each unquoted value that
// the keys say is text with as many harmless letters:
//
//	yields: xxxxxx
//	params: [xxxxxxxx, xxxxx]
//
// YAML still decides the structure, no position moves, and the value is then
// taken from the original.
type shield struct {
	*reader
	out     []rune
	anchors map[string]bool
	// indicators holds the indentation to spell out after a block's | or >.
	indicators map[int]string
	// listForm is the form of the last key, if the lines below give its value.
	listForm form
}

// A slot is the place of a value in a line.
type slot struct {
	key    string // empty for an item of a list
	form   form
	indent int // of the key or dash; deeper lines belong to the value
}

var (
	keyColonPattern = regexp.MustCompile(`^("[\w-]+"|'[\w-]+'|[\w<-]+)[ \t]*:`)
	keyPattern      = regexp.MustCompile(keyColonPattern.String() + `(?:[ \t]+|$)`)
	fencePattern    = regexp.MustCompile("^(```+|~~~+)[ \t]*\\w*[ \t]*$")
	anchorPattern   = regexp.MustCompile(`^(?:&([\w-]+)|!!str)(?:[ \t]+|$)`)
)

// shield returns the text for YAML to read.
func (r *reader) shield() string {
	r.verbatim = map[int]int{}
	s := shield{reader: r, out: slices.Clone(r.chars), anchors: map[string]bool{}, indicators: map[int]string{}}
	for i := 0; i < len(r.chars); {
		i = s.line(i)
	}
	var text strings.Builder
	for i, c := range s.out {
		text.WriteRune(c)
		if c == '|' || c == '>' {
			text.WriteString(s.indicators[i])
		}
	}
	return text.String()
}

// fill overwrites a range with c, apart from its line ends.
func (s *shield) fill(start, end int, c rune) {
	for i := start; i < min(end, len(s.out)); i++ {
		if s.out[i] != '\n' {
			s.out[i] = c
		}
	}
}

// line shields the line at start with any others of its value, and returns the
// start of the next.
func (s *shield) line(start int) int {
	i := s.skipIndent(start)
	if s.endsLine(i) {
		s.fill(start, i, ' ') // YAML refuses a tab even here
		return s.nextLine(i)
	}
	if s.isFence(i) {
		s.refuseFence(i)
		return s.nextLine(i)
	}
	at := slot{form: s.listForm, indent: i - start - 1}
	for s.char(i) == '-' && s.spaceFollows(i) {
		at.indent = i - start
		next := s.skip(i+1, blank)
		s.fill(i+1, next, ' ')
		i = next
	}
	if s.between(i, i+len("--- ")) == "--- " {
		i = s.skip(i+len("--- "), blank)
	}
	if key := keyColonPattern.FindString(s.between(i, s.lineEnd(i))); key != "" {
		s.spaceFollows(i + len(key) - 1)
	}
	if match := keyPattern.FindStringSubmatch(s.between(i, s.lineEnd(i))); match != nil {
		key := strings.Trim(match[1], `"'`)
		at = slot{key: key, form: s.forms[key], indent: i - start}
		i += len(match[0])
		s.listForm = structure
	}
	return s.value(s.skipAnchor(i, s.lineEnd(i)), at)
}

// skipIndent refuses the spaces of a web page, which YAML takes for letters.
func (s *shield) skipIndent(start int) int {
	i := s.skip(start, blank)
	if c := s.char(i); unicode.Is(unicode.Zs, c) {
		s.errorf(s.pos(i), "this line is indented with %U, which only looks like a space", c).Notef("indent with plain spaces")
		for ; unicode.Is(unicode.Zs, s.char(i)); i++ {
			s.out[i] = ' '
		}
	}
	return i
}

func (s *shield) isFence(i int) bool { return fencePattern.MatchString(s.between(i, s.lineEnd(i))) }

func (s *shield) refuseFence(i int) {
	s.errorf(s.pos(i), "this is a Markdown code fence, which is no part of a spec").Notef("remove this line")
	s.fill(i, s.lineEnd(i), ' ')
}

// spaceFollows reports whether white space follows the colon or dash at i. It
// refuses what only looks like that, and reads on as if it were.
func (s *shield) spaceFollows(i int) bool {
	next := s.skip(i+1, blank)
	if c := s.char(next); unicode.Is(unicode.Zs, c) {
		s.errorf(s.pos(next), "%q is followed by %U, which only looks like a space", string(s.chars[i]), c).Notef("type a plain space in its place")
		for ; unicode.Is(unicode.Zs, s.char(next)); next++ {
			s.chars[next], s.out[next] = ' ', ' '
		}
	}
	return isSpace(s.char(i + 1))
}

// skipAnchor returns the index after any anchor or string tag at i.
func (s *shield) skipAnchor(i, end int) int {
	for range 2 {
		if c := s.char(i); c != '&' && c != '!' {
			break
		}
		if match := anchorPattern.FindStringSubmatch(s.between(i, end)); match != nil {
			s.anchors[match[1]] = true
			i += len(match[0])
		}
	}
	return i
}

// value shields the value at i, and returns the start of the line after it.
func (s *shield) value(i int, at slot) int {
	switch s.char(i) {
	case '\n', '#':
		return s.valueBelow(i, at)
	case '|', '>':
		if blockHeader.MatchString(s.between(i, s.lineEnd(i))) {
			return s.block(i, at)
		}
	case '"', '\'':
		if end := s.quotedEnd(i); s.endsLine(end) || end > s.lineEnd(i) {
			return s.nextLine(end)
		}
	case '[', '{':
		items, end := s.flow(i)
		if s.endsLine(end) || end > s.lineEnd(i) || at.form == structure {
			if at.form.isList() && s.char(i) == '[' {
				s.flowItems(items)
			}
			return s.nextLine(end)
		}
	}
	if at.form == structure {
		return s.nextLine(i)
	}
	return s.plain(i, at)
}

// valueBelow handles a key with nothing after it on its line.
func (s *shield) valueBelow(i int, at slot) int {
	if at.key == "" {
		return s.nextLine(i)
	}
	first := s.skipComments(i)
	switch {
	case s.char(first) == '-' && isSpace(s.char(first+1)):
		s.listForm = at.form
	case at.form == structure || first == len(s.chars) || s.pos(first).Col-1 <= at.indent:
	case at.form == goLines || !keyPattern.MatchString(s.between(first, s.lineEnd(first))):
		return s.value(s.skipAnchor(first, s.lineEnd(first)), at)
	}
	return s.nextLine(i)
}

// plain shields unquoted text.
func (s *shield) plain(i int, at slot) int {
	end := s.deeperEnd(i, at.indent)
	second := s.skipComments(s.lineEnd(i))
	switch {
	case end == s.lineEnd(i):
		s.hide(i, s.textEnd(i, at.form))
	case at.form.isLines():
		s.reportJoined(s.pos(i))
		s.fill(i, end, ' ')
		s.out[i] = 'x'
	case keyPattern.MatchString(s.between(second, s.lineEnd(second))):
		// A key that is indented too far, which YAML goes on to refuse.
		s.hide(i, s.textEnd(i, at.form))
	}
	return end + 1
}

// deeperEnd returns the end of the line at i, or of the last of the lines after
// it that are indented by more than indent.
func (s *shield) deeperEnd(i, indent int) int {
	end := s.lineEnd(i)
	for {
		next := s.skipComments(end)
		if next == len(s.chars) || s.pos(next).Col-1 <= indent {
			return end
		}
		end = s.lineEnd(next)
	}
}

// textEnd returns where the text at i ends: at the end of the line, or at a
// comment that is not inside a Go literal or comment.
func (s *shield) textEnd(i int, f form) int {
	for s.char(i) != '\n' && (s.char(i) != '#' || !isSpace(s.char(i-1))) {
		switch c := s.char(i); {
		case f == prose:
			i++
		case c == '"' || c == '\'' || c == '`':
			i = s.goLiteralEnd(i)
		case c == '/' && s.char(i+1) == '/':
			i = s.lineEnd(i)
		case c == '/' && s.char(i+1) == '*':
			for i += len("/*"); s.char(i) != '\n' && s.between(i-len("*/"), i) != "*/"; {
				i++
			}
		default:
			i++
		}
	}
	for isSpace(s.char(i - 1)) {
		i--
	}
	return i
}

// hide keeps a range from YAML, unless YAML's reading of it is the one meant.
func (s *shield) hide(start, end int) {
	text := s.between(start, end)
	if name, ok := strings.CutPrefix(text, "*"); ok && s.anchors[name] || text == "" || text == "null" || text == "~" {
		return
	}
	s.verbatim[start] = end
	s.fill(start, end, 'x')
}

// A span is a range of characters.
type span struct{ start, end int }

// flow returns the items of the [list] or {mapping} that opens at i, and its
// end. A comma inside Go's brackets or literals does not part items.
func (s *shield) flow(i int) (items []span, end int) {
	depth, parens, last := 1, 0, s.chars[i]
	item := span{start: -1}
	for i = s.skipComments(i + 1); i < len(s.chars); {
		c, next := s.chars[i], i+1
		switch c {
		case '"', '\'', '`':
			if c != '`' && strings.ContainsRune("[{,:", last) {
				next = s.quotedEnd(i)
			} else if isSpace(s.chars[i-1]) || c != '\'' {
				next = s.goLiteralEnd(i)
			}
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '(':
			parens++
		case ')':
			parens--
		}
		switch {
		case depth == 0 || depth == 1 && parens <= 0 && c == ',':
			if item.start >= 0 {
				items = append(items, item)
			}
			if item.start = -1; depth == 0 {
				return items, next
			}
		case item.start < 0:
			item = span{i, next}
		default:
			item.end = next
		}
		if last, i = c, next; isSpace(s.char(i)) {
			i = s.skipComments(i)
		}
	}
	return nil, len(s.chars)
}

func (s *shield) flowItems(items []span) {
	for _, item := range items {
		start := s.skipAnchor(item.start, item.end)
		text := s.between(start, item.end)
		if !strings.ContainsRune(`"'{`, s.char(start)) && !strings.Contains(text, "\n") && !keyPattern.MatchString(text) {
			s.hide(start, item.end)
		}
	}
}
