package build

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
)

// A range that only yields again is compiled as a delegation, so that recursion through it
// costs the same at any depth. But Throw closes a generator that is ranged over, and is
// passed on to a delegate. So this is only for one that cannot tell the two apart.
//
//	for v := range WalkSeq(n.Left) { yield(v) }   =>   Walk(n.Left)

// yieldsAgain returns the delegation that a loop amounts to, or nil.
func (s *scope) yieldsAgain(loop *ast.RangeStmt) *ir.Expr {
	maker, ok := ast.Unparen(loop.X).(*ast.CallExpr)
	if !ok || len(loop.Body.List) != 1 || len(ir.RangeTypes(s.typeOf(loop.X))) != 1 {
		return nil
	}
	stmt, ok := loop.Body.List[0].(*ast.ExprStmt)
	if !ok {
		return nil
	}
	yield, ok := stmt.X.(*ast.CallExpr)
	if !ok || !s.passesOn(loop, yield) {
		return nil
	}
	if intrinsic, _ := s.intrinsic(yield.Fun); intrinsic != load.Yield {
		return nil
	}
	if c, ok := s.namedFunc(maker.Fun); ok {
		if c.fn, ok = constructorOfSeq(c); ok && !s.seesThrowIn(c.fn, map[ast.Node]bool{}) {
			return s.inlined(c, maker)
		}
	}
	return nil
}

// seesThrowIn reports whether the generator that fn makes may act otherwise on Throw than on Close.
func (s *scope) seesThrowIn(fn *types.Func, seen map[ast.Node]bool) bool {
	named := load.Constructed(fn)
	if named == nil {
		return true
	}
	child := s.pkg.GeneratorOf(named.Origin())
	// A delegate's error result catches what is thrown.
	return child == nil || child.Literal == nil || child.Fallible || s.seesThrow(child.Literal, seen)
}

func (s *scope) seesThrow(code ast.Node, seen map[ast.Node]bool) bool {
	if seen[code] {
		return false
	}
	seen[code] = true
	for node := range ast.Preorder(code) {
		sees := false
		switch n := node.(type) {
		case *ast.DeferStmt:
			sees = s.mayYield(n)
		case *ast.CallExpr:
			if s.pkg.Delegations[n] {
				sees = s.delegateSeesThrow(load.Delegate(n), seen)
			}
		case *ast.Ident:
			sees = s.pkg.Position(n.Pos()).Line > 0 && s.nameSeesThrow(s.pkg.Info.Uses[n], seen)
		}
		if sees {
			return true
		}
	}
	return false
}

func (s *scope) delegateSeesThrow(delegate ast.Expr, seen map[ast.Node]bool) bool {
	if construct, ok := ast.Unparen(delegate).(*ast.CallExpr); ok {
		if fn := typeutil.StaticCallee(s.pkg.Info, construct); fn != nil {
			return s.seesThrowIn(fn, seen)
		}
	}
	return true
}

func (s *scope) nameSeesThrow(obj types.Object, seen map[ast.Node]bool) bool {
	fn, ok := obj.(*types.Func)
	if !ok {
		return slices.Contains([]load.Intrinsic{load.TryYield, load.Receive, load.OnClose, load.OnResume}, s.pkg.Intrinsics[obj])
	}
	if fn.Pkg() == s.runtime.Package {
		return fn.Name() == "OnClose" || fn.Name() == "OnResume"
	}
	// Only a helper that deals in funcs can be in progress at a yield.
	sig, decl := fn.Signature(), s.pkg.Funcs[fn.Origin()]
	values := slices.Concat(ir.Values(sig.Params()), ir.Values(sig.Results()))
	if sig.Recv() != nil {
		values = append(values, sig.Recv().Type())
	}
	return decl != nil && slices.ContainsFunc(values, holdsFunc) && s.seesThrow(decl, seen)
}

// mayYield holds for a defer that mentions a func variable, as yield and the fragments are.
func (s *scope) mayYield(stmt *ast.DeferStmt) bool {
	for node := range ast.Preorder(stmt) {
		id, _ := node.(*ast.Ident)
		call, _ := node.(*ast.CallExpr)
		if v, ok := s.pkg.Info.Uses[id].(*types.Var); ok && holdsFunc(v.Type()) || s.pkg.Delegations[call] {
			return true
		}
	}
	return false
}

func holdsFunc(t types.Type) bool {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return ir.Holds(t, func(part types.Type) bool { return ir.SignatureOf(part) != nil })
}
