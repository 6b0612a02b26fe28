package lower

import (
	"go/token"
	"go/types"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
)

// nest bounds the recursion that goes through generators held as values, which
// is on Go's stack. Each is told how deep it is, and fails if that is too deep:
//
//	NewWalk(n.Left)   =>   Nest(NewWalk(n.Left), nesting+1)
//
// Imports cannot form a cycle, so only this package's generators count.
func (l *lowering) nest() {
	var calls []*ir.Expr
	l.eachExpr(func(f *ir.Func, e *ir.Expr) {
		if e.Op != ir.OpCall || e.Args[0].Op != ir.OpGlobal || !l.seesMachine(f) {
			return
		}
		if fn, ok := e.Args[0].Obj.(*types.Func); ok && fn.Pkg() == l.pkg.Types && load.Constructed(fn) != nil {
			calls = append(calls, e)
		}
	})
	if len(calls) == 0 {
		return
	}
	l.Nesting = l.HiddenState("nesting", ir.IntType)
	for _, call := range calls {
		construct := *call
		*call = *ir.CallOf(l.runtime.Member("Nest", call.Type), &construct, ir.Binary(ir.Ref(l.Nesting), token.ADD, ir.Int(1)))
	}
}

// seesMachine reports whether f can use the generator's state.
func (l *lowering) seesMachine(f *ir.Func) bool {
	return f != nil && (f.Suspends || f == l.Init || l.seesMachine(f.Parent))
}
