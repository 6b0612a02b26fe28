package difftest

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// A bodySpec is a spec as the oracle reads it: apart from package spec, so that
// a misreading there shows as a difference.
type bodySpec struct {
	Imports      []string
	Declarations string
	Fragments    []*function
	Generators   []*bodyGenerator
}

type function struct {
	Name, Returns, Body string
	Params              goText
}

type bodyGenerator struct {
	function         `yaml:",inline"`
	Env              []string
	State            goText
	Yields, Receives string
	Fragments        []*function
	Snapshot         *bool

	comment string
}

// goText is one string or a list of them.
type goText []string

func (t *goText) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*t = goText{node.Value}
		return nil
	}
	return node.Decode((*[]string)(t))
}

func (g *bodyGenerator) UnmarshalYAML(node *yaml.Node) error {
	type plain bodyGenerator
	if err := node.Decode((*plain)(g)); err != nil {
		return err
	}
	g.comment = node.HeadComment + "\n" + node.Content[0].HeadComment
	return nil
}

func (s *Source) bodyCases() ([]*testCase, error) {
	spec := new(bodySpec)
	if err := yaml.Unmarshal([]byte(s.Text), spec); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	var cases []*testCase
	for _, g := range spec.Generators {
		if !strings.HasPrefix(g.Name, casePrefix) {
			continue
		}
		c := &testCase{source: s, spec: spec, Generator: g.Ident(), Receives: g.Receives != "", InProcess: g.Snapshot != nil && !*g.Snapshot}
		if err := c.applyDirectives(g.comment); err != nil {
			return nil, err
		}
		params, err := fieldsOf(g.ParamList())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.ID(), err)
		}
		for i, param := range params {
			if slices.Contains(g.Env, param.Name) {
				c.Env = append(c.Env, i)
			}
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// specWithout returns a spec's text less the cases that drop names.
func specWithout(text string, drop func(generator string) bool) ([]byte, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		return nil, err
	}
	top := doc.Content[0].Content
	list := top[slices.IndexFunc(top, func(n *yaml.Node) bool { return n.Value == "generators" })+1]
	count := len(list.Content)
	list.Content = slices.DeleteFunc(list.Content, func(n *yaml.Node) bool {
		var g bodyGenerator
		return n.Decode(&g) == nil && drop(g.Ident())
	})
	if len(list.Content) == count {
		return []byte(text), nil
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(&doc)
	return out.Bytes(), err
}

// A field is one name of a parameter or result list.
type field struct{ Name, Type string }

func fieldsOf(list string) ([]field, error) {
	expr, err := parser.ParseExpr("func" + list)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", list, err)
	}
	signature, ok := expr.(*ast.FuncType)
	if !ok {
		return nil, fmt.Errorf("%s is not a list of parameters", list)
	}
	var fields []field
	for _, f := range signature.Params.List {
		if len(f.Names) == 0 {
			fields = append(fields, field{Type: types.ExprString(f.Type)})
		}
		for _, name := range f.Names {
			fields = append(fields, field{name.Name, types.ExprString(f.Type)})
		}
	}
	return fields, nil
}

func parenthesised(list string) string {
	if list = strings.TrimSpace(list); strings.HasPrefix(list, "(") {
		return list
	}
	return "(" + list + ")"
}

// ParamList returns the params as Go writes them.
func (f *function) ParamList() string { return parenthesised(strings.Join(f.Params, ", ")) }

// Signature returns the function's type.
func (f *function) Signature() string { return "func" + f.ParamList() + " " + parenthesised(f.Returns) }

// Ident returns the name without type parameters.
func (g *bodyGenerator) Ident() string {
	ident, _, _ := strings.Cut(g.Name, "[")
	return ident
}

var word = regexp.MustCompile(`[\pL_][\pL\pN_]*`)

// reachedFragments leaves out those that may be written for another generator's state.
func (s *bodySpec) reachedFragments(g *bodyGenerator) []*function {
	visible := slices.Concat(g.Fragments, s.Fragments)
	reached := []*function{&g.function}
	for i := 0; i < len(reached); i++ {
		for _, name := range word.FindAllString(reached[i].Body, -1) {
			at := slices.IndexFunc(visible, func(f *function) bool { return f.Name == name })
			if at >= 0 && !slices.Contains(reached, visible[at]) {
				reached = append(reached, visible[at])
			}
		}
	}
	return reached[1:]
}
