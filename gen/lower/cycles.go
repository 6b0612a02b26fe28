package lower

import (
	"slices"

	"github.com/duffgen/duffgen/gen/internal/scc"
	"github.com/duffgen/duffgen/gen/ir"
)

// findCycles numbers the groups of suspending functions that can call each other.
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

	cycles := 0
	scc.Visit([]*ir.Func{l.Root}, func(f *ir.Func) []*ir.Func { return callees[f] }, func(group []*ir.Func) {
		if len(group) > 1 || slices.Contains(callees[group[0]], group[0]) {
			cycles++
			for _, member := range group {
				member.Cycle = cycles
			}
		}
		l.innermostFirst = append(l.innermostFirst, group...)
	})
}
