package carry

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/schema"
)

type planner struct {
	Answers
	from, to side
	step     *Step
	problems []Problem
	reported map[string]bool
	// funcs maps the old functions that a carried snapshot can be in.
	funcs    map[int]int
	work     []int
	verdicts map[[2]int]*verdict
}

// A side is a Version, indexed.
type side struct {
	*schema.Schema
	*Shape
	sitesOf     map[int][]int
	sitesOfCall map[sourceCall][]int
	variables   map[Name]Variable
	// prefixes has a number for the first n definitions of each variable. Equal
	// lists have equal numbers, so that a long one is not compared at every site.
	prefixes map[Name][]int
}

// A prefix is a list of definitions: the number of all but its last, and that one.
type prefix struct {
	before int
	last   string
}

func newSide(v Version, numbers map[prefix]int) side {
	s := side{
		Schema: v.Schema, Shape: v.Shape, sitesOf: map[int][]int{}, sitesOfCall: map[sourceCall][]int{},
		variables: map[Name]Variable{}, prefixes: map[Name][]int{},
	}
	for id, site := range s.Sites {
		s.sitesOf[site.Func] = append(s.sitesOf[site.Func], id)
		if len(site.Callees) > 0 && s.Points[id].Arguments != "" {
			s.sitesOfCall[s.callAt(id)] = append(s.sitesOfCall[s.callAt(id)], id)
		}
	}
	for _, variable := range s.Variables {
		name, prefixes := Name{variable.Func, variable.Name}, []int{0}
		for i, definition := range variable.Definitions {
			list := prefix{prefixes[i], definition}
			if numbers[list] == 0 {
				numbers[list] = len(numbers) + 1
			}
			prefixes = append(prefixes, numbers[list])
		}
		s.variables[name], s.prefixes[name] = variable, prefixes
	}
	return s
}

func (s side) funcName(site int) string { return s.Schema.Funcs[s.Sites[site].Func].Name }

// ordinal ends the Statement of all but the first point in a statement.
var ordinal = regexp.MustCompile(` #\d+$`)

// Plan returns the step from one version to the next, or why there is none.
func Plan(from, to Version, answers Answers) (*Step, []Problem) {
	numbers := map[prefix]int{}
	p := &planner{
		Answers: answers, from: newSide(from, numbers), to: newSide(to, numbers), step: &Step{Sites: make([]SiteStep, len(from.Schema.Sites))},
		reported: map[string]bool{}, funcs: map[int]int{0: 0}, work: []int{0}, verdicts: map[[2]int]*verdict{},
	}
	for i := range p.step.Sites {
		p.step.Sites[i].To = -1
	}
	p.state()
	for i := 0; i < len(p.work); i++ {
		p.function(p.work[i])
	}
	p.delegates()
	p.funcValues()
	p.dynamicTypes()
	p.nested()
	p.enumerations()
	if len(p.problems) > 0 {
		return nil, p.problems
	}
	return p.step, nil
}

func (p *planner) report(problem Problem, format string, args ...any) {
	problem.Message = fmt.Sprintf(format, args...)
	// One answer serves every point that a variable is saved at.
	key := problem.Rule + problem.Keep + problem.In + problem.Statement + problem.Point[0]
	if !p.reported[key] {
		p.reported[key], p.problems = true, append(p.problems, problem)
	}
}

// function finds where each site of an old function is in its new one.
func (p *planner) function(old int) {
	before, after := p.from.sitesOf[old], p.to.sitesOf[p.funcs[old]]
	same := p.from.Shape.Funcs[old] == p.to.Shape.Funcs[p.funcs[old]] && len(before) == len(after)
	byName, byStatement, oldStatements := map[string]int{}, map[string][]int{}, map[string]int{}
	for _, id := range after {
		statement := p.to.Points[id].Statement
		byName[p.to.Sites[id].Name], byStatement[statement] = id, append(byStatement[statement], id)
	}
	// The pauses of a statement go by their order, so it must have as many as before.
	pauses := map[string]int{}
	for _, id := range before {
		if oldStatements[p.from.Points[id].Statement]++; p.from.Sites[id].Kind == "pause" {
			pauses[p.from.callAt(id).statement]++
		}
	}
	for _, id := range after {
		if p.to.Sites[id].Kind == "pause" {
			pauses[p.to.callAt(id).statement]--
		}
	}
	arrived := map[int]bool{}
	for i, id := range before {
		name, point := p.from.Sites[id].Name, p.from.Points[id]
		answer, answered := p.Points[name]
		target, found := byName[name]
		switch twins := byStatement[point.Statement]; {
		case answer == Refuse:
			continue
		case answered:
			target, found = byName[answer]
		case same:
			target, found = after[i], true
		case id <= 1 || point.Labelled && found && p.to.Points[target].Labelled:
		case p.from.Sites[id].Kind == "pause" && pauses[p.from.callAt(id).statement] != 0:
			found = false
		case len(twins) == 1 && oldStatements[point.Statement] == 1:
			target, found = twins[0], true
		default:
			found = false
		}
		if !found {
			p.report(Problem{Rule: PointGone, Site: -1, Point: [2]string{name, Refuse}},
				"the point %s (%s) has neither its label nor its own statement in the new version", name, point.Statement)
			continue
		}
		if !answered {
			branch := p.branch(id, target)
			if target = branch.to; branch.guessed {
				p.report(Problem{Rule: CallChanged, Site: target, Point: [2]string{name, p.to.Sites[target].Name}},
					"several of the closures that `%s` may call have changed, so it is unclear which one %s waits for", point.Arguments, name)
			}
		}
		arrived[target] = true
		p.site(id, target, answered)
	}
	p.tails(old, arrived)
}

func (p *planner) site(old, id int, answered bool) {
	was, is := p.from.Sites[old], p.to.Sites[id]
	before, after := p.from.Points[old], p.to.Points[id]
	moved := Problem{Site: id, Point: [2]string{was.Name, is.Name}}
	switch {
	case was.Kind != is.Kind && (!answered || was.Kind == "call" || is.Kind == "call"):
		if moved.Rule = PointKind; was.Kind == "call" || is.Kind == "call" {
			moved.Point[1] = Refuse
		}
		p.report(moved, "the point %s was a %s, and is now a %s", was.Name, was.Kind, is.Kind)
	case !answered && !slices.Equal(before.Loops, after.Loops):
		moved.Rule = LoopsChanged
		p.report(moved, "the loops around %s were %s, and are now %s", was.Name, listed(before.Loops), listed(after.Loops))
	case !answered && !slices.Equal(before.Defers, after.Defers):
		moved.Rule = DefersChanged
		p.report(moved, "the defers before %s were %s, and are now %s", was.Name, listed(before.Defers), listed(after.Defers))
	default:
		p.step.Sites[old] = SiteStep{To: id, Vars: p.variables(old, id, answered)}
		if was.Kind == "call" {
			p.call(old, id, answered)
		}
	}
}

func listed(statements []string) string {
	if len(statements) == 0 {
		return "none"
	}
	return "`" + strings.Join(statements, "`, `") + "`"
}

// BaseName returns a name without the #2 that tells it from others like it.
func BaseName(name string) string {
	name, _, _ = strings.Cut(name, "#")
	return name
}
