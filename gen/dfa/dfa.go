// Package dfa turns a lexer's rules into a minimal automaton, and that into Go
// source with one point at which it waits for input. From there a lexer is a
// generator like any other.
//
// The automaton reads ASCII a byte at a time. Any other byte starts a rune,
// decoded as Go's regexp decodes it, so that the two agree on invalid UTF-8 and
// a class such as \pL costs no states.
package dfa

import (
	"cmp"
	"slices"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// The limits of a lexer.
const (
	// MaxStates bounds the automaton, before it is minimised.
	MaxStates = 20_000
	// MaxTransitions bounds its states times its classes of runes.
	MaxTransitions = 2_000_000
	// MaxPattern bounds a pattern, in bytes, once its definitions are expanded.
	MaxPattern = 1 << 20
	// DefaultMaxToken is maxToken unless the spec sets it.
	DefaultMaxToken = 16 << 20
)

// InitialMode is the mode in which a lexer starts.
const InitialMode = "initial"

const (
	dead   = 0  // the state from which nothing matches
	noRule = -1 // what a state accepts if it is not final
)

// An Automaton finds the longest match, and among those the first rule.
type Automaton struct {
	lexer    *spec.Lexer
	alphabet alphabet
	// next is indexed by state and class.
	next    [][]int
	accepts []int
	// Modes has InitialMode first.
	Modes []*Mode
}

// A Mode is a set of rules.
type Mode struct {
	Name  string
	Pos   diag.Pos
	rules []int
	// end is the rule for the end of the input, or noRule.
	end   int
	entry int
}

// Build returns the automaton of g, which is a lexer, or nil after adding to findings.
func Build(g *spec.Generator, findings *diag.List) *Automaton {
	before := len(*findings)
	a := &Automaton{lexer: g.Lexer}
	a.findModes(g, findings)
	machine := compileRules(g.Lexer, findings)
	if len(*findings) > before {
		return nil
	}
	a.alphabet = newAlphabet(machine)
	shadows, ok := a.determinise(machine)
	if !ok {
		findings.Addf(g.Name.Pos, "the automaton of %s is too large: it may have %d states and %d transitions", g.Name.Value, MaxStates, MaxTransitions).
			Notef("a counted repeat after an overlapping one, as in .*a.{20}, doubles the states with each step; match more loosely, and check in the body")
		return nil
	}
	a.checkReachable(shadows, findings)
	if len(*findings) > before {
		return nil
	}
	a.minimise()
	return a
}

func position(rule *spec.Rule) diag.Pos {
	return cmp.Or(rule.Match.Pos, rule.Literal.Pos, rule.EndPos)
}

func (a *Automaton) findModes(g *spec.Generator, findings *diag.List) {
	a.Modes = []*Mode{{Name: InitialMode, Pos: g.Name.Pos, end: noRule}}
	for i, rule := range g.Lexer.Rules {
		at, in := cmp.Or(position(rule), g.Name.Pos), rule.In
		if !rule.End && !rule.Match.IsSet() && !rule.Literal.IsSet() {
			findings.Addf(at, "this rule has nothing to match")
		}
		if len(in) == 0 {
			in = []spec.Text{{Value: InitialMode}}
		}
		for _, name := range in {
			found := slices.IndexFunc(a.Modes, func(m *Mode) bool { return m.Name == name.Value })
			if found < 0 {
				found, a.Modes = len(a.Modes), append(a.Modes, &Mode{Name: name.Value, Pos: name.Pos, end: noRule})
			}
			switch mode := a.Modes[found]; {
			case !rule.End:
				mode.rules = append(mode.rules, i)
			case mode.end == noRule || mode.end == i:
				mode.end = i
			default:
				findings.Addf(at, "this rule can never match: mode %s already has one for the end of the input", mode.Name)
			}
		}
	}
	if initial := a.Modes[0]; len(initial.rules) == 0 {
		findings.Addf(g.Name.Pos, "%s has no rule in mode %s, where it starts", g.Name.Value, InitialMode)
	}
}

func (a *Automaton) checkReachable(shadows map[int]int, findings *diag.List) {
	wins := map[int]bool{}
	for _, rule := range a.accepts {
		wins[rule] = true
	}
	for i, rule := range a.lexer.Rules {
		if rule.End || wins[i] {
			continue
		}
		finding := findings.Addf(position(rule), "this rule can never match")
		if winner, shadowed := shadows[i]; shadowed {
			finding.Notef("earlier rules match all that it does, among them the one on line %d; put the more particular rule first",
				position(a.lexer.Rules[winner]).Line)
		}
	}
}
