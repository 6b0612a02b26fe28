package build

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

func (s *scope) switchStmt(n *ast.SwitchStmt, label string) *ir.Stmt {
	stmt := &ir.Stmt{Kind: ir.Switch, Pos: n.Pos()}
	if n.Tag != nil {
		stmt.Args = []*ir.Expr{s.expr(n.Tag)}
	}
	for _, clause := range n.Body.List {
		clause := clause.(*ast.CaseClause)
		c := &ir.Case{Pos: clause.Pos(), Args: s.exprs(clause.List), Fallthrough: fallsThrough(clause.Body)}
		c.Body = s.within(stmt, label, clause.Body)
		stmt.Cases = append(stmt.Cases, c)
	}
	return stmt
}

func fallsThrough(body []ast.Stmt) bool {
	for _, stmt := range slices.Backward(body) {
		switch last := stmt.(type) {
		case *ast.EmptyStmt:
		case *ast.LabeledStmt:
			return fallsThrough([]ast.Stmt{last.Stmt})
		case *ast.BranchStmt:
			return last.Tok == token.FALLTHROUGH
		default:
			return false
		}
	}
	return false
}

func (s *scope) typeSwitch(n *ast.TypeSwitchStmt, label string) *ir.Stmt {
	var guard ast.Expr
	if assign, ok := n.Assign.(*ast.AssignStmt); ok {
		guard = assign.Rhs[0]
	} else {
		guard = n.Assign.(*ast.ExprStmt).X
	}
	x := s.expr(ast.Unparen(guard).(*ast.TypeAssertExpr).X)
	stmt := &ir.Stmt{Kind: ir.TypeSwitch, Pos: n.Pos(), Args: []*ir.Expr{x}}
	var seen []types.Type
	for _, clause := range n.Body.List {
		clause := clause.(*ast.CaseClause)
		c := &ir.Case{Pos: clause.Pos()}
		// Type arguments can make a case a repeat, or impossible, which Go would not compile.
		for _, t := range s.exprs(clause.List) {
			if t.Op == ir.OpType && !canHold(x.Type, t.Type) {
				continue
			}
			if len(s.typeArgs) == 0 || !slices.ContainsFunc(seen, func(u types.Type) bool { return types.Identical(t.Type, u) }) {
				c.Args, seen = append(c.Args, t), append(seen, t.Type)
			}
		}
		if len(c.Args) == 0 && len(clause.List) > 0 {
			continue
		}
		if obj := s.pkg.Info.Implicits[clause]; obj != nil {
			v := s.declare(obj)
			if c.Vars = []*ir.Var{v}; len(c.Args) == 1 && len(clause.List) > 1 && c.Args[0].Op == ir.OpType {
				c.Vars[0] = s.fn.Temp(v.Name, c.Args[0].Type)
				c.Bind = one(ir.Let(v, ir.Ref(c.Vars[0])))
			}
		}
		c.Body = s.within(stmt, label, clause.Body)
		stmt.Cases = append(stmt.Cases, c)
	}
	return stmt
}

// canHold reports whether Go compiles an assertion from the interface to t.
func canHold(iface, t types.Type) bool {
	return types.AssertableTo(iface.Underlying().(*types.Interface), t)
}

func (s *scope) selectStmt(n *ast.SelectStmt, label string) *ir.Stmt {
	stmt := &ir.Stmt{Kind: ir.Select, Pos: n.Pos()}
	for _, clause := range n.Body.List {
		clause := clause.(*ast.CommClause)
		c := &ir.Case{Pos: clause.Pos()}
		switch comm := clause.Comm.(type) {
		case *ast.SendStmt:
			c.Args = s.exprs([]ast.Expr{comm.Chan, comm.Value})
		case *ast.ExprStmt:
			c.Args = []*ir.Expr{s.expr(comm.X)}
		case *ast.AssignStmt:
			c.Args = s.exprs(comm.Rhs)
			elem := ir.RangeTypes(c.Args[0].Args[0].Type)[0]
			c.Vars, c.Body = s.bind(comm.Pos(), comm.Lhs, []types.Type{elem, ir.BoolType})
		}
		c.Body = append(c.Body, s.within(stmt, label, clause.Body)...)
		stmt.Cases = append(stmt.Cases, c)
	}
	return stmt
}
