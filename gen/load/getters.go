package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Returned lists the variables that a result of one of Funcs is written as a part of:
// w, for return w.items[:n]. A function that may return a copy has none.
func (p *Package) Returned(fn *types.Func, result int) (from []*types.Var) {
	assigned, copies := map[*types.Var]bool{}, false
	ast.Inspect(p.Funcs[fn].Body, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.AssignStmt:
			for _, lhs := range n.Lhs {
				if _, basic := p.Info.TypeOf(lhs).(*types.Basic); !basic {
					assigned[p.variableUnder(lhs)] = true
				}
			}
		case *ast.ReturnStmt:
			if len(n.Results) != fn.Signature().Results().Len() || result >= len(n.Results) {
				copies = true
			} else if !p.Info.Types[n.Results[result]].IsNil() {
				from = append(from, p.variableUnder(n.Results[result]))
			}
		}
		_, inner := node.(*ast.FuncLit)
		return !inner
	})
	if copies || slices.ContainsFunc(from, func(v *types.Var) bool { return v == nil || v.Kind() == types.LocalVar || assigned[v] }) {
		return nil
	}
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
