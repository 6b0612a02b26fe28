package c

import (
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/templates"
)

func (p *printer) stmts(list []*ir.Stmt) {
	for _, s := range list {
		if p.Lexer.skips(s) {
			continue
		}
		p.moveTo(s.Pos)
		first := len(p.out)
		p.stmt(s)
		if at := p.pkg.Position(s.Pos); at.Line > 0 && first < len(p.out) && p.out[first].Line == "" {
			p.out[first].Line = strconv.Itoa(at.Line) + " " + templates.CString(filepath.Base(at.File))
		}
	}
}

func (p *printer) nested(list []*ir.Stmt) []*Node { return p.collect(func() { p.stmts(list) }) }

func (p *printer) stmt(s *ir.Stmt) {
	switch s.Kind {
	case ir.Declare:
		p.clear(p.variable(s.Vars[0]), s.Vars[0].Type)
	case ir.Assign:
		p.assignment(s)
	case ir.Eval, ir.Rescue:
		p.evaluate(s.Args[0])
	case ir.Defer:
		p.deferCall(s)
	case ir.Return:
		p.leave(s)
	case ir.Block:
		p.stmts(s.Body)
	case ir.If:
		p.choose(s.Args[0], func() { p.stmts(s.Body) }, func() { p.stmts(s.Else) })
	case ir.Loop:
		p.loop(s)
	case ir.Range:
		p.rangeLoop(s)
	case ir.Switch:
		p.switchStmt(s)
	case ir.Label:
		p.place(p.labelAt(jump{s, ir.Goto}, s.Name))
	case ir.Goto, ir.Break, ir.Continue:
		p.branch(s)
	case ir.Suspend:
		p.machine.suspend(s)
	case ir.Call:
		p.machine.enter(s)
	case ir.Go:
		p.refuse("goroutines", "step several generators from the main loop")
	case ir.TypeSwitch:
		p.refuse("type switches", "use a struct with a field that says which kind it is")
	default:
		p.refuse("channels", "use yield and Send")
	}
}

func (p *printer) choose(cond *ir.Expr, then, otherwise func()) {
	node := block("if (" + bare(p.value(cond)) + ")")
	node.Body, node.Else = p.collect(then), p.collect(otherwise)
	p.out = append(p.out, node)
}

func (p *printer) assignment(s *ir.Stmt) {
	if s.Tok == token.ASSIGN {
		p.assign(s.Lhs, s.Args)
		return
	}
	lhs := s.Lhs[0]
	operand, op := ir.Int(1), map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
	if operand.Type = lhs.Type; len(s.Args) > 0 {
		operand, op = s.Args[0], s.Tok-token.ADD_ASSIGN+token.ADD
	}
	p.settle(lhs)
	p.settle(operand)
	target := p.expr(lhs)
	p.settled[lhs] = []string{target}
	p.store(target, p.expr(ir.Binary(lhs, op, operand)), lhs.Type)
}

func (p *printer) target(lhs *ir.Expr) string {
	if lhs.Op == ir.OpVar {
		return p.variable(lhs.Var)
	}
	if lhs.Op == ir.OpGlobal {
		p.refuse("assigning to the package-level "+lhs.Obj.Name(), "use a state field, or an extern function")
	}
	return p.expr(lhs)
}

// assign evaluates all its operands before it stores any.
func (p *printer) assign(lhs, rhs []*ir.Expr) {
	for _, e := range slices.Concat(lhs, rhs) {
		p.settle(e)
	}
	var targets, values []string
	for _, e := range lhs {
		switch {
		case e.Op == ir.OpBlank:
			targets = append(targets, "")
		case e.Op == ir.OpVar || len(lhs) == 1:
			targets = append(targets, p.target(e))
		default:
			place := p.temp("place", types.NewPointer(e.Type))
			p.emit(place, " = &", p.target(e), ";")
			targets = append(targets, "(*"+place+")")
		}
	}
	if len(lhs) != len(rhs) {
		if values = p.settled[rhs[0]]; len(values) != len(lhs) {
			p.expr(rhs[0]) // which refuses it
			return
		}
	}
	for i, e := range rhs[:len(lhs)-len(values)] {
		overwritten := e.Any(func(used *ir.Expr) bool {
			return used.Op == ir.OpVar && slices.ContainsFunc(lhs[:i], func(to *ir.Expr) bool { return to.Op != ir.OpVar && to.Op != ir.OpBlank || to.Var == used.Var }) ||
				i > 0 && refers(used.Type)
		})
		switch {
		case lhs[i].Op == ir.OpBlank && e.Op == ir.OpZero, e.Op == ir.OpZero && len(lhs) == 1:
			values = append(values, "")
		case overwritten:
			values = append(values, p.copied(e))
		case lhs[i].Op == ir.OpBlank:
			values = append(values, p.expr(e))
		default:
			values = append(values, p.as(e, lhs[i].Type))
		}
	}
	for i, to := range targets {
		switch {
		case to == "" && values[i] != "":
			p.emit("(void)", values[i], ";")
		case to != "" && values[i] == "":
			p.clear(to, lhs[i].Type)
		case to != "":
			p.store(to, values[i], lhs[i].Type)
		}
	}
}

func (p *printer) branch(s *ir.Stmt) {
	innermost := len(p.loops) > 0 && p.loops[len(p.loops)-1] == s.Target
	switch {
	case s.Kind == ir.Goto:
		p.emit(p.labelAt(jump{s.Target, ir.Goto}, s.Target.Name).jump())
	case s.Kind == ir.Break && innermost:
		p.emit("break;")
	default:
		p.emit(p.exitOf(s.Target, s.Kind).jump())
	}
}

func (p *printer) exitOf(s *ir.Stmt, kind ir.Kind) *label {
	return p.labelAt(jump{s, kind}, map[ir.Kind]string{ir.Break: "end ", ir.Continue: "next "}[kind]+s.Name)
}

// repeat emits a loop whose passes start with first and end with last.
func (p *printer) repeat(s *ir.Stmt, header string, first, last []*Node) {
	p.loops = append(p.loops, s)
	body := p.nested(s.Body)
	p.loops = p.loops[:len(p.loops)-1]
	p.out = append(p.out, block(header, slices.Concat(first, body, []*Node{p.exitOf(s, ir.Continue).node}, last)...))
	p.place(p.exitOf(s, ir.Break))
}

func (p *printer) loop(s *ir.Stmt) {
	var cond, step string
	first := p.collect(func() {
		if len(s.Args) > 0 {
			cond = bare(p.value(s.Args[0]))
		}
	})
	if len(first) > 0 {
		first, cond = append(first, simple("if (!("+cond+")) break;")), ""
	}
	last := p.nested(s.Post)
	if len(last) == 1 && !last[0].Braces && strings.Count(last[0].Text, ";") == 1 && !strings.HasPrefix(last[0].Text, "if ") && !strings.HasPrefix(last[0].Text, "goto ") {
		step, last = " "+strings.TrimSuffix(last[0].Text, ";"), nil
	}
	header := "for (; " + cond + ";" + step + ")"
	if step == "" && cond != "" {
		header = "while (" + cond + ")"
	} else if cond == "" {
		header = "for (;;" + step + ")"
	}
	p.repeat(s, header, first, last)
}

// rangeLoop prints a range whose body does not suspend.
func (p *printer) rangeLoop(s *ir.Stmt) {
	x := s.Args[0]
	p.settle(x)
	if before := len(p.findings); p.typ(x.Type) != "" && len(p.findings) > before {
		return
	}
	give := func(i int, value string) {
		if i < len(s.Vars) {
			p.store(p.variable(s.Vars[i]), value, s.Vars[i].Type)
		}
	}
	array, isArray := x.Type.Underlying().(*types.Array)
	if !isArray || len(s.Vars) > 1 {
		p.settled[x] = []string{p.copied(x)}
	}
	counter := p.temp("index", ir.RangeTypes(x.Type)[0])
	p.emit(counter, " = 0;")
	limit, step := "", " "+counter+"++"
	var list sequence
	switch {
	case ir.Is(x.Type, types.IsInteger):
		limit = p.expr(x)
	case isArray && len(s.Vars) < 2:
		limit = strconv.FormatInt(array.Len(), 10)
	default:
		list = p.sequence(x)
		limit = "(int64_t)" + list.len
	}
	first := p.collect(func() {
		if give(0, counter); !ir.Is(x.Type, types.IsString) {
			give(1, list.at+"["+counter+"]")
			return
		}
		char := p.temp("rune", types.Typ[types.Int32])
		p.emit("duff_next_rune(", p.expr(x), ", ", counter, ", &", char, ", &", counter, ");")
		give(1, char)
		step = ""
	})
	p.repeat(s, "for (; "+counter+" < "+limit+";"+step+")", first, nil)
}

// switchStmt prints a chain of ifs: a C switch would take the machine's cases.
func (p *printer) switchStmt(s *ir.Stmt) {
	var tag *ir.Expr
	if len(s.Args) > 0 {
		tag = s.Args[0]
		p.settle(tag)
		p.settled[tag] = []string{p.copied(tag)}
		p.emit("(void)", p.settled[tag][0], ";")
	}
	starts := make([]*label, len(s.Cases))
	for i := range starts {
		starts[i] = p.labelAt(jump{s: &ir.Stmt{}}, "clause")
	}
	body := func(i int) {
		p.place(starts[i])
		if p.stmts(s.Cases[i].Body); s.Cases[i].Fallthrough {
			p.emit(starts[i+1].jump())
		}
	}
	var chain func(i int)
	chain = func(i int) {
		if i == len(s.Cases) {
			if other := slices.IndexFunc(s.Cases, func(c *ir.Case) bool { return len(c.Args) == 0 }); other >= 0 {
				body(other)
			}
			return
		}
		var cond *ir.Expr
		for _, test := range s.Cases[i].Args {
			if tag != nil {
				test = ir.Binary(tag, token.EQL, test)
			}
			if cond != nil {
				test = ir.Binary(cond, token.LOR, test)
			}
			cond = test
		}
		if cond == nil {
			chain(i + 1)
		} else {
			p.choose(cond, func() { body(i) }, func() { chain(i + 1) })
		}
	}
	chain(0)
	p.place(p.exitOf(s, ir.Break))
}
