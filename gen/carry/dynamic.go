package carry

import (
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/schema"
)

// What an interface holds, and what a nested generator is given, go by name. A restore
// refuses a name that is gone, so the spec has to accept that with keep.

// dynamicTypes checks what an interface can hold, which no variable's type leads to.
func (p *planner) dynamicTypes() {
	if !p.from.Holds(schema.Interface, schema.Generator, schema.Param) {
		return
	}
	records := map[int]bool{}
	for _, value := range p.from.FuncValues {
		records[value.Record] = true
	}
	for old, was := range p.from.Types {
		now := slices.IndexFunc(p.to.Types, func(t schema.Type) bool { return t.Name == was.Name })
		name, dynamic := LocalName(was.Name), slices.Contains(p.from.Dynamic, old)
		if records[old] || !dynamic && (now < 0 || p.verdicts[[2]int{old, now}] != nil) {
			continue
		}
		verdict := verdict{why: "this version does not save that type"}
		if now >= 0 {
			verdict = p.compare(old, now)
		}
		if verdict.rule != "" {
			p.report(Problem{Rule: verdict.rule, Site: -1, Keep: verdict.keep}, "an interface may hold a %s, which has changed: %s", was.Name, verdict.why)
		} else if dynamic && !verdict.fits && !p.kept(name) && p.to.Holds(schema.Interface, schema.Param) {
			p.report(Problem{Rule: NameGone, Site: -1, Keep: name}, "snapshots in which an interface or a type argument is a %s would be refused: %s", was.Name, verdict.why)
		}
	}
}

// nested checks the generators that snapshots hold, which must be read even to be dropped.
func (p *planner) nested() {
	for _, was := range p.from.Types {
		generator, _, _ := strings.Cut(was.Name, "[")
		stays := slices.ContainsFunc(p.to.Types, func(t schema.Type) bool { return strings.HasPrefix(t.Name+"[", generator+"[") })
		if was.Kind == schema.Generator && strings.Contains(generator, ".") && !stays && !p.kept(LocalName(generator)) {
			p.report(Problem{Rule: NameGone, Site: -1, Keep: LocalName(generator)},
				"snapshots that hold a %s would be refused, unless the program still imports its package", generator)
		}
	}
	for _, was := range p.from.Bindings {
		others := slices.DeleteFunc(slices.Clone(p.to.Bindings), func(b schema.Binding) bool { return b.Generator != was.Generator })
		stays := slices.ContainsFunc(others, func(b schema.Binding) bool { return slices.Equal(b.Env, was.Env) })
		if name := LocalName(was.Generator); len(others) > 1 && !stays && !p.kept(name) {
			p.report(Problem{Rule: NameGone, Site: -1, Keep: name},
				"snapshots that hold a %s with the env %s would be refused: no env params of those names are given to one now", was.Generator, strings.Join(was.Env, ", "))
		}
	}
}

// enumerations checks the constants that iota numbers, and that have no saved type to show it.
func (p *planner) enumerations() {
	for _, old := range p.from.Constants {
		at := slices.IndexFunc(p.to.Constants, func(c Constant) bool { return c.Type == "" && c.Name == old.Name })
		if old.Type == "" && at >= 0 && !slices.Contains(p.to.Constants, old) && !p.kept(old.Name) {
			p.report(Problem{Rule: ConstantsChanged, Site: -1, Keep: old.Name},
				"%s was %s, and is now %s; convert any saved value that stands for it, and keep it", old.Name, old.Value, p.to.Constants[at].Value)
		}
	}
}
