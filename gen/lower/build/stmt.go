package build

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
)

func (s *scope) stmts(list []ast.Stmt) []*ir.Stmt {
	var out []*ir.Stmt
	for _, stmt := range list {
		out = append(out, s.stmt(stmt)...)
	}
	return out
}

func (s *scope) stmt(stmt ast.Stmt) []*ir.Stmt { return s.labeledStmt(stmt, "") }

func one(s *ir.Stmt) []*ir.Stmt { return []*ir.Stmt{s} }

// labeledStmt builds a statement that break and continue can call label.
func (s *scope) labeledStmt(stmt ast.Stmt, label string) []*ir.Stmt {
	switch n := stmt.(type) {
	case nil, *ast.EmptyStmt:
		return nil
	case *ast.DeclStmt:
		return s.decl(n.Decl.(*ast.GenDecl))
	case *ast.LabeledStmt:
		outer := s.point
		s.point = strings.TrimPrefix(n.Label.Name, preludePrefix)
		defer func() { s.point = outer }()
		return append(one(s.label(n.Label.Name)), s.labeledStmt(n.Stmt, n.Label.Name)...)
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(n.X).(*ast.CallExpr); ok && s.pkg.Delegations[call] {
			return s.delegateStmt(s.expr(call))
		} else if ok {
			if hook := s.hook(call, false); hook != nil {
				return one(hook)
			}
		}
		return one(ir.Do(s.expr(n.X)))
	case *ast.SendStmt:
		return one(&ir.Stmt{Kind: ir.Send, Pos: n.Pos(), Args: s.exprs([]ast.Expr{n.Chan, n.Value})})
	case *ast.IncDecStmt:
		return one(&ir.Stmt{Kind: ir.Assign, Pos: n.Pos(), Tok: n.Tok, Lhs: []*ir.Expr{s.expr(n.X)}})
	case *ast.AssignStmt:
		return s.assign(n.Pos(), n.Lhs, n.Tok, n.Rhs)
	case *ast.GoStmt:
		stmt := &ir.Stmt{Kind: ir.Go, Pos: n.Pos()}
		s.opaquely(func() { stmt.Args = []*ir.Expr{s.expr(n.Call)} })
		return one(stmt)
	case *ast.DeferStmt:
		return one(s.deferStmt(n))
	case *ast.ReturnStmt:
		return one(ir.Returning(s.exprs(n.Results)...).At(n.Pos()))
	case *ast.BranchStmt:
		return s.branch(n)
	case *ast.BlockStmt:
		return one(ir.Group(s.stmts(n.List)...))
	case *ast.IfStmt:
		return s.after(n.Init, func() *ir.Stmt { return s.ifStmt(n) })
	case *ast.ForStmt:
		return s.forStmt(n, label)
	case *ast.RangeStmt:
		if ir.SignatureOf(s.typeOf(n.X)) != nil {
			return s.rangeFunc(n, label)
		}
		return s.nativeRange(n, label)
	case *ast.SwitchStmt:
		return s.after(n.Init, func() *ir.Stmt { return s.switchStmt(n, label) })
	case *ast.TypeSwitchStmt:
		return s.after(n.Init, func() *ir.Stmt { return s.typeSwitch(n, label) })
	case *ast.SelectStmt:
		return one(s.selectStmt(n, label))
	}
	panic(fmt.Sprintf("unexpected statement %T", stmt))
}

// after builds a statement in a block with its init statement.
func (s *scope) after(init ast.Stmt, build func() *ir.Stmt) []*ir.Stmt {
	if init == nil {
		return one(build())
	}
	first := s.stmt(init)
	return one(ir.Group(append(first, build())...))
}

func (s *scope) decl(decl *ast.GenDecl) (out []*ir.Stmt) {
	for i, spec := range decl.Specs {
		value, ok := spec.(*ast.ValueSpec)
		switch {
		case !ok:
		case decl.Tok == token.CONST:
			// Where the next line repeats an expression, go/types keeps only its meaning there.
			if i+1 == len(decl.Specs) || len(decl.Specs[i+1].(*ast.ValueSpec).Values) > 0 {
				s.constSpec(value)
			}
		case len(value.Values) > 0:
			var names []ast.Expr
			for _, name := range value.Names {
				names = append(names, name)
			}
			assign := s.assign(value.Pos(), names, token.DEFINE, value.Values)
			if value.Type != nil && len(assign) > 0 && len(names) == len(value.Values) {
				// var _ uint64 = 1 << 63 needs its type.
				for i, lhs := range assign[0].Lhs {
					if lhs.Op == ir.OpBlank {
						assign[0].Args[i] = ir.Convert(s.typeOf(value.Type), assign[0].Args[i])
					}
				}
			}
			out = append(out, assign...)
		default:
			for _, name := range value.Names {
				if v := s.defined(name); v != nil {
					out = append(out, ir.Var0(v).At(name.Pos()))
				}
			}
		}
	}
	return out
}

// constSpec notes the expressions of the constants that do not depend on iota.
func (s *scope) constSpec(spec *ast.ValueSpec) {
	for i, value := range spec.Values {
		counts := false
		ast.Inspect(value, func(n ast.Node) bool {
			id, ok := n.(*ast.Ident)
			counts = counts || ok && id.Name == "iota"
			return true
		})
		if !counts {
			s.consts[s.pkg.Info.Defs[spec.Names[i]]] = value
		}
	}
}

// defined returns the local variable that e declares, or nil.
func (s *scope) defined(e ast.Expr) *ir.Var {
	if id, ok := e.(*ast.Ident); ok && id.Name != "_" && s.pkg.Info.Defs[id] != nil {
		if v := s.declare(s.pkg.Info.Defs[id]); v.Role == ir.Local {
			return v
		}
	}
	return nil
}

func (s *scope) assign(pos token.Pos, lhs []ast.Expr, tok token.Token, rhs []ast.Expr) []*ir.Stmt {
	stmt := &ir.Stmt{Kind: ir.Assign, Pos: pos, Tok: tok}
	if tok == token.DEFINE {
		stmt.Tok = token.ASSIGN
		for _, e := range lhs {
			if v := s.defined(e); v != nil {
				stmt.Vars = append(stmt.Vars, v)
			}
		}
	}
	stmt.Lhs = s.exprs(lhs)
	for i, e := range rhs {
		if literal, ok := e.(*ast.FuncLit); ok && stmt.Lhs[i].Op == ir.OpVar {
			stmt.Args = append(stmt.Args, s.closure(literal, stmt.Lhs[i].Var.Name))
		} else {
			stmt.Args = append(stmt.Args, s.expr(e))
		}
	}
	// _ = x only quietens the compiler, and must not keep x alive.
	if len(lhs) == 1 && stmt.Lhs[0].Op == ir.OpBlank && stmt.Args[0].Op == ir.OpVar {
		return nil
	}
	return one(stmt)
}

func (s *scope) deferStmt(n *ast.DeferStmt) *ir.Stmt {
	if hook := s.hook(n.Call, true); hook != nil {
		return hook
	}
	stmt := &ir.Stmt{Kind: ir.Defer, Pos: n.Pos(), Func: s.owner}
	if s.pkg.Delegations[n.Call] {
		s.errorf(n.Pos(), "yieldFrom cannot be deferred directly").Notef("write defer func() { yieldFrom(...) }()")
	}
	if stmt.Args = []*ir.Expr{s.expr(n.Call)}; stmt.Args[0].Op == ir.OpCall {
		stmt.Args[0].Call.Charged = false
	}
	if s.fn != s.owner {
		// The closure that a range body becomes has to capture the owner's defers.
		if s.owner.DeferOrder == nil {
			s.owner.DeferOrder = s.owner.Temp("deferred", types.NewSlice(ir.IntType))
		}
		stmt.Lhs = []*ir.Expr{ir.Ref(s.owner.DeferOrder)}
	}
	return stmt
}

func (s *scope) label(name string) *ir.Stmt {
	if name == "_" {
		return ir.NewLabel(name)
	}
	if s.labels[name] == nil {
		s.labels[name] = ir.NewLabel(strings.TrimPrefix(name, preludePrefix))
	}
	return s.labels[name]
}

func (s *scope) branch(n *ast.BranchStmt) []*ir.Stmt {
	kind, target := ir.Break, s.breaks
	switch n.Tok {
	case token.FALLTHROUGH:
		return nil
	case token.GOTO:
		return append(s.spend(n.Pos()), ir.Jump(ir.Goto, s.label(n.Label.Name)).At(n.Pos()))
	case token.CONTINUE:
		kind, target = ir.Continue, s.continues
	}
	if n.Label != nil {
		target = s.labeled[n.Label.Name]
	}
	return one(ir.Jump(kind, target).At(n.Pos()))
}

// within builds the statements inside a loop, switch or select.
func (s *scope) within(target *ir.Stmt, label string, list []ast.Stmt) []*ir.Stmt {
	breaks, continues := s.breaks, s.continues
	defer func() { s.breaks, s.continues = breaks, continues }()
	s.breaks, s.labeled[label], target.Name = target, target, label
	if target.Kind == ir.Loop || target.Kind == ir.Range {
		s.continues = target
	}
	return s.stmts(list)
}

func (s *scope) ifStmt(n *ast.IfStmt) *ir.Stmt {
	stmt := ir.When(s.expr(n.Cond)).At(n.Cond.Pos())
	stmt.Body = s.stmts(n.Body.List)
	if block, ok := n.Else.(*ast.BlockStmt); ok {
		stmt.Else = s.stmts(block.List)
	} else {
		stmt.Else = s.stmt(n.Else)
	}
	return stmt
}

func (s *scope) forStmt(n *ast.ForStmt, label string) []*ir.Stmt {
	loop, init := &ir.Stmt{Kind: ir.Loop, Pos: n.Pos()}, s.stmt(n.Init)
	if n.Cond != nil {
		loop.Args = []*ir.Expr{s.expr(n.Cond)}
	}
	loop.Post = s.stmt(n.Post)
	loop.Body = append(s.spend(n.Pos()), s.within(loop, label, n.Body.List)...)
	if len(init) == 0 {
		return one(loop)
	}
	loop.PerPass = slices.Clone(init[0].Vars)
	return one(ir.Group(append(init, loop)...))
}

func rangeOperands(n *ast.RangeStmt) []ast.Expr {
	return slices.DeleteFunc([]ast.Expr{n.Key, n.Value}, func(e ast.Expr) bool { return e == nil })
}

func (s *scope) nativeRange(n *ast.RangeStmt, label string) []*ir.Stmt {
	x := s.expr(n.X)
	if x.Const != nil && ir.Is(x.Type, types.IsInteger) && n.Key != nil && s.pkg.Info.TypeOf(n.Key) != nil {
		// The constant takes its type from the variable.
		if t := s.typeOf(n.Key); ir.Is(t, types.IsInteger) && !types.Identical(t, ir.IntType) {
			x = ir.Convert(t, x)
		}
	}
	loop := s.rangeBody(n, label)
	loop.Args, loop.Body = []*ir.Expr{x}, append(s.spend(n.Pos()), loop.Body...)
	return one(loop)
}

// rangeBody returns a Range that lacks only its operand.
func (s *scope) rangeBody(n *ast.RangeStmt, label string) *ir.Stmt {
	loop := &ir.Stmt{Kind: ir.Range, Pos: n.Pos()}
	var assign []*ir.Stmt
	loop.Vars, assign = s.bind(n.Pos(), rangeOperands(n), ir.RangeTypes(s.typeOf(n.X)))
	loop.Body = append(assign, s.within(loop, label, n.Body.List)...)
	return loop
}

// bind returns the variables that a range or a receive declares. Where it
// assigns instead, they are temporaries, and the assignment is returned too.
func (s *scope) bind(pos token.Pos, operands []ast.Expr, given []types.Type) (vars []*ir.Var, assign []*ir.Stmt) {
	stmt := &ir.Stmt{Kind: ir.Assign, Pos: pos, Tok: token.ASSIGN}
	for i, e := range operands {
		v := s.defined(e)
		if v == nil {
			lhs := s.expr(e)
			if v = s.fn.Temp("_", given[i]); lhs.Op != ir.OpBlank {
				if v.Name = "each"; ir.Is(given[i], types.IsInteger|types.IsBoolean) && !ir.IsInterface(lhs.Type) {
					v.Type = lhs.Type
				}
				stmt.Lhs, stmt.Args = append(stmt.Lhs, lhs), append(stmt.Args, ir.Ref(v))
				assign = one(stmt)
			}
		}
		vars = append(vars, v)
	}
	return vars, assign
}
