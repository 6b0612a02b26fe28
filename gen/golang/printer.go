package golang

import (
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
)

// A printer writes one Go function, with the function literals inside it.
type printer struct {
	*generator
	names, labels ir.Names
	varNames      map[*ir.Var]string
	labelNames    map[*ir.Stmt]string
	read          map[*ir.Var]bool
	// declared has the statement that declares each variable, until the end of
	// its function shows whether it is read.
	declared map[*ir.Var]*Node
	// nodes has the loops and switches that are being printed, innermost last.
	enclosing []enclosing
	jumpedTo  map[*ir.Stmt]bool
	// machine is set while the machine's own code is printed.
	machine *machinePrinter
	pos     token.Pos
}

type enclosing struct {
	stmt *ir.Stmt
	node *Node
}

func (g *generator) newPrinter() *printer {
	p := &printer{
		generator: g, varNames: map[*ir.Var]string{}, labelNames: map[*ir.Stmt]string{},
		read: map[*ir.Var]bool{}, declared: map[*ir.Var]*Node{}, jumpedTo: map[*ir.Stmt]bool{},
	}
	p.names.Taken = g.file.Taken
	p.names.Reserve(g.Names.G)
	return p
}

func (p *printer) newName(hint string) string {
	name := p.names.New(hint)
	p.file.Claim(name)
	return name
}

// local returns the name of v as a Go variable.
func (p *printer) local(v *ir.Var) string {
	if p.varNames[v] == "" {
		p.varNames[v] = p.newName(v.Name)
	}
	return p.varNames[v]
}

func (g *generator) field(name string) string { return g.Names.G + "." + name }

func (p *printer) field(name string) string {
	if p.machine != nil {
		p.machine.body.UsesMachine = true
	}
	return p.generator.field(name)
}

func (g *generator) resident(v *ir.Var) bool {
	home := g.plan.Homes[v]
	return home != nil && home.Resident
}

// target returns v as something to assign to.
func (p *printer) target(v *ir.Var) string {
	if p.resident(v) {
		return p.field(p.plan.Homes[v].Field)
	}
	if p.machine != nil {
		p.machine.mention(v)
	}
	return p.local(v)
}

// value returns v as something to read.
func (p *printer) value(v *ir.Var) string {
	p.read[v] = true
	return p.target(v)
}

// inPlace reports whether v is declared where the source declares it.
func (p *printer) inPlace(v *ir.Var) bool {
	return !p.resident(v) && (p.machine == nil || !p.machine.hoisted(v))
}

func (p *printer) label(s *ir.Stmt) string {
	if p.labelNames[s] == "" {
		p.labelNames[s] = p.labels.New(s.Name)
	}
	return p.labelNames[s]
}

// line returns the operand of a //line directive for pos, or "".
func (g *generator) line(pos token.Pos) string {
	at := g.pkg.Position(pos)
	if at.Line == 0 {
		return ""
	}
	return filepath.Base(at.File) + ":" + strconv.Itoa(at.Line)
}

// typ returns t as text, or reports that this package cannot name it.
func (p *printer) typ(t types.Type) string { return p.typeAt(t, p.pos) }

func (g *generator) typeAt(t types.Type, pos token.Pos) string {
	if hidden := g.unnameable(t); hidden != nil {
		at := g.pkg.Position(pos)
		if at.Line == 0 {
			at = g.plan.Pos
		}
		g.findings.Addf(at, "a value of type %s is needed across a yield, but this package cannot name %s",
			types.TypeString(t, g.pkg.Qualifier), hidden.Name()).
			Notef("keep it in a variable of an interface type, or use it only between two yields")
	}
	return g.file.Type(t)
}

// unnameable returns a part of t that belongs to another package alone, or nil.
func (g *generator) unnameable(t types.Type) (hidden types.Object) {
	check := func(obj types.Object) {
		if pkg := obj.Pkg(); pkg != nil && pkg.Path() != g.pkg.Types.Path() && (!obj.Exported() || !g.canImport(pkg.Path())) {
			hidden = obj
		}
	}
	var visit func(t types.Type)
	visit = func(t types.Type) {
		switch t := t.(type) {
		case interface {
			Obj() *types.TypeName
			TypeArgs() *types.TypeList
		}:
			check(t.Obj())
			for arg := range t.TypeArgs().Types() {
				visit(arg)
			}
		case *types.Map:
			visit(t.Key())
			visit(t.Elem())
		case interface{ Elem() types.Type }:
			visit(t.Elem())
		case *types.Struct:
			for field := range t.Fields() {
				if !field.Exported() {
					check(field)
				}
				visit(field.Type())
			}
		case *types.Interface:
			for method := range t.ExplicitMethods() {
				if !method.Exported() {
					check(method)
				}
				visit(method.Type())
			}
		case *types.Signature:
			for _, part := range slices.Concat(ir.Values(t.Params()), ir.Values(t.Results())) {
				visit(part)
			}
		}
	}
	visit(t)
	return hidden
}

func (g *generator) canImport(path string) bool {
	at := strings.LastIndex("/"+path+"/", "/internal/")
	return at < 0 || at > 0 && strings.HasPrefix(g.pkg.Types.Path()+"/", path[:at])
}

// zero returns the zero value of t.
func (p *printer) zero(t types.Type) string {
	if _, param := types.Unalias(t).(*types.TypeParam); param {
		return "*new(" + p.typ(t) + ")"
	}
	switch {
	case ir.Is(t, types.IsNumeric):
		return "0"
	case ir.Is(t, types.IsString):
		return `""`
	case ir.Is(t, types.IsBoolean):
		return "false"
	}
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return p.typ(t) + "{}"
	}
	return "nil"
}

// function prints f, which does not suspend. Its header is only the signature.
func (p *printer) function(f *ir.Func) *Func {
	outer := p.enclosing
	p.enclosing = nil
	named := false
	ir.Walk(f.Body, func(s *ir.Stmt) {
		named = named || s.Kind == ir.Return && len(s.Args) == 0 || s.Kind == ir.Defer
		if s.Kind == ir.Goto {
			p.jumpedTo[s.Target] = true
		}
	})
	named = named || slices.ContainsFunc(f.Results, func(v *ir.Var) bool { return v.Name != "" && !v.Hidden })
	header := "(" + p.params(f.Params, f.Variadic) + ")"
	if len(f.Results) > 0 && named {
		header += " (" + p.params(f.Results, false) + ")"
	} else if len(f.Results) > 0 {
		header += " " + p.typ(types.NewTuple(slices.Collect(f.Signature().Results().Variables())...))
	}
	body := p.stmts(f.Body)
	p.markUnread(func(v *ir.Var) bool { return v.Owner == f })
	p.enclosing = outer
	return &Func{Header: header, Body: body}
}

func (p *printer) markUnread(owned func(*ir.Var) bool) {
	for v, node := range p.declared {
		if !owned(v) {
			continue
		}
		if delete(p.declared, v); !p.read[v] {
			node.Unread = append(node.Unread, p.local(v))
			slices.Sort(node.Unread)
		}
	}
}

func (p *printer) params(vars []*ir.Var, variadic bool) string {
	var list []string
	for i, v := range vars {
		t := p.typ(v.Type)
		if variadic && i == len(vars)-1 {
			t = "..." + p.typ(ir.RangeTypes(v.Type)[1])
		}
		list = append(list, p.local(v)+" "+t)
	}
	return strings.Join(list, ", ")
}
