package load

import (
	"go/ast"
	"go/token"
	"go/types"
)

// Returned lists the variables that a result of one of Funcs is written as a part of:
// w, for return w.items[:n].
func (p *Package) Returned(fn *types.Func, result int) (from []*types.Var) {
	ast.Inspect(p.Funcs[fn].Body, func(n ast.Node) bool {
		if ret, ok := n.(*ast.ReturnStmt); ok && len(ret.Results) == fn.Signature().Results().Len() && result < len(ret.Results) {
			if v := p.variableUnder(ret.Results[result]); v != nil {
				from = append(from, v)
			}
		}
		_, inner := n.(*ast.FuncLit)
		return !inner
	})
	return from
}

func (p *Package) variableUnder(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, _ := p.Info.Uses[e].(*types.Var)
		return v
	case *ast.SelectorExpr:
		if p.Info.Selections[e] == nil {
			return p.variableUnder(e.Sel) // of another package
		}
		return p.variableUnder(e.X)
	case *ast.IndexExpr:
		return p.variableUnder(e.X)
	case *ast.SliceExpr:
		return p.variableUnder(e.X)
	case *ast.StarExpr:
		return p.variableUnder(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return p.variableUnder(e.X)
		}
	}
	return nil
}
