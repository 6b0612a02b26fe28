package carry

import (
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/schema"
)

// A saved is a variable at one site, or a state field.
type saved struct {
	schema.Var
	name        Name
	definitions []string
	// definedBy is the number of that list among the prefixes.
	definedBy int
}

func (s side) newSaved(v schema.Var, name Name, definitions []string) saved {
	if len(definitions) == 0 {
		return saved{Var: v, name: name}
	}
	return saved{v, name, definitions, s.prefixes[name][len(definitions)]}
}

func (s side) savedAt(site int) (list []saved) {
	for i, v := range s.LiveSets[s.Sites[site].LiveSet] {
		name := Name{s.funcName(site), v.Name}
		definitions := s.variables[name].Definitions
		if defined := s.Points[site].Defined; i < len(defined) {
			definitions = definitions[:min(defined[i], len(definitions))]
		}
		list = append(list, s.newSaved(v, name, definitions))
	}
	return list
}

func (s side) savedState() (list []saved) {
	for _, v := range s.State {
		name := Name{Var: v.Name}
		list = append(list, s.newSaved(v, name, s.variables[name].Definitions))
	}
	return list
}

// valueType returns the type of the variable itself, rather than of its cell.
func (s side) valueType(v schema.Var) int {
	if v.Boxed {
		return s.Types[v.Type].Elem
	}
	return v.Type
}

// hidden reports whether the compiler made the variable, so that no body can set it.
func (v saved) hidden() bool { return strings.HasPrefix(v.Name, ".") }

func (p *planner) assigned(name Name) bool {
	return slices.ContainsFunc(p.Assigned, func(other Name) bool { return other.Func == name.Func && BaseName(other.Var) == BaseName(name.Var) })
}

func (p *planner) kept(name string) bool { return slices.Contains(p.Keep, name) }

// vouched reports whether the spec says that a variable's value will be right.
func (p *planner) vouched(name Name) bool { return p.assigned(name) || p.kept(BaseName(name.Var)) }

// setting returns a problem whose answer is to set the variable.
func (p *planner) setting(rule string, site int, v saved, value string) Problem {
	problem := Problem{Rule: rule, Site: site, Statement: BaseName(v.Name) + " = " + value}
	if site >= 0 && p.to.Sites[site].Func != 0 {
		problem.In = v.name.Func
	}
	return problem
}

// unclear is the source of a variable that could be any of several.
const unclear = -2

// match pairs each of after with one of before that has its name: first those
// that are defined alike, and then, if loose allows it, the rest in order. The
// order tells nothing where one of several namesakes has come or gone.
func match(before, after []saved, loose func(saved) bool) []int {
	type likeness struct {
		name      string
		definedBy int
	}
	sources, taken := slices.Repeat([]int{-1}, len(after)), map[int]bool{}
	for _, exact := range []bool{true, false} {
		like := func(v saved) likeness {
			if exact {
				return likeness{BaseName(v.Name), v.definedBy}
			}
			return likeness{name: BaseName(v.Name)}
		}
		olds, nows := map[likeness][]int{}, map[likeness][]int{}
		for k, old := range before {
			if !taken[k] {
				olds[like(old)] = append(olds[like(old)], k)
			}
		}
		for i, v := range after {
			if sources[i] == -1 && (exact || loose(v)) {
				nows[like(v)] = append(nows[like(v)], i)
			}
		}
		for key, now := range nows {
			old := olds[key]
			for n, i := range now {
				switch {
				case len(old) > 0 && len(old) != len(now) && !after[i].hidden():
					sources[i] = unclear
				case len(old) != len(now) && !exact:
				case n < len(old):
					sources[i], taken[old[n]] = old[n], true
				}
			}
		}
	}
	return sources
}

// matchResults lets results that have lost or gained their names go by position.
func matchResults(before, after []saved, sources []int) {
	for i, v := range after {
		if sources[i] == -1 && len(before) == len(after) && v.hidden() != before[i].hidden() && !slices.Contains(sources, i) {
			sources[i], before[i].definedBy = i, v.definedBy
		}
	}
}

func (p *planner) variables(old, site int, answered bool) []int {
	before, after := p.from.savedAt(old), p.to.savedAt(site)
	was, is := p.from.Sites[old].Name, p.to.Sites[site].Name
	sameDefers := len(p.from.Points[old].Defers) == len(p.to.Points[site].Defers)
	sources := match(before, after, func(v saved) bool { return !v.hidden() || answered && (sameDefers || !v.ofDefer()) })
	if p.from.Sites[old].Kind == "finished" && p.to.Sites[site].Kind == "finished" {
		matchResults(before, after, sources)
	}
	giveUp := Problem{Rule: VariableNew, Site: site, Point: [2]string{was, Refuse}}
	matchOperands(before, after, sources)
	if why := p.lostDefer(old, site, before, after, sources); why != "" {
		giveUp.Rule = DefersChanged
		p.report(giveUp, "snapshots at %s have defers or hooks pending: %s", was, why)
		return sources
	}
	for i, v := range after {
		switch {
		case sources[i] == unclear:
			if sources[i] = -1; !p.assigned(v.name) {
				p.report(p.setting(VariableNew, site, v, "old..."), "several variables are named %s, and it is unclear which of those at %s is needed at %s", BaseName(v.Name), was, is)
			}
		case sources[i] >= 0:
			if !p.carried(before[sources[i]], v, site, giveUp) {
				sources[i] = -1
			}
		case v.ofDefer() || p.vouched(v.name):
		case !v.hidden():
			p.report(p.setting(VariableNew, site, v, "..."), "%s is needed at %s, but was not saved at %s", BaseName(v.Name), is, was)
		case len(v.definitions) == 0:
			p.report(giveUp, "the %s at %s was not saved at %s", strings.TrimPrefix(v.Name, "."), is, was)
		default:
			if !answered && slices.ContainsFunc(before, func(old saved) bool { return BaseName(old.Name) == BaseName(v.Name) }) {
				giveUp.Point[1] = is
			}
			p.report(giveUp, "at %s, `%s` is part way through, and was not at %s", is, v.definitions[0], was)
		}
	}
	return sources
}

// carried checks a variable that both versions save, and reports whether the
// old value fits the new type.
func (p *planner) carried(old, v saved, site int, giveUp Problem) bool {
	name := BaseName(v.Name)
	verdict := p.compare(p.from.valueType(old.Var), p.to.valueType(v.Var))
	switch {
	case p.assigned(v.name):
	case !verdict.fits && v.hidden():
		giveUp.Rule = TypeChanged
		p.report(giveUp, "the %s at %s has changed: %s", name[1:], giveUp.Point[0], verdict.why)
	case !verdict.fits:
		p.report(p.setting(TypeChanged, site, v, "... old."+name), "%s has changed: %s", name, verdict.why)
	case p.kept(name):
	case verdict.rule != "":
		p.report(Problem{Rule: verdict.rule, Site: site, Keep: verdict.keep}, "%s has changed: %s", strings.TrimPrefix(name, "."), verdict.why)
	case !v.hidden() && old.definedBy != v.definedBy:
		p.report(Problem{Rule: DefinitionsChanged, Site: site, Keep: name},
			"%s was set by %s, and is now set by %s", name, listed(only(old.definitions, v.definitions)), listed(only(v.definitions, old.definitions)))
	}
	return verdict.fits
}

// only returns the statements of list that other lacks, or all if it lacks none.
func only(list, other []string) []string {
	if rest := slices.DeleteFunc(slices.Clone(list), func(s string) bool { return slices.Contains(other, s) }); len(rest) > 0 {
		return rest
	}
	return list
}

func (p *planner) state() {
	before, after := p.from.savedState(), p.to.savedState()
	p.step.State = match(before, after, func(saved) bool { return true })
	var dropped []string
	for k, old := range before {
		if !slices.Contains(p.step.State, k) && !old.hidden() {
			dropped = append(dropped, old.Name)
		}
	}
	for i, v := range after {
		field := p.to.variables[v.name]
		switch source := p.step.State[i]; {
		case source >= 0:
			if !p.carried(before[source], v, -1, Problem{Site: -1}) {
				p.step.State[i] = -1
			}
		case v.hidden():
		case len(dropped) > 0 && !p.vouched(v.name):
			p.report(p.setting(FieldRenamed, -1, v, "old."+dropped[0]), "the state field %s is new and %s is gone, which may be a rename", v.Name, dropped[0])
		case p.wasLocal(v.Name) && !p.vouched(v.name):
			p.report(p.setting(FieldRenamed, -1, v, "old."+v.Name), "the state field %s is new, and was a variable", v.Name)
		case field.FromParams && !p.assigned(v.name):
			p.report(p.setting(VariableNew, -1, v, "..."), "the new state field %s starts as `%s`, which a snapshot cannot give", v.Name, field.Initial)
		case field.Initial != "" && !field.FromParams:
			p.step.Initialise = append(p.step.Initialise, v.Name+" = "+field.Initial)
		}
	}
}

// wasLocal reports whether a function saved a variable of this name, and no longer does.
func (p *planner) wasLocal(name string) bool {
	return slices.ContainsFunc(p.from.Variables, func(v Variable) bool {
		_, stays := p.to.variables[Name{v.Func, v.Name}]
		return v.Func != "" && v.Name == name && !stays
	})
}
