package spec

import (
	"go/scanner"
	"go/token"
	"regexp"
	"strconv"
	"strings"
)

var identifier = refined(textOf(goLine), named(""), func(r *reader, text Text, into *Text) {
	*into = r.identifier(text)
})

// identifier returns the zero Text if text is not a name.
func (r *reader) identifier(text Text) Text {
	switch text = text.TrimSpace(); {
	case token.IsKeyword(text.Value):
		r.errorf(text.Pos, "%q cannot be a name: it is a keyword of Go", text.Value)
	case !token.IsIdentifier(text.Value) || text.Value == "_":
		r.errorf(text.Pos, "%q cannot be a name: it is not a Go identifier", text.Value).
			Notef("start with a letter, and go on with letters, digits and underscores")
	default:
		return text
	}
	return Text{}
}

var generatorName = refined(textOf(goLine), named(`(\[\s*\S[\s\S]*\]\s*)?`), func(r *reader, text Text, g *Generator) {
	text = text.TrimSpace()
	if i := strings.Index(text.Value, "["); i >= 0 {
		text, g.TypeParams = text.Slice(0, i), text.Slice(i, len(text.Value))
		if inner, ok := enclosed(g.TypeParams, token.LBRACK, token.RBRACK); !ok || inner.TrimSpace().Value == "" {
			r.errorf(g.TypeParams.Pos, "type parameters stand in one pair of brackets that ends the name").
				Notef("write them as in Go: Merge[T cmp.Ordered]")
		}
	}
	g.Name = r.identifier(text)
})

var params = refined(textsOf(goList), anyTexts, func(_ *reader, items []Text, into *[]Text) {
	for _, item := range items {
		if inner, ok := enclosed(item, token.LPAREN, token.RPAREN); ok {
			item = inner
		}
		if item = item.TrimSpace(); item.Value != "" {
			*into = append(*into, item)
		}
	}
})

// enclosed returns what is inside the brackets, if one pair encloses all of
// text but its comments.
func enclosed(text Text, opener, closer token.Token) (inner Text, ok bool) {
	file := token.NewFileSet().AddFile("", -1, len(text.Value))
	var s scanner.Scanner
	s.Init(file, []byte(text.Value), nil, 0)
	first, tok, _ := s.Scan()
	if tok != opener {
		return Text{}, false
	}
	last := first
	for depth := 1; depth > 0; {
		switch last, tok, _ = s.Scan(); tok {
		case opener:
			depth++
		case closer:
			depth--
		case token.EOF:
			return Text{}, false
		}
	}
	for _, tok, literal := s.Scan(); tok != token.EOF; _, tok, literal = s.Scan() {
		if literal != "\n" {
			return Text{}, false
		}
	}
	return text.Slice(file.Offset(first)+1, file.Offset(last)), true
}

var wordPattern = regexp.MustCompile(`\S+`)

// listed splits texts at commas and line ends, and leaves out Go's comments.
func listed(texts []Text) []Text {
	var items []Text
	for _, text := range texts {
		offset := 0
		for line := range strings.Lines(text.Value) {
			code, _, _ := strings.Cut(line, " //")
			start := offset
			for part := range strings.SplitSeq(code, ",") {
				item := text.Slice(start, start+len(part)).TrimSpace()
				if strings.HasPrefix(item.Value, "//") {
					break
				}
				if item.Value != "" {
					items = append(items, item)
				}
				start += len(part) + len(",")
			}
			offset += len(line)
		}
	}
	return items
}

var names = refined(textsOf(goList), oneOrList(listShape(nameTypes, identifierPattern, notANamePattern)), func(r *reader, items []Text, into *[]Text) {
	for _, item := range listed(items) {
		*into = append(*into, r.identifier(item))
	}
})

// pathPattern matches a word that does not start a comment.
const pathPattern = `(/|/?[^\s,/][^\s,]*)`

var importItem = listShape(textTypes, `((`+identifierPattern+`|\.)`+blankPattern+`+)?`+pathPattern, keywordPattern+blankPattern+`+`+pathPattern)

var imports = refined(textsOf(goList), oneOrList(importItem), func(r *reader, items []Text, into *[]Import) {
	for _, item := range listed(items) {
		words := wordPattern.FindAllStringIndex(item.Value, 3)
		if len(words) > 2 {
			r.errorf(item.Pos, `an import is "path" or "alias path", not %q`, item.Value).Notef("put a comma between imports")
			continue
		}
		imported := Import{Path: unquoted(item.Slice(words[len(words)-1][0], len(item.Value)))}
		if len(words) == 2 {
			if imported.Alias = item.Slice(0, words[0][1]); imported.Alias.Value != "_" && imported.Alias.Value != "." {
				imported.Alias = r.identifier(imported.Alias)
			}
		}
		*into = append(*into, imported)
	}
})

// unquoted takes off the quotes that an import path has in Go.
func unquoted(path Text) Text {
	if inner, err := strconv.Unquote(path.Value); err == nil && len(inner) == len(path.Value)-len(`""`) {
		return path.Slice(1, len(path.Value)-1)
	}
	return path
}
