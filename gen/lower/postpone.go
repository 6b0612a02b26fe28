package lower

import (
	"go/token"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// Postponing. Fuel can run out in a deferred call, where the author wrote no
// suspension. Close or Throw there must not cut the cleanup short, so it is put
// aside until the function's defers have run:
//
//	exit:                                      for fuel <= 0 {
//		if !leaving { leaving = true; cleanups++ }     SUSPEND
//		DEFERRED CALLS                                 if cleanups > 0 {
//		leaving = false; cleanups--                        postponed = Merge(postponed, unwinding)
//		if cleanups == 0 {                                 unwinding = 0
//			pending = Merge(pending, postponed)        }
//		}                                          }

// uninterrupted returns the deferred calls of f, kept from being cut short.
func (l *lowering) uninterrupted(f *ir.Func, d *deferred) []*ir.Stmt {
	if !d.spends {
		return d.run
	}
	if l.cleanups == nil {
		l.cleanups, l.postponed = l.HiddenState("cleanups", ir.IntType), l.HiddenState("postponed", d.pending.Type)
	}
	leaving := f.Temp("leaving", ir.BoolType)
	count := func(tok token.Token) *ir.Stmt {
		return &ir.Stmt{Kind: ir.Assign, Tok: tok, Lhs: []*ir.Expr{ir.Ref(l.cleanups)}}
	}
	return slices.Concat(
		[]*ir.Stmt{ir.When(ir.Not(ir.Ref(leaving)), ir.Set(ir.Ref(leaving), ir.Bool(true)), count(token.INC))},
		d.run,
		[]*ir.Stmt{
			ir.Set(ir.Ref(leaving), ir.Bool(false)), count(token.DEC),
			ir.When(ir.Binary(ir.Ref(l.cleanups), token.EQL, ir.Int(0)), ir.When(isUnwinding(l.postponed), l.moveUnwind(d.pending, l.postponed)...)),
		})
}

// outOfFuel emits the pause for an empty tank.
func (h *hoister) outOfFuel(at *ir.Expr) {
	h.suspendWithHooks(&ir.Stmt{Kind: ir.Suspend, Mode: ir.Pausing, Pos: at.Pos, Name: at.Label})
	if h.cleanups != nil {
		h.emit(ir.When(ir.Binary(ir.Ref(h.cleanups), token.GTR, ir.Int(0)), ir.When(isUnwinding(h.Unwinding), h.moveUnwind(h.postponed, h.Unwinding)...)))
	}
	h.emit(h.checkUnwinding(h.f)...)
}

func (l *lowering) moveUnwind(to, from *ir.Var) []*ir.Stmt {
	return []*ir.Stmt{ir.Set(ir.Ref(to), l.runtime.Call("Merge", ir.Ref(to), ir.Ref(from))), ir.Set(ir.Ref(from), ir.Zero(from.Type))}
}
