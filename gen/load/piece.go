package load

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"strings"
	"unicode"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// A piece is Go text of a spec that is safe to write between brackets: its own
// brackets pair up, its literals end, and its comments have been blanked out.
type piece struct {
	text spec.Text
	code string
	// offset is that of code in text.
	offset int
}

func (p piece) at(offset int) diag.Pos { return p.text.At(p.offset + offset) }

func (p piece) trimmed() piece {
	rest := strings.TrimLeftFunc(p.code, unicode.IsSpace)
	p.offset += len(p.code) - len(rest)
	p.code = strings.TrimRightFunc(rest, unicode.IsSpace)
	return p
}

// unwrapped returns p without the brackets, if any, that enclose all of it.
func (p piece) unwrapped(opener byte) piece {
	if p.code == "" || p.code[0] != opener {
		return p
	}
	inner := piece{p.text, p.code[1 : len(p.code)-1], p.offset + 1}
	if _, ok := scan(inner, new(diag.List)); !ok {
		return p
	}
	return inner.trimmed()
}

// item returns p as part of a list, without a last comma.
func (p piece) item() piece {
	p.code = strings.TrimSuffix(p.code, ",")
	return p.trimmed()
}

var closers = map[token.Token]token.Token{
	token.LPAREN: token.RPAREN, token.LBRACK: token.RBRACK, token.LBRACE: token.RBRACE,
}

// A span is a range of bytes.
type span struct{ start, end int }

// scan checks that p's tokens are whole and its brackets pair up, and returns
// its comments.
func scan(p piece, findings *diag.List) (comments []span, ok bool) {
	before := len(*findings)
	file := token.NewFileSet().AddFile("", -1, len(p.code))
	var s scanner.Scanner
	s.Init(file, []byte(p.code), func(pos token.Position, message string) {
		// A comment that starts like a line directive is only a comment here.
		if !strings.HasPrefix(message, "invalid line number") && !strings.HasPrefix(message, "invalid column number") {
			findings.Addf(p.at(pos.Offset), "syntax error: %s", message)
		}
	}, scanner.ScanComments)

	type bracket struct {
		tok    token.Token
		offset int
	}
	var open []bracket
	for {
		pos, tok, _ := s.Scan()
		if len(*findings) > before {
			return nil, false
		}
		offset := file.Offset(pos)
		switch tok {
		case token.COMMENT:
			comments = append(comments, span{offset, offset + commentLength(p.code[offset:])})
		case token.LPAREN, token.LBRACK, token.LBRACE:
			open = append(open, bracket{tok, offset})
		case token.RPAREN, token.RBRACK, token.RBRACE:
			if len(open) == 0 {
				findings.Addf(p.at(offset), "syntax error: this %s closes nothing", tok)
				return nil, false
			}
			last := open[len(open)-1]
			if closers[last.tok] != tok {
				findings.Addf(p.at(offset), "syntax error: expected %s, found %s", closers[last.tok], tok).
					Notef("the %s on line %d is still open", last.tok, p.at(last.offset).Line)
				return nil, false
			}
			open = open[:len(open)-1]
		case token.EOF:
			if len(open) == 0 {
				return comments, true
			}
			last := open[len(open)-1]
			findings.Addf(p.at(last.offset), "syntax error: this %s is never closed", last.tok)
			return nil, false
		}
	}
}

// commentLength measures the comment that code starts with. The scanner's own
// text for it lacks carriage returns.
func commentLength(code string) int {
	if strings.HasPrefix(code, "/*") {
		return len("/*") + strings.Index(code[len("/*"):], "*/") + len("*/")
	}
	line, _, _ := strings.Cut(code, "\n")
	return len(line)
}

// A cutter turns a spec's texts into pieces. Each is parsed on its own, so that
// a mistake in one is not blamed on the next.
type cutter struct {
	findings *diag.List
}

// cut returns an empty piece for text that is not safe.
func (c cutter) cut(text spec.Text) piece {
	comments, ok := scan(piece{text: text, code: text.Value}, c.findings)
	if !ok {
		return piece{text: text}
	}
	code := []byte(text.Value)
	for _, comment := range comments {
		for i := comment.start; i < comment.end; i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	return piece{text: text, code: string(code)}.trimmed()
}

// parse parses the declarations that write writes, and is nil if they are wrong.
func (c cutter) parse(write func(*source)) *ast.File {
	var src source
	src.fill("package p;")
	write(&src)
	return newSources().parse(&src, c.findings)
}

// checked returns p if it parses in its slot.
func (c cutter) checked(slot string, p piece) piece {
	if p.code != "" && c.parse(func(s *source) { s.write(slot, p) }) == nil {
		p.code = ""
	}
	return p
}

func (c cutter) name(text spec.Text, what string) piece {
	if !token.IsIdentifier(text.Value) || text.Value == "_" {
		c.findings.Addf(text.Pos, "%q cannot name %s: it is not a Go identifier", text.Value, what)
		return piece{text: text, code: "_"}
	}
	return piece{text: text, code: text.Value}
}

func (c cutter) typ(text spec.Text) piece {
	return c.checked("var _ (%s)", c.cut(text))
}

func (c cutter) typeParams(text spec.Text) piece {
	return c.checked("func _[%s]()", c.cut(text).unwrapped('[').item())
}

func (c cutter) results(text spec.Text) piece {
	return c.checked("func _() (%s)", c.cut(text).unwrapped('(').item())
}

func (c cutter) statements(text spec.Text) piece {
	return c.checked("func _() {%s\n}", c.cut(text))
}

func (c cutter) variables(text spec.Text) piece {
	return c.checked("var (%s\n)", c.cut(text))
}

// params are parsed together, since several may share one type.
func (c cutter) params(texts []spec.Text) []piece {
	var pieces []piece
	for _, text := range texts {
		if p := c.cut(text).item(); p.code != "" {
			pieces = append(pieces, p)
		}
	}
	if c.parse(func(s *source) { s.fill("func _("); s.list(pieces); s.fill(")") }) == nil {
		return nil
	}
	return pieces
}

// declarations also refuses what would act on the output that repeats them.
func (c cutter) declarations(text spec.Text) piece {
	comments, _ := scan(piece{text: text, code: text.Value}, new(diag.List))
	for _, comment := range comments {
		if isDirective(text.Value[comment.start:comment.end]) {
			c.findings.Addf(text.At(comment.start), "Go would read this comment as a directive for the whole generated file").
				Notef("reword it, or move the declaration to a Go file")
		}
	}
	p := c.cut(text)
	file := c.parse(func(s *source) { s.write("%s\n", p) })
	if file == nil {
		p.code = ""
	} else if len(file.Imports) > 0 {
		c.findings.Addf(p.at(0), "declarations cannot import a package").
			Notef("list it under imports:, as in imports: [%s]", strings.Trim(file.Imports[0].Path.Value, "\"`"))
	}
	return p
}

func isDirective(comment string) bool {
	rest := comment[len("//"):]
	return strings.HasPrefix(rest, "line ") && strings.Contains(rest, ":") ||
		strings.HasPrefix(rest, "go:build") || strings.HasPrefix(strings.TrimSpace(rest), "+build")
}
