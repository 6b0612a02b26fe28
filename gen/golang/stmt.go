package golang

import (
	"go/token"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
)

func simple(text string) *Node { return &Node{Kind: "simple", Text: text} }

func (p *printer) stmts(list []*ir.Stmt) (nodes []*Node) {
	for _, s := range list {
		if s.Pos.IsValid() {
			p.pos = s.Pos
		}
		printed := p.stmt(s)
		for _, node := range printed {
			if node.Line == "" {
				node.Line = p.line(s.Pos)
			}
		}
		nodes = append(nodes, printed...)
	}
	return nodes
}

func (p *printer) stmt(s *ir.Stmt) []*Node {
	if p.machine != nil {
		if nodes, ok := p.machine.stmt(s); ok {
			return nodes
		}
	}
	var node *Node
	switch s.Kind {
	case ir.Declare:
		node = p.declare(s.Vars[0])
	case ir.Assign:
		return p.assign(s)
	case ir.Eval:
		node = simple(p.expr(s.Args[0]))
	case ir.Send:
		node = simple(p.expr(s.Args[0]) + " <- " + p.expr(s.Args[1]))
	case ir.Go:
		node = simple("go " + p.expr(s.Args[0]))
	case ir.Defer:
		node = simple("defer " + p.expr(s.Args[0]))
	case ir.Rescue:
		call := simple(p.expr(s.Args[0]))
		call.Line = p.line(s.Pos)
		node = &Node{Kind: "rescue", Text: p.expr(s.Lhs[0]), Label: p.newName("panicked"), Body: []*Node{call}, Stop: p.machine.stop(nil)}
	case ir.Return:
		node = simple(strings.TrimSpace("return " + p.exprs(s.Args)))
	case ir.Block:
		node = p.block(s.Body)
	case ir.If:
		node = p.ifStmt(s)
	case ir.Loop, ir.Range, ir.Switch, ir.TypeSwitch, ir.Select:
		node = p.breakable(s)
	case ir.Label:
		if !p.jumpedTo[s] {
			return nil
		}
		node = &Node{Kind: "label", Text: p.label(s)}
	case ir.Goto:
		node = simple("goto " + p.label(s.Target))
	case ir.Break, ir.Continue:
		node = p.branch(s)
	default:
		panic("unlowered statement in " + p.Name)
	}
	return []*Node{node}
}

func (p *printer) declare(v *ir.Var) *Node {
	if !p.inPlace(v) {
		return simple(p.target(v) + " = " + p.zero(v.Type))
	}
	p.declared[v] = &Node{Kind: "simple", Text: "var " + p.local(v) + " " + p.typ(v.Type), declares: true}
	return p.declared[v]
}

func (p *printer) assignee(e *ir.Expr) string {
	if e.Op == ir.OpVar {
		return p.target(e.Var)
	}
	return p.expr(e)
}

func (p *printer) assign(s *ir.Stmt) (nodes []*Node) {
	var lhs []string
	for _, e := range s.Lhs {
		lhs = append(lhs, p.assignee(e))
	}
	left := strings.Join(lhs, ", ")
	if len(s.Args) == 0 {
		return []*Node{simple(left + s.Tok.String())}
	}
	fresh := slices.DeleteFunc(slices.Clone(s.Vars), func(v *ir.Var) bool { return !p.inPlace(v) })
	if len(fresh) > 0 && canDefine(s, fresh) {
		var values []string
		for i, e := range s.Args {
			if len(s.Args) == len(s.Lhs) && s.Lhs[i].Op == ir.OpVar {
				values = append(values, p.typed(e, s.Lhs[i].Var.Type))
			} else {
				values = append(values, p.expr(e))
			}
		}
		node := &Node{Kind: "simple", Text: left + " := " + strings.Join(values, ", "), declares: true}
		for _, v := range fresh {
			p.declared[v] = node
		}
		return []*Node{node}
	}
	for _, v := range fresh {
		nodes = append(nodes, p.declare(v))
	}
	return append(nodes, simple(left+" "+s.Tok.String()+" "+p.exprs(s.Args)))
}

// canDefine reports whether := would declare just the fresh variables, each
// with its own type.
func canDefine(s *ir.Stmt, fresh []*ir.Var) bool {
	for i, lhs := range s.Lhs {
		if lhs.Op == ir.OpBlank {
			continue
		}
		if !slices.Contains(fresh, lhs.Var) {
			return false
		}
		if len(s.Args) != len(s.Lhs) {
			given := ir.Values(s.Args[0].Type)[i]
			if !hasType(&ir.Expr{Op: ir.OpVar, Type: given}, lhs.Var.Type) || i == 1 && s.Args[0].Op != ir.OpCall && lhs.Var.Type != ir.BoolType {
				return false
			}
		}
	}
	return true
}

// block puts an init statement back into the header that it came from.
func (p *printer) block(list []*ir.Stmt) *Node {
	nodes := p.stmts(list)
	if len(list) == 2 && len(nodes) == 2 && list[0].Kind == ir.Assign && !strings.Contains(nodes[0].Text, "{") &&
		!slices.ContainsFunc(list[0].Vars, func(v *ir.Var) bool { return !p.read[v] }) {
		init, node := nodes[0].Text, nodes[1]
		switch list[1].Kind {
		case ir.If:
			node.Text = init + "; " + node.Text
			return node
		case ir.Switch, ir.TypeSwitch:
			node.Text = "switch " + init + ";" + strings.TrimPrefix(node.Text, "switch")
			return node
		case ir.Loop:
			if node.Text = init + node.Text; len(list[1].Post) == 0 {
				node.Text = init + "; " + node.Text[len(init):] + ";"
			}
			return node
		}
	}
	return &Node{Kind: "block", Body: nodes}
}

func (p *printer) ifStmt(s *ir.Stmt) *Node {
	node := &Node{Kind: "if", Text: p.header(s.Args[0])}
	node.Body, node.Else = p.stmts(s.Body), p.stmts(s.Else)
	if len(node.Else) == 1 && node.Else[0].Kind == "if" {
		node.ElseIf, node.Else = node.Else[0], nil
	}
	return node
}

func (p *printer) branch(s *ir.Stmt) *Node {
	keyword := "break"
	if s.Kind == ir.Continue {
		keyword = "continue"
	}
	innermost := true
	for _, outer := range slices.Backward(p.enclosing) {
		if outer.stmt == s.Target {
			if innermost {
				return simple(keyword)
			}
			outer.node.Label = p.label(s.Target)
			break
		}
		innermost = innermost && s.Kind == ir.Continue && outer.node.Kind != "loop"
	}
	return simple(keyword + " " + p.label(s.Target))
}

func (p *printer) breakable(s *ir.Stmt) *Node {
	node := &Node{Kind: "switch"}
	p.enclosing = append(p.enclosing, enclosing{s, node})
	defer func() { p.enclosing = p.enclosing[:len(p.enclosing)-1] }()
	switch s.Kind {
	case ir.Loop:
		node.Kind = "loop"
		p.loop(s, node)
	case ir.Range:
		node.Kind, node.Text = "loop", "range "+p.header(s.Args[0])
		node.Body = p.stmts(s.Body)
		node.Text = p.bound(s.Vars, &node.Body) + node.Text
	case ir.TypeSwitch:
		p.typeSwitch(s, node)
	default:
		if node.Text = "select"; s.Kind == ir.Switch {
			node.Text = "switch"
		}
		if len(s.Args) > 0 {
			node.Text += " " + p.header(s.Args[0])
		}
		for _, c := range s.Cases {
			node.Clauses = append(node.Clauses, p.clause(s, c))
		}
	}
	return node
}

func (p *printer) loop(s *ir.Stmt, node *Node) {
	if len(s.Args) > 0 {
		node.Text = p.header(s.Args[0])
	}
	if post := p.stmts(s.Post); len(post) == 1 && !strings.Contains(post[0].Text, "{") {
		node.Text = "; " + node.Text + "; " + post[0].Text
	} else if len(post) > 0 {
		node.Text = "; " + node.Text + "; " + p.render("func", &Func{Header: "()", Body: post}) + "()"
	}
	node.Body = p.stmts(s.Body)
}

// bound returns the "k, v := " of a range or a receive, whose body is printed.
func (p *printer) bound(vars []*ir.Var, body *[]*Node) string {
	var names []string
	for _, v := range vars {
		name := "_"
		if p.varNames[v] != "" {
			if name = p.local(v); !p.read[v] {
				*body = slices.Insert(*body, 0, simple("_ = "+name))
			}
		}
		names = append(names, name)
	}
	for len(names) > 0 && names[len(names)-1] == "_" {
		names = names[:len(names)-1]
	}
	if len(names) == 0 {
		return ""
	}
	return strings.Join(names, ", ") + " := "
}

func (p *printer) clause(s *ir.Stmt, c *ir.Case) *Node {
	node := &Node{Text: "default", Line: p.line(c.Pos)}
	operands := p.exprs(c.Args)
	node.Body = p.stmts(slices.Concat(c.Bind, c.Body))
	switch {
	case len(c.Args) == 0:
	case s.Kind != ir.Select:
		node.Text = "case " + operands
	case len(c.Args) == 2:
		node.Text = "case " + p.expr(c.Args[0]) + " " + token.ARROW.String() + " " + p.expr(c.Args[1])
	default:
		node.Text = "case " + p.bound(c.Vars, &node.Body) + operands
	}
	if c.Fallthrough && !p.ends(c.Body) {
		node.Body = append(node.Body, simple("fallthrough"))
	}
	return node
}

// ends reports whether control is known not to reach the end of list.
func (p *printer) ends(list []*ir.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	last := list[len(list)-1]
	falls, known := p.plan.Falls[last]
	return known && !falls || last.Jumps()
}

// typeSwitch gives the variables of all the clauses one name, as Go requires.
func (p *printer) typeSwitch(s *ir.Stmt, node *Node) {
	vars, name := s.Declared(), ""
	if len(vars) > 0 {
		name = p.newName(vars[0].Name)
	}
	for _, v := range vars {
		p.varNames[v] = name
	}
	guard := p.primary(s.Args[0])
	if strings.Contains(guard, "{") {
		guard = "(" + guard + ")"
	}
	written := false
	for _, c := range s.Cases {
		node.Clauses = append(node.Clauses, p.clause(s, c))
		ir.WalkExprs(c.Body, func(e *ir.Expr) { written = written || len(c.Vars) > 0 && e.Var == c.Vars[0] })
	}
	read := slices.ContainsFunc(vars, func(v *ir.Var) bool { return p.read[v] })
	if node.Text = "switch " + guard + ".(type)"; read || written {
		node.Text = "switch " + name + " := " + guard + ".(type)"
	}
	if written && !read {
		node.Clauses[0].Body = slices.Insert(node.Clauses[0].Body, 0, simple("_ = "+name))
	}
}
