package lower

import (
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// findCycles numbers the groups of suspending functions that can call each
// other, by Tarjan's algorithm.
func (l *lowering) findCycles() {
	callees := map[*ir.Func][]*ir.Func{}
	note := func(caller *ir.Func, e *ir.Expr) {
		if e.Op == ir.OpCall && e.Suspends() {
			callees[caller] = append(callees[caller], e.Call.Callees...)
		}
	}
	l.eachExpr(note)
	for _, f := range l.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Kind == ir.Defer {
				note(s.Func, s.Args[0])
			}
		})
	}

	index, done := map[*ir.Func]int{}, map[*ir.Func]bool{}
	var stack []*ir.Func
	var visit func(f *ir.Func) (lowest int)
	visit = func(f *ir.Func) int {
		index[f] = len(index) + 1
		lowest, base := index[f], len(stack)
		stack = append(stack, f)
		for _, callee := range callees[f] {
			if index[callee] == 0 {
				lowest = min(lowest, visit(callee))
			} else if !done[callee] {
				lowest = min(lowest, index[callee])
			}
		}
		if lowest == index[f] {
			recursive := len(stack) > base+1 || slices.Contains(callees[f], f)
			for _, member := range stack[base:] {
				if done[member] = true; recursive {
					member.Cycle = lowest
				}
			}
			l.innermostFirst, stack = append(l.innermostFirst, stack[base:]...), stack[:base]
		}
		return lowest
	}
	visit(l.Root)
}
