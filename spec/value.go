package spec

import (
	"math"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/duffgen/duffgen/spec/diag"
)

// A form says how the characters of a value are to be taken.
type form int

const (
	structure   form = iota // YAML's own: a mapping, a list of them, a number
	prose                   // text for people
	goLine                  // Go in which a line end is only white space
	goLines                 // Go in which a line end parts statements
	goList                  // one goLine or a list of them
	goLinesList             // one goLines or a list of them
)

func (f form) isList() bool  { return f == goList || f == goLinesList }
func (f form) isLines() bool { return f == goLines || f == goLinesList }

// A value describes what stands after a key, and reads it into a T.
type value[T any] struct {
	form   form
	below  map[string]form // of the keys inside it
	schema schema
	// read is given what, a name for n in messages.
	read func(r *reader, what string, n *yaml.Node, into *T)
}

// field returns v as the value of one field of a T.
func field[T, F any](v value[F], of func(*T) *F) value[T] {
	return value[T]{v.form, v.below, v.schema, func(r *reader, what string, n *yaml.Node, into *T) {
		v.read(r, what, n, of(into))
	}}
}

// refined returns a value that is read as v, and then by finish.
func refined[T, F any](v value[F], shape schema, finish func(r *reader, read F, into *T)) value[T] {
	return value[T]{v.form, v.below, shape, func(r *reader, what string, n *yaml.Node, into *T) {
		var read F
		before := len(r.findings)
		if v.read(r, what, n, &read); len(r.findings) == before {
			finish(r, read, into)
		}
	}}
}

func (r *reader) reportShape(n *yaml.Node, what, want string) *diag.Diagnostic {
	found := "text"
	switch {
	case n.Kind == yaml.MappingNode:
		found = "a mapping"
	case n.Kind == yaml.SequenceNode:
		found = "a list"
	case isNull(n):
		found = "empty"
	}
	return r.errorf(r.nodePos(n), "%s must be %s, but this is %s", what, want, found)
}

var (
	anyText  = schema{Type: textTypes}
	anyTexts = oneOrList(anyText)
)

func textOf(f form) value[Text] {
	return value[Text]{form: f, schema: anyText, read: func(r *reader, what string, n *yaml.Node, into *Text) {
		switch {
		case n.Kind == yaml.MappingNode:
			r.reportShape(n, what, "text").
				Notef(`Go puts no colon between a name and its type; if the ": " or the braces are meant, %s`, quoteAdvice)
		case n.Kind == yaml.SequenceNode:
			r.reportShape(n, what, "text").Notef("write it as in Go; if the brackets are Go's, %s", quoteAdvice)
		case isNull(n):
			r.reportShape(n, what, "text")
		default:
			*into = r.text(n, f)
		}
	}}
}

// itemsOf returns the items of a list, and anything else as a list of one.
func itemsOf(n *yaml.Node) []*yaml.Node {
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	items := make([]*yaml.Node, len(n.Content))
	for i, item := range n.Content {
		items[i] = resolve(item)
	}
	return items
}

// textsOf takes one text or a list of them.
func textsOf(f form) value[[]Text] {
	item := textOf(f)
	return value[[]Text]{form: f, schema: anyTexts, read: func(r *reader, what string, n *yaml.Node, into *[]Text) {
		for _, n := range itemsOf(n) {
			var text Text
			if item.read(r, "an item of "+what, n, &text); r.gaveUp() {
				return
			}
			*into = append(*into, text)
		}
	}}
}

func listOf[T any](m mapping[T]) value[[]*T] {
	item := m.schema()
	shape := schema{Type: types{"array"}, Items: &item}
	return value[[]*T]{below: m.forms(), schema: shape, read: func(r *reader, what string, n *yaml.Node, into *[]*T) {
		if n.Kind != yaml.SequenceNode {
			r.reportShape(n, what, "a list").Notef(`start each item with a dash, as in "- %s: ..."`, m.keys[0].name)
			return
		}
		for _, n := range itemsOf(n) {
			item := new(T)
			if m.read(r, n, item); r.gaveUp() {
				return
			}
			*into = append(*into, item)
		}
	}}
}

var boolean = value[bool]{schema: schema{Type: types{"boolean"}}, read: func(r *reader, what string, n *yaml.Node, into *bool) {
	set, err := strconv.ParseBool(n.Value)
	if n.ShortTag() != "!!bool" || err != nil {
		r.errorf(r.nodePos(n), "%s must be true or false, with no quotes", what)
	}
	*into = set
}}

// negated sets its field for false.
var negated = refined(boolean, boolean.schema, func(_ *reader, set bool, into *bool) { *into = !set })

const maxCount = math.MaxInt32

var count = value[int]{schema: schema{Type: types{"integer"}, Minimum: 1, Maximum: maxCount}, read: func(r *reader, what string, n *yaml.Node, into *int) {
	// The library reads 010 as eight, and editors as ten.
	if n.ShortTag() != "!!int" || n.Decode(into) != nil || *into < 1 || *into > maxCount || n.Value[0] == '0' {
		r.errorf(r.nodePos(n), "%s must be a whole number from 1 to %d, with no quotes or leading zero", what, maxCount)
	}
}}
