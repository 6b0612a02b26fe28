package difftest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/templates"
)

func (s *scratch) noteGraphs(u *unit, descriptions []gen.Description) {
	for _, d := range descriptions {
		if !strings.HasSuffix(filepath.ToSlash(filepath.Dir(d.SpecPath)), "/"+u.machineDir()) {
			continue
		}
		for _, c := range u.cases {
			if at := slices.IndexFunc(d.Generators, func(g *templates.Generator) bool { return g.Name == c.Generator }); at >= 0 {
				s.outcomes[c].graph = d.Generators[at]
			}
		}
	}
}

// checkGraph returns a move of the machine that its graph does not have.
func (c *testCase) checkGraph(o *outcome) error {
	if o.graph == nil {
		return fmt.Errorf("%s has no graph", c.Generator)
	}
	next := map[*templates.Point][]*templates.Point{}
	for _, t := range o.graph.Transitions {
		next[t.From] = append(next[t.From], t.To)
	}
	named := pointsByName(o.graph)
	recovers := strings.Contains(c.source.Text, "recover")
	for _, move := range o.Moves {
		// The graph leaves out the ways in which an unwinding ends a generator.
		if move.To == "(failed)" || move.To == "(running)" || move.To == "(finished)" && (move.Thrown || recovers) {
			continue
		}
		var reached []*templates.Point
		for work := named(move.From); len(work) > 0; work = work[1:] {
			for _, to := range next[work[0]] {
				if slices.Contains(reached, to) {
					continue
				}
				if reached = append(reached, to); to.Kind == "join" {
					work = append(work, to)
				}
			}
		}
		if !slices.ContainsFunc(named(move.To), func(p *templates.Point) bool { return slices.Contains(reached, p) }) {
			return fmt.Errorf("the graph has no transition for %+v", move)
		}
	}
	return nil
}

// pointsByName finds the points that a result of Point can stand for. Their
// names leave out the recursive calls.
func pointsByName(g *templates.Generator) func(name string) []*templates.Point {
	var calls []string
	for _, r := range g.Recursions {
		calls = append(calls, regexp.QuoteMeta(r.Name+"/"))
	}
	skipped := "(?:" + strings.Join(calls, "|") + ")*"
	patterns := make([]*regexp.Regexp, len(g.Points))
	for i, p := range g.Points {
		patterns[i] = regexp.MustCompile("^" + skipped + strings.ReplaceAll(regexp.QuoteMeta(p.Name+"/"), "/", "/"+skipped) + "$")
	}
	return func(name string) (points []*templates.Point) {
		for i, p := range g.Points {
			if patterns[i].MatchString(name + "/") {
				points = append(points, p)
			}
		}
		return points
	}
}
