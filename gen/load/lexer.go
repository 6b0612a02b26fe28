package load

import (
	"go/types"
	"maps"
	"regexp"
	"slices"

	"github.com/duffgen/duffgen/gen/dfa"
	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// lexer returns the function that a lexer's rules stand for.
func (c cutter) lexer(g *spec.Generator, fragments []*function) *function {
	name := piece{text: g.Name, code: g.Name.Value}
	var bodies []*function
	for _, rule := range g.Lexer.Rules {
		bodies = append(bodies, c.function(name, nil, nil, spec.Text{}, rule.Body))
	}
	automaton := dfa.Build(g, c.findings)
	if empty := c.function(name, g.Params, g.State, spec.Text{}, spec.Text{}); automaton == nil || !c.checkLexerNames(g, automaton, empty.given, fragments) {
		return empty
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

// lexerNeeds reports whether the code of a lexer, or its bodies, need a name.
func lexerNeeds(name string) bool {
	return slices.Contains(dfa.Needed, name) || slices.Contains([]string{"begin", "text", "offset", "yield"}, name)
}

// checkLexerNames refuses what would hide a name that a lexer needs, or one of its modes.
func (c cutter) checkLexerNames(g *spec.Generator, automaton *dfa.Automaton, given []string, fragments []*function) bool {
	before := len(*c.findings)
	declared := map[string]diag.Pos{}
	for _, fragment := range fragments {
		declared[fragment.name.code] = fragment.name.text.Pos
	}
	for _, name := range given {
		word := regexp.MustCompile(`(?:^|[^\pL\d_.])(` + name + `)(?:$|[^\pL\d_])`)
		for _, text := range slices.Backward(slices.Concat(g.Params, g.State)) {
			if found := word.FindStringSubmatchIndex(text.Value); found != nil {
				declared[name] = text.At(found[2])
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if lexerNeeds(name) || name == dfa.InitialMode {
			c.findings.Addf(declared[name], "the lexer %s needs the name %s", g.Name.Value, name).Notef("rename it")
		}
	}
	for _, mode := range automaton.Modes[1:] {
		if _, taken := declared[mode.Name]; taken || lexerNeeds(mode.Name) {
			c.findings.Addf(mode.Pos, "a mode cannot be called %s, which has another meaning in the bodies", mode.Name).
				Notef("rename it, to %sMode for example", mode.Name)
		}
	}
	return len(*c.findings) == before
}

// IsLexer reports whether t is a lexer of any package, or a pointer to one.
func IsLexer(t types.Type) bool {
	named, ok := IsGenerator(t)
	return ok && slices.ContainsFunc(slices.Collect(named.Origin().Methods()), func(m *types.Func) bool { return m.Name() == "FeedEnd" })
}
