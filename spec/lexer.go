package spec

import (
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/duffgen/duffgen/spec/diag"
)

// A Lexer is what a generator has in place of a body when it is under lexers.
type Lexer struct {
	Define []Definition
	Rules  []*Rule
	// MaxToken is zero unless the spec sets it.
	MaxToken int
}

// A Definition names a pattern, which others use as {name}.
type Definition struct{ Name, Pattern Text }

// A Rule has one of Match, Literal and End.
type Rule struct {
	Match, Literal Text
	End            bool
	// EndPos is where the value of end is.
	EndPos diag.Pos
	// In lists its modes; none means the initial one.
	In   []Text
	Body Text
}

var ruleKeys = mapping[Rule]{
	noun:  "a rule",
	oneOf: []string{"match", "literal", "end"},
	keys: []key[Rule]{
		{name: "match", doc: "A pattern in the syntax of Go's regexp, in which {name} stands for an entry of define.",
			excludes: []string{"literal", "end"},
			value:    field(pattern, func(r *Rule) *Text { return &r.Match })},
		{name: "literal", doc: "Plain text to match.",
			excludes: []string{"end"},
			value:    field(pattern, func(r *Rule) *Text { return &r.Literal })},
		{name: "end", doc: "true makes this the rule for the end of the input.",
			value: endKey},
		{name: "in", doc: "The modes in which the rule applies. By default, initial.",
			value: field(names, func(r *Rule) *[]Text { return &r.In })},
		{name: "body", doc: "Go statements, which see text and offset and may call begin(mode). Without them the token is skipped.",
			value: field(textOf(goLines), func(r *Rule) *Text { return &r.Body })},
	},
}

var endKey = value[Rule]{schema: boolean.schema, read: func(r *reader, what string, n *yaml.Node, into *Rule) {
	boolean.read(r, what, n, &into.End)
	into.EndPos = r.nodePos(n)
}}

// pattern insists on quotes or a block where YAML would change the text.
var pattern = value[Text]{form: prose, schema: anyText, read: func(r *reader, what string, n *yaml.Node, into *Text) {
	if n.Kind != yaml.ScalarNode {
		r.reportShape(n, what, "text").Notef("put it in single quotes")
		return
	}
	textOf(prose).read(r, what, n, into)
}}

var definitions = value[[]Definition]{
	schema: mappingOf(&identifier.schema, pattern.schema),
	read: func(r *reader, what string, n *yaml.Node, into *[]Definition) {
		if n.Kind != yaml.MappingNode {
			r.reportShape(n, what, "a mapping").Notef("write it as {digit: '[0-9]'}")
			return
		}
		for _, e := range r.entries(n) {
			var d Definition
			identifier.read(r, "the name of a pattern", e.key, &d.Name)
			pattern.read(r, "the pattern "+e.key.Value, e.value, &d.Pattern)
			*into = append(*into, d)
		}
	},
}

func lexerOf(g *Generator) *Lexer {
	if g.Lexer == nil {
		g.Lexer = &Lexer{}
	}
	return g.Lexer
}

var lexerKeys = mapping[Generator]{
	noun: "a lexer",
	keys: append(slices.DeleteFunc(slices.Clone(generatorKeys.keys), func(k key[Generator]) bool {
		return slices.Contains([]string{"body", "func", "returns", "receives", "preempt", "callees"}, k.name)
	}),
		key[Generator]{name: "define", doc: "Named patterns.",
			value: field(definitions, func(g *Generator) *[]Definition { return &lexerOf(g).Define })},
		key[Generator]{name: "rules", required: true, doc: "The tokens. The longest match wins, and then the first rule.",
			value: field(listOf(ruleKeys), func(g *Generator) *[]*Rule { return &lexerOf(g).Rules })},
		key[Generator]{name: "maxToken", doc: "The most bytes that a token and its lookahead may take. By default, 16 MiB.",
			value: field(count, func(g *Generator) *int { return &lexerOf(g).MaxToken })},
	),
}

// generatorsOf adds to the file's generators, which its lexers are among.
func generatorsOf(keys mapping[Generator]) value[File] {
	list := listOf(keys)
	return refined(list, list.schema, func(_ *reader, read []*Generator, into *File) { into.Generators = append(into.Generators, read...) })
}
