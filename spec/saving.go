package spec

import (
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"
)

const (
	registerDoc = "Types that an interface or a type argument may hold, and package-level errors and funcs that keep their identity."
	copyDoc     = "Types that may be saved although a restore gives a copy of what env or a package variable holds."
	codecsDoc   = "Types that are saved as a value of another type."
)

var codecKeys = mapping[Codec]{
	noun: "a codec",
	keys: []key[Codec]{
		{name: "type", required: true, doc: "The Go type to save.",
			value: field(textOf(goLine), func(c *Codec) *Text { return &c.Type })},
		{name: "as", required: true, doc: "The Go type that is saved in its place.",
			value: field(textOf(goLine), func(c *Codec) *Text { return &c.As })},
		{name: "save", required: true, doc: "A Go expression that gives what is saved for the value v.",
			value: field(expression, func(c *Codec) *Text { return &c.Save })},
		{name: "load", required: true, doc: "A Go expression that gives the value, and perhaps an error, for the saved v. It sees env.",
			value: field(expression, func(c *Codec) *Text { return &c.Load })},
	},
}

// usesGo matches what shows that the quotes around an expression are YAML's.
var usesGo = regexp.MustCompile("\\bv\\b|[\"`(]")

// expression refuses a value that may be meant as a Go literal, quotes and all.
var expression = value[Text]{form: goLine, schema: textOf(goLine).schema, read: func(r *reader, what string, n *yaml.Node, into *Text) {
	textOf(goLine).read(r, what, n, into)
	quoted := n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
	if quoted && !usesGo.MatchString(into.Value) {
		r.errorf(r.nodePos(n), "YAML takes the quotes off this value, so Go would not see a literal").
			Notef("for a Go string write '%q'; otherwise leave the quotes out", into.Value)
	}
}}

const dotPattern = blankPattern + `*\.` + blankPattern + `*`

var fieldName = listShape(nameTypes, identifierPattern+`(`+dotPattern+identifierPattern+`)?`,
	notANamePattern+`(`+dotPattern+identifierPattern+`)?|`+identifierPattern+dotPattern+notANamePattern)

// fieldNames are names, each perhaps with its type before it.
var fieldNames = refined(textsOf(goList), oneOrList(fieldName), func(r *reader, items []Text, into *[]Text) {
	for _, item := range listed(items) {
		dot := strings.IndexByte(item.Value, '.')
		if dot >= 0 {
			r.identifier(item.Slice(0, dot))
		}
		r.identifier(item.Slice(dot+1, len(item.Value)))
		*into = append(*into, item)
	}
})
