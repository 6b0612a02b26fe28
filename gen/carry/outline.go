package carry

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/printer"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// An outline indexes the compiled source by position.
type outline struct {
	info *types.Info
	// places has the surroundings of each node, by where it starts.
	places map[token.Pos]*place
	// calls has the outermost call that starts at each position.
	calls map[token.Pos]*ast.CallExpr
	// definitions has the statements that set each variable, by its position.
	definitions map[token.Pos][]definition
	funcs       map[token.Pos]*function
}

type function struct {
	node   ast.Node
	defers []*ast.DeferStmt
	jumps  bool
}

// A place is a simple statement or a header, with what is around it.
type place struct {
	fn    *function
	stmt  ast.Stmt
	loops []ast.Stmt
	text  string
}

type definition struct {
	*place
	// elsewhere is set if a closure makes it, and so at any time.
	elsewhere bool
}

func newOutline(info *types.Info, roots []ast.Node) *outline {
	o := &outline{
		info: info, places: map[token.Pos]*place{}, calls: map[token.Pos]*ast.CallExpr{},
		definitions: map[token.Pos][]definition{}, funcs: map[token.Pos]*function{},
	}
	for _, root := range roots {
		ast.Walk(visitor{o, &place{}}, root)
	}
	return o
}

type visitor struct {
	*outline
	at *place
}

func (v visitor) Visit(node ast.Node) ast.Visitor {
	if node == nil {
		return nil
	}
	outer := v.at
	switch n := node.(type) {
	case *ast.FuncDecl:
		v.at = &place{fn: &function{node: n}}
		v.funcs[n.Name.Pos()] = v.at.fn
	case *ast.FuncLit:
		v.at = &place{fn: &function{node: n}}
		v.funcs[n.Pos()], v.places[n.Pos()] = v.at.fn, outer
		return v
	case *ast.CallExpr:
		if v.calls[n.Pos()] == nil {
			v.calls[n.Pos()] = n
		}
	case *ast.FuncType:
		return nil // it starts where its literal does
	case *ast.ValueSpec:
		// Each line of a var group stands for itself.
		v.at = &place{fn: outer.fn, stmt: outer.stmt, loops: outer.loops, text: brief("var " + oneLine(n))}
		for _, name := range n.Names {
			v.define(name)
		}
	case *ast.BlockStmt, *ast.LabeledStmt:
	case ast.Stmt:
		v.at = &place{fn: outer.fn, stmt: n, loops: outer.loops}
		v.statement(n)
	}
	v.places[node.Pos()] = v.at
	return v
}

func (v visitor) statement(stmt ast.Stmt) {
	var targets []ast.Expr
	switch n := stmt.(type) {
	case *ast.ForStmt:
		v.at.loops = append(slices.Clip(v.at.loops), n)
	case *ast.RangeStmt:
		v.at.loops, targets = append(slices.Clip(v.at.loops), n), []ast.Expr{n.Key, n.Value}
		v.funcs[n.For] = &function{node: n}
	case *ast.DeferStmt:
		v.at.fn.defers = append(v.at.fn.defers, n)
	case *ast.BranchStmt:
		v.at.fn.jumps = v.at.fn.jumps || n.Tok == token.GOTO
	case *ast.AssignStmt:
		targets = n.Lhs
	case *ast.IncDecStmt:
		targets = []ast.Expr{n.X}
	}
	for _, target := range targets {
		v.define(rootIdent(target))
	}
}

func (v visitor) define(name *ast.Ident) {
	if name == nil || name.Name == "_" {
		return
	}
	declared := name.Pos() // the variable of a type switch is no one object
	if obj := v.info.ObjectOf(name); obj != nil {
		declared = obj.Pos()
	}
	elsewhere := declared < v.at.fn.node.Pos() || declared > v.at.fn.node.End()
	v.definitions[declared] = append(v.definitions[declared], definition{v.at, elsewhere})
}

func rootIdent(e ast.Expr) *ast.Ident {
	switch e := e.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return rootIdent(e.X)
	case *ast.IndexExpr:
		return rootIdent(e.X)
	case *ast.StarExpr:
		return rootIdent(e.X)
	case *ast.ParenExpr:
		return rootIdent(e.X)
	}
	return nil
}

// reach returns the position before which statements can have run when control
// is at pos.
func (p *place) reach(pos token.Pos) token.Pos {
	switch _, deferred := p.stmt.(*ast.DeferStmt); {
	case p.fn.jumps, deferred:
		return p.fn.node.End()
	case len(p.loops) > 0:
		return p.loops[0].End()
	}
	return pos
}

func (p *place) String() string {
	if p.text == "" && p.stmt != nil {
		p.text = header(p.stmt)
	}
	return p.text
}

// header returns a statement without the statements under it.
func header(stmt ast.Stmt) string {
	none := &ast.BlockStmt{}
	switch n := stmt.(type) {
	case *ast.IfStmt:
		stmt = &ast.IfStmt{Cond: n.Cond, Body: none}
	case *ast.ForStmt:
		stmt = &ast.ForStmt{Init: n.Init, Cond: n.Cond, Post: n.Post, Body: none}
	case *ast.RangeStmt:
		stmt = &ast.RangeStmt{Key: n.Key, Value: n.Value, Tok: n.Tok, X: n.X, Body: none}
	case *ast.SwitchStmt:
		stmt = &ast.SwitchStmt{Tag: n.Tag, Body: none}
	case *ast.TypeSwitchStmt:
		stmt = &ast.TypeSwitchStmt{Assign: n.Assign, Body: none}
	case *ast.SelectStmt:
		stmt = &ast.SelectStmt{Body: none}
	case *ast.CaseClause:
		stmt = &ast.CaseClause{List: n.List}
	case *ast.CommClause:
		stmt = &ast.CommClause{Comm: n.Comm}
	}
	return brief(strings.TrimSuffix(oneLine(stmt), " { }"))
}

// oneLine prints node without regard to how it was laid out.
func oneLine(node ast.Node) string {
	var text strings.Builder
	_ = printer.Fprint(&text, token.NewFileSet(), node) // a Builder does not fail
	var lines []string
	for line := range strings.Lines(text.String()) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, " ")
}

// maxBrief is where a statement is cut short, to keep lock files readable.
const maxBrief = 100

func brief(text string) string {
	if runes := []rune(text); len(runes) > maxBrief {
		return string(runes[:maxBrief]) + "... " + digest(text)
	}
	return text
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:8])
}
