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

// keepInput marks the lexers that compiled code makes or feeds. Nobody outside
// knows what they were given, so their snapshots have to hold all of it.
func (l *lowering) keepInput() {
	var lexers []*ir.Expr
	l.eachExpr(func(_ *ir.Func, e *ir.Expr) {
		if e.Op != ir.OpCall || l.gen.Source.InProcess {
			return
		}
		fun := e.Args[0]
		fn, _ := fun.Obj.(*types.Func)
		if fun.Op == ir.OpGlobal && fn != nil && load.Constructed(fn) != nil && load.IsLexer(e.Type) {
			lexers = append(lexers, e)
		} else if fun.Op == ir.OpMethod && fn.Name() == "Feed" && load.IsLexer(fun.Args[0].Type) {
			lexers = append(lexers, fun.Args[0])
		}
	})
	for _, lexer := range lexers {
		plain := *lexer
		*lexer = *ir.CallOf(l.runtime.Member("Keeping", lexer.Type), &plain)
	}
}
