package layout

import (
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// Liveness is worked out a variable at a time, by walking the part of the graph
// where it matters. The cost is then the size of the answer, however many
// short-lived variables a long body has.

// uses are the nodes that mention one variable.
type uses struct{ reads, kills, changes []*node }

type analysis struct {
	*Plan
	*graph
	walks int
}

// analyse fills in what each stop of a function saves, stores and clears.
func (p *Plan) analyse(g *graph) {
	a := &analysis{Plan: p, graph: g}
	all := map[*ir.Var]*uses{}
	var order []*ir.Var
	of := func(v *ir.Var) *uses {
		if all[v] == nil {
			all[v], order = &uses{}, append(order, v)
		}
		return all[v]
	}
	for _, v := range g.frame.inputs() {
		of(v).kills = []*node{g.entry}
	}
	for _, n := range g.nodes {
		for _, v := range n.kills {
			of(v).kills = append(of(v).kills, n)
		}
		for _, v := range n.changes {
			of(v).changes = append(of(v).changes, n)
		}
		for _, v := range n.reads {
			of(v).reads = append(of(v).reads, n)
		}
	}
	for _, v := range order {
		if v.Role == ir.Local && v.Owner == g.frame.Source && p.saves <= maxSaves {
			a.variable(v, all[v])
		}
	}
}

func (a *analysis) variable(v *ir.Var, u *uses) {
	frame := a.frame
	live := a.markLive(u)
	isLive := func(n *node) bool { return n.live == live }
	input := slices.Contains(frame.inputs(), v)
	if slices.ContainsFunc(a.entry.next, isLive) {
		if input {
			frame.Takes[v] = true
		} else {
			frame.Zeroed = append(frame.Zeroed, v)
		}
	}

	// What is live only because a defer might read it is not saved before it is set.
	writes := slices.Concat(u.kills, u.changes)
	var saved, stacked []*node
	a.forward(writes, func(n *node) bool {
		if stop := a.Stops[n.stop]; stop != nil && isLive(n) {
			if stop.Vars, saved = append(stop.Vars, v), append(saved, n); stop.Stacked {
				stacked = append(stacked, n)
			}
		}
		return isLive(n)
	})
	atStart := input && frame.Caller == nil && frame.Takes[v]
	if atStart {
		a.Start.Vars = append(a.Start.Vars, v)
	}

	// A panic loses Go's locals, so what the defers need stays in the machine.
	resident := v.Shared || a.Program.Guarded && isLive(a.before[frame.Source.Landing])
	if !resident && !atStart && len(saved) == 0 {
		return
	}
	resident = resident || !a.Optimise && v != frame.Caller || isLarge(v.Type)
	if a.saves += len(saved); a.saves > maxSmallSaves || len(a.Sites) > maxSmallSites {
		crowded := func(n *node) bool { return len(a.Stops[n.stop].Vars) > fewVars }
		resident = resident || input || len(saved) > fewStops || slices.ContainsFunc(saved, crowded)
	}
	frame.Vars = append(frame.Vars, v)
	a.Homes[v] = &Home{Resident: resident, staysNil: a.staysNil(v, u, isLive)}
	if !resident {
		if atStart {
			writes = writes[1:] // it starts out in its field
		}
		a.markStores(v, append(writes, stacked...), isLive)
		writes = nil
		if atStart {
			writes = []*node{a.entry}
		}
		saved = slices.DeleteFunc(saved, func(n *node) bool { return a.Stops[n.stop].Stacked })
	}
	if ir.HasPointers(v.Type) {
		a.markClears(v, append(writes, saved...))
	}
}

// staysNil reports whether v is an error that is nil at every stop that saves it.
// An error result is live all along, for a defer that recovers, but is mostly
// set after the last stop.
func (a *analysis) staysNil(v *ir.Var, u *uses, isLive func(*node) bool) bool {
	if !types.Identical(v.Type, ir.ErrorType) || v.Shared || len(u.changes) > 0 {
		return false
	}
	sets := slices.DeleteFunc(slices.Clone(u.kills), func(n *node) bool {
		return n.stmt != nil && n.stmt.Kind == ir.Declare && len(n.stmt.Args) == 0
	})
	stays := true
	a.forward(sets, func(n *node) bool {
		stays = stays && (n.stop == nil || !isLive(n))
		return isLive(n)
	})
	return stays && !slices.Contains(a.frame.inputs(), v)
}

// markLive marks the nodes at whose start the variable is live.
func (a *analysis) markLive(u *uses) int {
	a.walks++
	for _, n := range u.kills {
		n.seen = a.walks
	}
	work := slices.Clone(u.reads)
	for len(work) > 0 {
		n := work[len(work)-1]
		if work = work[:len(work)-1]; n.live == a.walks {
			continue
		}
		n.live = a.walks
		for _, previous := range n.previous {
			if previous.seen != a.walks {
				work = append(work, previous)
			}
		}
	}
	return a.walks
}

// forward visits once each node that follows from, and goes on past it if visit
// returns true.
func (a *analysis) forward(from []*node, visit func(*node) bool) {
	a.walks++
	work := slices.Clone(from)
	for len(work) > 0 {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		for _, next := range n.next {
			if next.seen != a.walks {
				if next.seen = a.walks; visit(next) {
					work = append(work, next)
				}
			}
		}
	}
}

// markStores finds the stops at which v may differ from its field.
func (a *analysis) markStores(v *ir.Var, writes []*node, isLive func(*node) bool) {
	for _, batch := range []bool{false, true} {
		a.forward(writes, func(n *node) bool {
			stop := a.Stops[n.stop]
			switch {
			case stop == nil || !isLive(n):
				return isLive(n)
			case batch:
				stop.BatchStores = append(stop.BatchStores, v)
				return stop.Kind == Yield
			default:
				stop.Stores = append(stop.Stores, v)
				return false
			}
		})
	}
}

// markClears finds where the field of v would keep a dead value alive.
func (a *analysis) markClears(v *ir.Var, filled []*node) {
	leaves := func(n *node) bool { return n.leaves != nil }
	held := slices.ContainsFunc(filled, leaves)
	a.forward(filled, func(n *node) bool {
		held = held || leaves(n)
		stop := a.Stops[n.stop]
		if stop == nil {
			return true
		}
		if saved := len(stop.Vars) > 0 && stop.Vars[len(stop.Vars)-1] == v; !saved || stop.Stacked && !a.Homes[v].Resident {
			stop.Clears = append(stop.Clears, v)
		}
		return false
	})
	if held || a.Homes[v].Resident {
		a.frame.Clears = append(a.frame.Clears, v)
	}
}

// touches returns, for each function, the Shared variables of other functions
// that a call of it can use.
func touches(p *ir.Program) map[*ir.Func][]*ir.Var {
	callers, users := map[*ir.Func][]*ir.Func{}, map[*ir.Var][]*ir.Func{}
	var shared []*ir.Var
	for _, f := range p.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Kind == ir.Call {
				callers[s.Func] = append(callers[s.Func], f)
			}
		})
		ir.WalkExprs(f.Body, func(e *ir.Expr) {
			if e.Op == ir.OpFunc && e.Func.Form == ir.Lifted {
				callers[e.Func] = append(callers[e.Func], f)
			}
			if v := e.Var; v != nil && v.Shared {
				if users[v] == nil {
					shared = append(shared, v)
				}
				users[v] = append(users[v], f)
			}
		})
	}
	touched := map[*ir.Func][]*ir.Var{}
	for _, v := range shared {
		for work := users[v]; len(work) > 0; {
			f := work[len(work)-1]
			work = work[:len(work)-1]
			if list := touched[f]; f != v.Owner && (len(list) == 0 || list[len(list)-1] != v) {
				touched[f], work = append(list, v), append(work, callers[f]...)
			}
		}
	}
	return touched
}
