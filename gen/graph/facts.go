package graph

import (
	"go/constant"
	"go/token"

	"github.com/duffgen/duffgen/gen/ir"
)

// facts are what the walk knows of the compiler's own variables. Without them,
// every yield would seem to lead to every defer, and to the end.
type facts struct {
	// raised says that the unwinding register is set, and held that a copy of it is.
	raised, held bool
	// unwound says that it has been set since the last point.
	unwound bool
	// armed has a bit for each of walker.defers.
	armed uint8
	// last is the bool that has just been given value.
	last  *ir.Var
	value bool
}

// maxDefers is how many defers that suspend are followed exactly. Each can double the walk.
const maxDefers = 4

// findDefers numbers the flags that say whether such a defer is pending.
func (w *walker) findDefers() {
	for _, frame := range w.plan.Frames {
		f := frame.Source
		if f.Cycle != 0 || w.pkg.InPrelude(f.Pos) {
			continue
		}
		suspends := ir.Containing(f.Body, func(s *ir.Stmt) bool { return s.Kind == ir.Call || s.Kind == ir.Suspend })
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Kind != ir.If || !suspends[s] || len(w.defers) == maxDefers {
				return
			}
			if v := s.Args[0].Var; s.Args[0].Op == ir.OpVar && v.Hidden && v.Name == "armed" && !v.Shared && w.defers[v] == 0 {
				w.defers[v] = 1 << len(w.defers)
			}
		})
	}
}

// truth returns the value of the condition e, if it is known.
func (w *walker) truth(known facts, e *ir.Expr) (value, ok bool) {
	program := w.plan.Program
	switch {
	case e.Const != nil:
		return e.Const.Kind() == constant.Bool && constant.BoolVal(e.Const), e.Const.Kind() == constant.Bool
	case e.Op == ir.OpVar && e.Var == known.last:
		return known.value, true
	case e.Op == ir.OpVar:
		return known.armed&w.defers[e.Var] != 0, w.defers[e.Var] != 0 || e.Var == program.Stopping
	case e.Op == ir.OpUnary && e.Tok == token.NOT:
		value, ok = w.truth(known, e.Args[0])
		return !value, ok
	case e.Op != ir.OpBinary:
	case e.Tok == token.LAND || e.Tok == token.LOR:
		if value, ok = w.truth(known, e.Args[0]); ok && value == (e.Tok == token.LAND) {
			return w.truth(known, e.Args[1])
		}
		return value, ok
	case program.Unwinding != nil && e.Args[0].Root() == program.Unwinding:
		// Either "Kind != 0", or "Kind == Thrown".
		return known.raised, !known.raised || e.Tok == token.NEQ
	}
	return false, false
}

// assigned returns what is known once lhs has been given the values.
func (w *walker) assigned(known facts, lhs, values []*ir.Expr) facts {
	after := known
	if after.last, after.value = nil, false; len(lhs) != 1 || len(values) != 1 || lhs[0].Op != ir.OpVar {
		return after
	}
	v, from, register := lhs[0].Var, values[0], w.plan.Program.Unwinding
	value, ok := w.truth(known, from)
	switch {
	case from.Op == ir.OpVar && from.Var == register:
		after.held, w.copies[v] = known.raised, true
	case v == register && w.copies[from.Var]:
		after.raised, after.held = known.held, false
	case v == register:
		after.raised = from.Op != ir.OpZero
		after.unwound = known.unwound || after.raised
	case w.defers[v] != 0 && value:
		after.armed |= w.defers[v]
	case w.defers[v] != 0:
		after.armed &^= w.defers[v]
	case ok:
		after.last, after.value = v, value
	}
	return after
}

// unwinding returns what is known after a Throw, a Close or a panic.
func (known facts) unwinding() facts { return facts{raised: true, unwound: true, armed: known.armed} }
