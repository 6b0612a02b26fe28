package lower

import (
	"go/types"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
)

// noteOverruns lists the calls during which a step cannot pause.
func (l *lowering) noteOverruns() {
	if l.Fuel == nil {
		return
	}
	for _, f := range l.machineFuncs() {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			// The call that makes an iterator is listed below, if it is not ours.
			if s.Kind == ir.Range && !f.Opaque && ir.SignatureOf(s.Args[0].Type) != nil && s.Args[0].Op != ir.OpCall {
				l.Overruns = append(l.Overruns, ir.Overrun{Pos: s.Args[0].Pos, Callee: l.describe(s.Args[0])})
			}
		})
	}
	l.eachExpr(func(f *ir.Func, e *ir.Expr) {
		if !f.Suspends || f.Opaque || e.Op != ir.OpCall || e.Call.Charged || !e.Call.Foreign || l.pkg.InPrelude(f.Pos) {
			return
		}
		fun := e.Args[0]
		if fn, ok := fun.Obj.(*types.Func); ok && (fn.Pkg() == l.runtime.Package || l.pkg.Funcs[fn.Origin()] != nil && !l.isOpaque(fn)) {
			return // it has no loop to pause in
		}
		l.Overruns = append(l.Overruns, ir.Overrun{Pos: e.Pos, Callee: l.describe(fun)})
	})
}

func (l *lowering) isOpaque(fn *types.Func) bool {
	for _, callee := range l.gen.Source.Callees {
		if callee.Name.Value == load.FuncName(fn) {
			return !callee.Preempt.Fuelled()
		}
	}
	return l.pkg.ShowsLocalTypes(fn.Origin())
}
