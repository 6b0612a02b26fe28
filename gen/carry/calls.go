package carry

import (
	"slices"
)

// call matches the functions that a call in progress can be waiting for.
func (p *planner) call(old, id int, answered bool) {
	was, is := p.from.Sites[old], p.to.Sites[id]
	pairs := pairUp(p.from.functions(was.Callees), p.to.functions(is.Callees))
	for i, callee := range was.Callees {
		name, at := p.from.Schema.Funcs[callee].Name, pairs[i].to
		if at < 0 {
			at = slices.IndexFunc(is.Callees, func(f int) bool { return stem(p.to.Schema.Funcs[f].Name) == stem(name) })
		}
		if at < 0 && answered && i == 0 {
			at = 0
		}
		known, seen := p.funcs[callee]
		if at < 0 || seen && !slices.Contains(is.Callees, known) {
			p.report(Problem{Rule: CallChanged, Site: id, Point: [2]string{was.Name, Refuse}}, "the call at %s no longer reaches %s", was.Name, name)
		} else if !seen {
			p.funcs[callee], p.work = is.Callees[at], append(p.work, callee)
		}
	}
	before, after := p.from.Points[old].Arguments, p.to.Points[id].Arguments
	if before == after || answered {
		return
	}
	name := p.to.Schema.Funcs[is.Callees[0]].Name
	for _, v := range p.to.Variables {
		if v.Func == name && v.Param && !p.vouched(Name{name, v.Name}) {
			p.report(Problem{Rule: CallChanged, Site: id, Point: [2]string{was.Name, is.Name}},
				"the call at %s was `%s` and is now `%s`, but snapshots hold the old value of %s", was.Name, before, after, BaseName(v.Name))
		}
	}
}

// tails checks that an old function has no new work after a call that took over its
// frame. arrived has the new sites that old ones lead to.
func (p *planner) tails(old int, arrived map[int]bool) {
	now := p.funcs[old]
	name := BaseName(p.to.Schema.Funcs[now].Name)
	for _, tail := range p.from.Tails {
		if tail.Func != old || p.kept(name) {
			continue
		}
		stays := slices.ContainsFunc(p.to.Tails, func(t Tail) bool { return t.Func == now && t.Call == tail.Call })
		for _, id := range p.to.sitesOf[now] {
			callees := p.to.Sites[id].Callees
			if arrived[id] || len(callees) == 0 || stays && p.to.Points[id].Arguments != tail.Call {
				continue
			}
			// The old call may have been reworded, so any new one that recurses counts.
			if p.to.Sites[id].Stacked || stem(p.to.Schema.Funcs[callees[0]].Name) == stem(p.from.Schema.Funcs[tail.Callee].Name) {
				p.report(Problem{Rule: TailCall, Site: id, Keep: name},
					"`%s` was the last thing that %s did, so snapshots have no frames for the calls that waited for it, and would skip what now follows", tail.Call, name)
			}
		}
	}
}

// delegates checks that the migrate bodies of the generators that are compiled into
// this one, which run only on their own snapshots, have been repeated for it.
func (p *planner) delegates() {
	for _, body := range p.to.Bodies {
		waits := slices.ContainsFunc(p.work[1:], func(old int) bool { return BaseName(p.to.Schema.Funcs[p.funcs[old]].Name) == body.In })
		if waits && !slices.Contains(p.from.Bodies, body) && !slices.Contains(p.In, body.In) && !p.kept(body.In) {
			p.report(Problem{Rule: DelegateMigrated, Site: -1, In: body.In, Statement: "... // as the entry of " + body.Of + " from " + body.From + " does"},
				"%s is compiled into this generator, where its migrate body does not reach the frames of %s", body.Of, body.In)
		}
	}
}
