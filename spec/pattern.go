package spec

import (
	"go/token"
	"strings"
)

// These patterns tell editors what identifier and listed check. They mean the
// same to Go's regexp and to JavaScript's.
const (
	identifierPattern = `[\p{L}_][\p{L}\p{Nd}_]*`
	blankPattern      = `[^\S\n]`
	commentPattern    = `//[^\n]*(\n|$)`
	itemEndPattern    = blankPattern + `*(,|\n|$| ` + commentPattern + `)`
)

var keywordPattern = func() string {
	var keywords []string
	for tok := token.BREAK; tok.IsKeyword(); tok++ {
		keywords = append(keywords, tok.String())
	}
	return "(" + strings.Join(keywords, "|") + ")"
}()

var notANamePattern = `(_|` + keywordPattern + `)`

// What is unquoted is text to Parse, but editors take 12 for a number, and true,
// which is a Go identifier, for a boolean.
var (
	textTypes = types{"string", "number", "boolean"}
	nameTypes = types{"string", "boolean"}
)

func excluding(pattern string) *schema { return &schema{Type: types{"string"}, Pattern: pattern} }

// named matches an identifier, and then rest.
func named(rest string) schema {
	return schema{
		Type:    nameTypes,
		Pattern: `^\s*` + identifierPattern + `\s*` + rest + `$`,
		Not:     excluding(`^\s*` + notANamePattern + `\s*(\[|$)`),
	}
}

// listShape matches text in which each item that listed finds matches item, and
// none matches banned, unless that is empty.
func listShape(of types, item, banned string) schema {
	items := `^([\s,]|` + commentPattern + `|(` + item + `)` + itemEndPattern + `)*`
	s := schema{Type: of, Pattern: items + `$`}
	if banned != "" {
		s.Not = excluding(items + `(` + banned + `)` + itemEndPattern)
	}
	return s
}
