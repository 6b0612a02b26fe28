package c

import (
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
)

// A printer writes one C function.
type printer struct {
	*generator
	names, labels ir.Names
	fn            *Func
	vars          map[*ir.Var]string
	// unread holds the declarations of variables that nothing has read yet.
	unread map[string]bool
	out    []*Node
	// settled holds the temporaries in which calls have left their results.
	settled map[*ir.Expr][]string
	jumps   map[jump]*label
	// loops are the C loops that are being printed, innermost last.
	loops []*ir.Stmt
	// fail returns the statement that follows a bad index, a division by zero or
	// a panic, and leave is a return.
	fail  func() string
	leave func(*ir.Stmt)
	// machine is set while the machine's own code is printed.
	machine *machinePrinter
	// source is set while a helper is printed.
	source *ir.Func
	// deferred are the calls to make on leaving a helper, last first.
	deferred []*Node
}

// A jump is a place to go: the label s, or the end of s, or its next pass.
type jump struct {
	s    *ir.Stmt
	kind ir.Kind
}

// A label's node has no text until something jumps to it.
type label struct {
	name string
	node *Node
}

func (g *generator) newPrinter() *printer {
	p := &printer{
		generator: g, fn: &Func{}, vars: map[*ir.Var]string{}, unread: map[string]bool{},
		settled: map[*ir.Expr][]string{}, jumps: map[jump]*label{},
	}
	p.names.Taken = func(name string) bool {
		return isReserved(name) || g.declared[name] || strings.HasPrefix(name, g.data.Base+"_") || strings.HasPrefix(name, g.Name+"_")
	}
	p.labels.Taken = isReserved
	return p
}

func (p *printer) emit(parts ...string) { p.out = append(p.out, simple(strings.Join(parts, ""))) }

// collect returns what write emits.
func (p *printer) collect(write func()) []*Node {
	outer := p.out
	p.out = nil
	write()
	inner := p.out
	p.out = outer
	return inner
}

func (p *printer) newName(hint string) string {
	hint = identifier(hint)
	if strings.HasPrefix(hint+"_", p.data.Base+"_") || strings.HasPrefix(hint+"_", p.Name+"_") {
		hint = "the_" + hint
	}
	return p.names.New(hint)
}

// temp declares a variable. All stand at the top, where no jump passes them.
func (p *printer) temp(hint string, t types.Type) string {
	name := p.newName(hint)
	text := declaration(p.typ(t), name)
	if zero := p.zero(t); !p.isAggregate(t) {
		text += " = " + zero[strings.LastIndex(zero, ")")+1:]
	}
	p.fn.Locals = append(p.fn.Locals, text)
	return name
}

// variable returns v as an lvalue.
func (p *printer) variable(v *ir.Var) string {
	if home := p.plan.Homes[v]; home != nil && home.Resident {
		return p.field(home.Field)
	}
	if p.vars[v] == "" {
		p.moveTo(v.Pos)
		p.vars[v] = p.temp(v.Name, v.Type)
		p.unread[p.vars[v]] = true
	}
	return p.vars[v]
}

func (p *printer) read(v *ir.Var) string {
	name := p.variable(v)
	delete(p.unread, name)
	return name
}

func (p *printer) labelAt(to jump, hint string) *label {
	if p.jumps[to] == nil {
		p.jumps[to] = &label{p.labels.New(identifier(hint)), &Node{}}
	}
	return p.jumps[to]
}

func (l *label) jump() string {
	l.node.Text = l.name + ":;"
	return "goto " + l.name + ";"
}

func (p *printer) place(l *label) { p.out = append(p.out, l.node) }

// finish returns the function, without the labels that nothing jumps to.
func (p *printer) finish(header string) *Func {
	var unused []string
	for name := range p.unread {
		unused = append(unused, "(void)"+name)
	}
	if slices.Sort(unused); len(unused) > 0 {
		p.out = slices.Insert(p.out, 0, simple(strings.Join(unused, ", ")+";"))
	}
	p.fn.Header, p.fn.Body = header, pruned(p.out)
	return p.fn
}

func pruned(nodes []*Node) []*Node {
	nodes = slices.DeleteFunc(nodes, func(n *Node) bool { return n.Text == "" && n.Suspension == nil })
	for _, n := range nodes {
		if n.Body, n.Else = pruned(n.Body), pruned(n.Else); len(n.Else) == 1 && n.Else[0].Braces && strings.HasPrefix(n.Else[0].Text, "if ") {
			n.ElseIf, n.Else = n.Else[0], nil
		}
	}
	return nodes
}

// param returns the declaration of a parameter, and copies it if it comes by address.
func (p *printer) param(v *ir.Var) string {
	p.moveTo(v.Pos)
	name := p.newName(v.Name)
	if home := p.plan.Homes[v]; p.isAggregate(v.Type) || home != nil && home.Resident {
		p.store(p.variable(v), p.received(name, v.Type), v.Type)
	} else {
		p.vars[v], p.unread[name] = name, true
	}
	return p.paramOf(name, v.Type)
}

func (o *Output) paramOf(name string, t types.Type) string {
	if o.isAggregate(t) {
		return "const " + o.typ(t) + " *" + name
	}
	return declaration(o.typ(t), name)
}

func (o *Output) received(name string, t types.Type) string {
	if o.isAggregate(t) {
		return "(*" + name + ")"
	}
	return name
}
