package load

import (
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/dfa"
	"github.com/duffgen/duffgen/spec"
)

// lexer returns the function that a lexer's rules stand for.
func (c cutter) lexer(g *spec.Generator, fragments []*function) *function {
	name := piece{text: g.Name, code: g.Name.Value}
	var bodies []*function
	for _, rule := range g.Lexer.Rules {
		bodies = append(bodies, c.function(name, nil, nil, spec.Text{}, rule.Body))
	}
	automaton := dfa.Build(g, c.findings)
	if automaton == nil {
		return c.function(name, g.Params, g.State, spec.Text{}, spec.Text{})
	}
	code := automaton.Source(func(rule int, name string) bool { return slices.Contains(bodies[rule].free, name) })
	f := c.function(name, g.Params, append(slices.Clone(g.State), spec.Text{Value: code.State}), spec.Text{Value: "error"}, spec.Text{})
	f.prologue = code.Prologue
	for _, part := range code.Body {
		f.parts = append(f.parts, bodyPart{filler: part.Code})
		if part.Rule >= 0 {
			f.parts[len(f.parts)-1].body = bodies[part.Rule].body
		}
	}
	for _, body := range bodies {
		f.free = append(f.free, body.free...)
	}

	mentioned := slices.Clone(f.free)
	for _, fragment := range f.reached(fragments) {
		mentioned = append(mentioned, fragment.free...)
	}
	for _, mode := range automaton.Modes[1:] {
		if !slices.Contains(mentioned, mode.Name) {
			finding := c.findings.Addf(mode.Pos, "unknown mode %s: no rule calls begin(%[1]s)", mode.Name)
			suggest(finding, mode.Name, append(mentioned, dfa.InitialMode))
		}
	}
	return f
}

// IsLexer reports whether t is a lexer of any package, or a pointer to one.
func IsLexer(t types.Type) bool {
	named, ok := IsGenerator(t)
	return ok && slices.ContainsFunc(slices.Collect(named.Origin().Methods()), func(m *types.Func) bool { return m.Name() == "FeedEnd" })
}
