package lower

import (
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// refuse reports the yields that would have to suspend a Go call stack.
func (l *lowering) refuse() {
	for _, f := range l.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Kind == ir.Go && s.Args[0].Suspends() {
				l.errorf(s.Pos, "cannot yield from another goroutine").
					Notef("have the goroutine send its values on a channel, and yield them here")
			}
		})
	}
	l.eachExpr(func(_ *ir.Func, e *ir.Expr) {
		if e.Op != ir.OpCall || !e.Call.Foreign || e.Call.Fallback || len(e.Call.Callees) > 0 {
			return
		}
		if isRange(e) && l.flow.Callback(e).MaySuspend() {
			l.errorf(e.Pos, "cannot yield inside a range over this iterator: its source is not compiled, so its place could not be saved").
				Notef("collect its items first (slices.Collect), write the iterator in this package, or set `snapshot: false`")
			return
		}
		for _, arg := range e.Args[1:] {
			if set := l.flow.Args[arg]; set.MaySuspend() && !set.Foreign {
				l.errorf(arg.Pos, "this function yields, so it cannot be passed to %s, which is not compiled with the generator", l.describe(e.Args[0])).
					Notef("collect the values in the callback and yield them afterwards, or write the caller in this package")
			}
		}
	})
	if l.Init.Suspends {
		l.errorf(l.Init.Pos, "the initial value of a state field cannot yield").Notef("assign it in the body")
	}
	if len(l.Init.Body) > 0 {
		l.refuseSharedParams()
	}
}

// refuseSharedParams keeps it from showing that the state is set from a copy of the params.
func (l *lowering) refuseSharedParams() {
	known := l.facts()
	for i, copied := range l.Init.Params {
		param := l.Root.Params[i]
		captured := slices.ContainsFunc(known.users[copied], func(f *ir.Func) bool { return f != l.Init })
		if param.Role != ir.Env && len(known.users[param]) > 0 && (!known.stable(copied) || captured && !known.stable(param)) {
			l.errorf(copied.Pos, "the initial value of a state field changes %s or keeps a reference to it, which the body would not share", copied.Name).
				Notef("assign the field in the body")
		}
	}
}

func (l *lowering) describe(fun *ir.Expr) string {
	switch {
	case fun.Op == ir.OpVar:
		return fun.Var.Name
	case fun.Op == ir.OpGlobal && fun.Obj.Pkg() != l.pkg.Types:
		return fun.Obj.Pkg().Name() + "." + fun.Obj.Name()
	case fun.Obj != nil:
		return fun.Obj.Name()
	}
	return "a " + types.TypeString(fun.Type, l.pkg.Qualifier)
}
