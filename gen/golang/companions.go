package golang

import (
	"go/types"

	"github.com/duffgen/duffgen/gen/ir"
)

func (g *generator) funcName(f *ir.Func) string {
	if g.funcNames[f] == "" {
		if f.Form == ir.Lifted {
			g.funcNames[f] = g.plan.Members.New(f.Name)
		} else {
			g.funcNames[f] = g.newGlobal(ir.Identifier(f.Name))
		}
	}
	return g.funcNames[f]
}

// claim reports whether this file has yet to declare a local type that keeps its name.
func (g *generator) claim(copied ir.TypeCopy) bool {
	obj := copied.Of.Obj()
	// The body of another spec has been compiled into this one, and that spec declares the same.
	if owner := g.pkg.ShownTypes()[obj]; g.copies[copied.Shown] || owner != nil && owner != g.spec && copied.Shown.Instance == "" {
		return false
	}
	if g.copies[copied.Shown] = true; !g.pkg.TakeName(obj.Name(), g.spec) {
		g.findings.Addf(copied.Shown.At, "type %s moves to package level, where its name is taken; another name would show in %%T, reflect and encodings", obj.Name()).
			Notef("rename it, or declare it at package level yourself")
	}
	return true
}

// companions prints the types and functions that are declared beside the machine.
func (g *generator) companions() {
	declare := func(t *types.Named) {
		g.Types = append(g.Types, Type{t.Obj().Name() + g.TypeParams, g.typeAt(t.Underlying(), t.Obj().Pos())})
	}
	for _, t := range g.plan.Program.Types {
		if copied := g.plan.Program.Copies[t.Origin()]; copied.Shown == (ir.ShownType{}) || g.claim(copied) {
			declare(t)
		}
	}
	for _, frame := range g.plan.Frames {
		if frame.Stack != "" {
			declare(frame.Frame)
		}
	}
	for _, f := range g.plan.Program.Funcs {
		p := g.newPrinter()
		switch p.pos = f.Pos; {
		case f.Form == ir.Recorded:
			declare(f.Record)
			g.Closures = append(g.Closures, p.closure(f))
		case f.Suspends || f.Form == ir.Literal || f == g.plan.Program.Init:
		case f.Form == ir.Lifted:
			printed := p.function(f)
			printed.Header = " (" + g.Names.G + " *" + g.Self + ") " + g.funcName(f) + printed.Header
			g.Funcs = append(g.Funcs, printed)
		default:
			printed := p.function(f)
			printed.Header = " " + g.funcName(f) + g.TypeParams + printed.Header
			g.Funcs = append(g.Funcs, printed)
		}
	}
}

func (p *printer) closure(f *ir.Func) Closure {
	record, self := p.typ(f.Record), p.local(f.Self)
	if f.Suspends {
		// The machine recognises the value and runs the body itself.
		stranded := *f
		stranded.Results = nil
		for _, v := range f.Results {
			stranded.Results = append(stranded.Results, stranded.Temp("", v.Type))
		}
		stranded.Body = []*ir.Stmt{ir.Do(ir.Builtin("panic", ir.Void, ir.Runtime{Package: p.gen.Spec.Runtime}.Member("Stranded"))).At(f.Pos)}
		f = &stranded
	}
	call := p.function(f)
	call.Header = " (" + self + " *" + record + ") call" + call.Header
	return Closure{Record: record, Signature: p.typ(f.Signature()), Match: p.matches[f.Record], Call: call}
}
