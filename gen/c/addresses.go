package c

import (
	"go/types"

	"github.com/duffgen/duffgen/gen/ir"
)

// checkAddresses lets the address of a local variable go only straight into a
// call, so that it is never kept past the variable's end.
func (g *generator) checkAddresses(f *ir.Func) {
	lent := map[*ir.Expr]bool{}
	ir.Walk(f.Body, func(s *ir.Stmt) {
		if s.Kind == ir.Range || s.Kind == ir.Assign && len(s.Lhs) == 1 && s.Lhs[0].Var != nil && s.Lhs[0].Var.Boxed {
			lent[s.Args[0]] = true
		}
		for _, lhs := range s.Lhs {
			lent[lhs] = true
		}
	})
	ir.WalkExprs(f.Body, func(e *ir.Expr) {
		for _, arg := range e.Args {
			lent[arg] = e.Op == ir.OpBuiltin || e.Cell || e.Op == ir.OpCall && !isConstructor(e) && (e.Args[0].Func == nil || e.Args[0].Func.Form == ir.Named)
		}
		if !lent[e] && takesLocal(e) && !g.isTables(e.Type) {
			g.moveTo(e.Pos)
			g.refuse("keeping the address of a local variable, or a slice of one", "pass it straight to a function that does not yield, or make the variable a state field")
		}
	})
}

func takesLocal(e *ir.Expr) bool {
	if e.Op == ir.OpVar {
		return e.Var.Boxed
	}
	if e.Op == ir.OpBuiltin {
		return e.Text == "new"
	}
	if _, array := argType(e).(*types.Array); e.Op != ir.OpAddr && (e.Op != ir.OpSlice || !array) {
		return false
	}
	for e = e.Args[0]; e.Op == ir.OpField || e.Op == ir.OpIndex; e = e.Args[0] {
		switch argType(e).(type) {
		case *types.Pointer, *types.Slice:
			return false
		}
	}
	return e.Cell || e.Op == ir.OpComposite || e.Op == ir.OpVar && e.Var.Role == ir.Local
}

func argType(e *ir.Expr) types.Type {
	if len(e.Args) == 0 {
		return nil
	}
	return e.Args[0].Type.Underlying()
}
