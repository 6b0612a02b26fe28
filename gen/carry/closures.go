package carry

import (
	"slices"
	"strings"
	"unicode"

	"github.com/duffgen/duffgen/gen/schema"
)

// Closures are numbered in the order of the source, so a name may pass from one to
// another. They are paired by their source first, and by their order only after that.

// A candidate is a function that may be paired with one of its family.
type candidate struct{ name, family, source string }

// A pairing says which new candidate an old one is, or -1.
type pairing struct {
	to int
	// guessed is set if only a name or the order speaks for it.
	guessed bool
}

func pairUp(before, after []candidate) []pairing {
	pairs, taken := slices.Repeat([]pairing{{to: -1}}, len(before)), map[int]bool{}
	// pair takes the candidates that are left, in groups with one key.
	pair := func(key func(candidate) candidate, group func(old, now []int)) {
		olds, nows := map[candidate][]int{}, map[candidate][]int{}
		for i, c := range before {
			if pairs[i].to < 0 {
				olds[key(c)] = append(olds[key(c)], i)
			}
		}
		for i, c := range after {
			if !taken[i] {
				nows[key(c)] = append(nows[key(c)], i)
			}
		}
		for k, old := range olds {
			group(old, nows[k])
		}
	}
	inOrder := func(old, now []int, guessed bool) {
		for i := range min(len(old), len(now)) {
			pairs[old[i]], taken[now[i]] = pairing{now[i], guessed}, true
		}
	}
	pair(func(c candidate) candidate { return candidate{family: c.family, source: c.source} }, func(old, now []int) { inOrder(old, now, false) })
	pair(func(c candidate) candidate { return candidate{family: c.family} }, func(old, now []int) {
		if len(old) == len(now) {
			inOrder(old, now, len(old) > 1)
		}
	})
	pair(func(c candidate) candidate { return candidate{name: c.name} }, func(old, now []int) { inOrder(old, now, true) })
	return pairs
}

// stem is BaseName for a function, less the number and the owner of a closure that has no name.
func stem(name string) string {
	if _, closure, ok := strings.Cut(BaseName(name), "."); ok {
		return strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return -1
			}
			return r
		}, closure)
	}
	return BaseName(name)
}

func (s side) functions(indexes []int) (list []candidate) {
	for _, f := range indexes {
		name := s.Schema.Funcs[f].Name
		list = append(list, candidate{name, stem(name), s.Shape.Funcs[f]})
	}
	return list
}

func (s side) funcValues() (list []candidate) {
	for i, value := range s.FuncValues {
		c := candidate{name: value.Name, family: value.Name}
		if value.Record != 0 {
			owner, _, _ := strings.Cut(BaseName(value.Name), ".")
			c = candidate{"closure " + value.Name, owner + " " + stem(value.Name), s.Closures[i]}
		}
		list = append(list, c)
	}
	return list
}

// branches returns the sites of one call through a func variable, which has a site for
// each closure that it may reach, and those closures.
func (s side) branches(id int) (sites, callees []int) {
	for _, other := range s.sitesOfCall[s.callAt(id)] {
		sites, callees = append(sites, other), append(callees, s.Sites[other].Callees[0])
	}
	return sites, callees
}

// A sourceCall is a call as it is written.
type sourceCall struct {
	function             int
	statement, arguments string
}

func (s side) callAt(id int) sourceCall {
	return sourceCall{s.Sites[id].Func, ordinal.ReplaceAllString(s.Points[id].Statement, ""), s.Points[id].Arguments}
}

// branch returns which site of the call at target an old one is.
func (p *planner) branch(old, target int) pairing {
	before, was := p.from.branches(old)
	after, is := p.to.branches(target)
	if len(was) == 0 || len(is) == 0 || slices.Min(was) == slices.Max(was) && slices.Min(is) == slices.Max(is) {
		return pairing{to: target}
	}
	paired := pairUp(p.from.functions(was), p.to.functions(is))[slices.Index(before, old)]
	if paired.to < 0 {
		return pairing{target, true}
	}
	return pairing{after[paired.to], paired.guessed}
}

// funcValues decides what each func value becomes.
func (p *planner) funcValues() {
	for i, paired := range pairUp(p.from.funcValues(), p.to.funcValues()) {
		p.step.Funcs = append(p.step.Funcs, paired.to)
		if name := p.from.FuncValues[i].Name; paired.to < 0 && p.from.Holds(schema.Function) && p.to.Holds(schema.Function) && !p.kept(name) {
			p.report(Problem{Rule: NameGone, Site: -1, Keep: name}, "snapshots that hold %s would be refused: this version has no func of that name", name)
		}
		if paired.to < 0 || !p.from.Holds(schema.Function, schema.Generator) {
			continue
		}
		old, now := p.from.FuncValues[i], p.to.FuncValues[paired.to]
		if p.from.Closures[i] != p.to.Closures[paired.to] && !p.kept(old.Name) {
			change := "whose source has changed"
			if paired.guessed {
				change = "which would become the new " + now.Name + ", though that may be another closure"
			}
			p.report(Problem{Rule: ClosureChanged, Site: -1, Keep: old.Name}, "snapshots may hold the closure %s, %s", old.Name, change)
		}
		p.captures(i, paired.to)
		was, is := p.from.Types[old.Record], p.to.Types[now.Record]
		for _, field := range is.Fields {
			at := slices.IndexFunc(was.Fields, func(f schema.Var) bool { return f.Name == field.Name })
			var verdict verdict
			if at >= 0 {
				verdict = p.compare(was.Fields[at].Type, field.Type)
			}
			if !verdict.fits {
				p.report(Problem{Rule: ClosureChanged, Site: -1, Statement: "// keep the name and type of " + field.Name + ", or give the new closure another name"},
					"the closure %s now needs %s, which snapshots of it do not hold", old.Name, field.Name)
			} else if verdict.rule != "" && !p.kept(old.Name) {
				p.report(Problem{Rule: verdict.rule, Site: -1, Keep: verdict.keep}, "the closure %s holds %s, which has changed: %s", old.Name, field.Name, verdict.why)
			}
		}
	}
}

// captures checks the definitions of the variables that only a closure keeps.
func (p *planner) captures(old, now int) {
	closure := p.from.FuncValues[old].Name
	for _, was := range p.from.Captures {
		if was.Closure != old || p.kept(closure) {
			continue
		}
		for _, is := range p.to.Captures {
			if is.Closure == now && is.Name == was.Name && is.Definitions != was.Definitions && (!was.Live || !is.Live) {
				p.report(Problem{Rule: ClosureChanged, Site: -1, Keep: closure}, "snapshots may hold the closure %s, whose %s is now set by other statements", closure, is.Name)
			}
		}
	}
}
