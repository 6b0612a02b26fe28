package lower

import (
	"go/token"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
)

// Fuel. A unit is spent before the work that it pays for, so any positive fuel
// makes progress and none is owed:
//
//	SPEND   =>   for fuel <= 0 { SUSPEND }
//	             fuel--

// refuel emits the wait for fuel.
func (h *hoister) refuel(at *ir.Expr) {
	loop := &ir.Stmt{Kind: ir.Loop, Name: "refuel", Args: []*ir.Expr{h.mayPause(h.isEmpty())}}
	loop.Body = h.collect(func() { h.outOfFuel(at) })
	h.emit(loop)
}

func (h *hoister) spend(at *ir.Expr) {
	h.refuel(at)
	h.emit(&ir.Stmt{Kind: ir.Assign, Tok: token.DEC, Lhs: []*ir.Expr{ir.Ref(h.Fuel)}})
}

func (l *lowering) isEmpty() *ir.Expr { return ir.Binary(ir.Ref(l.Fuel), token.LEQ, ir.Int(0)) }

// mayPause returns cond, but false once a Go iterator is stopping: it then has
// to run to its end, since a snapshot does not say that it is.
func (l *lowering) mayPause(cond *ir.Expr) *ir.Expr {
	if l.gen.Form != load.Iterator && l.gen.Form != load.Push {
		return cond
	}
	if cond.Const != nil {
		return ir.Not(ir.Ref(l.stopping()))
	}
	return ir.Binary(cond, token.LAND, ir.Not(ir.Ref(l.stopping())))
}

// fuelIntrinsic emits e if it is one, and reports whether it is.
func (h *hoister) fuelIntrinsic(e *ir.Expr, into []*ir.Expr) bool {
	switch e.Intrinsic {
	case ir.Spend:
		h.spend(e)
	case ir.Refuel:
		h.refuel(e)
	case ir.FuelLeft:
		h.emit(ir.Set(into[0], ir.Ref(h.Fuel)))
	case ir.SetFuel:
		h.emit(ir.Set(ir.Ref(h.Fuel), h.runtime.Call("Spend", e.Args[0], ir.Int(0))).At(e.Pos))
	case ir.Consume:
		h.emit(ir.Set(ir.Ref(h.Fuel), h.runtime.Call("Spend", ir.Ref(h.Fuel), e.Args[0])).At(e.Pos))
		h.emit(ir.When(h.mayPause(h.isEmpty()), h.collect(func() { h.outOfFuel(e) })...))
	default:
		return false
	}
	return true
}
