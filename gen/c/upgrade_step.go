package c

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/golang/upgrade"
	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
)

// carrier prints a function that fills one image from the one before it, and
// reports whether the next version takes that snapshot.
func (g *generator) carrier(step upgrade.Step, from, to *image) string {
	p := g.newPrinter()
	p.names.Reserve("from", "to", "i")
	p.fail = func() string { return "return false;" }
	move := func(target, source part) {
		if p.convert(target, source); step.To.Next == "" {
			p.refuseRetired(target)
		}
	}
	p.fn.Locals = []string{"size_t i"}
	p.emit("DUFF_ZERO(*to);")
	for i, source := range step.State {
		if source >= 0 {
			move(to.stateIn("to", to.State[i]), from.stateIn("from", from.State[source]))
		}
	}
	p.emitBlock("for (i = 0; i < from->depth; i++)", func() {
		p.eachSite(from, "from->sites[i]", func(old int) {
			site := step.Sites[old]
			if site.To < 0 {
				p.emit(p.fail())
				return
			}
			p.failIf(fmt.Sprintf("%s(to, %d) != DUFF_OK", to.push, site.To))
			for i, source := range site.Vars {
				if source >= 0 {
					move(to.localIn("to", site.To, to.liveAt(site.To)[i]), from.localIn("from", old, from.liveAt(old)[source]))
				}
			}
		})
	})
	for _, body := range step.Bodies {
		p.runBody(body, step, from, to)
	}
	p.emit("return true;")
	return p.addUpgradeFunc("carry "+step.Name, "bool %s(const "+from.name+" *from, "+to.name+" *to)")
}

// convert emits what gives to the value of from. Fields go by name, and as in
// Go, what does not fit is left for a migrate body to set.
func (p *printer) convert(to, from part) {
	if to.text == "" || from.text == "" || layout.SizeOf(to.typ) == 0 || layout.SizeOf(from.typ) == 0 {
		return
	}
	if types.Identical(to.typ.Underlying(), from.typ.Underlying()) {
		p.store(to.text, from.text, to.typ)
		return
	}
	switch target := to.typ.Underlying().(type) {
	case *types.Array:
		if source, ok := from.typ.Underlying().(*types.Array); ok && source.Len() == target.Len() {
			p.eachElement(target, func(at string) { p.convert(part{to.text + at, target.Elem()}, part{from.text + at, source.Elem()}) })
		}
	case *types.Struct:
		if _, ok := from.typ.Underlying().(*types.Struct); ok {
			for field := range target.Fields() {
				p.convert(to.field(field.Name()), from.field(field.Name()))
			}
		}
	case *types.Basic:
		p.convertNumber(to, from)
	}
}

// field returns a field of a struct, or the zero part if it has none of that name.
func (s part) field(name string) part {
	fields := ir.StructOf(s.typ)
	at := slices.IndexFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return f.Name() == name })
	if at < 0 || name == "_" {
		return part{}
	}
	return part{s.text + "." + fieldName(fields, at), fields.Field(at).Type()}
}

func (p *printer) eachElement(array *types.Array, write func(at string)) {
	index := p.newName("k")
	if body := p.collect(func() { write(".at[" + index + "]") }); len(body) > 0 {
		p.fn.Locals = append(p.fn.Locals, "size_t "+index)
		p.out = append(p.out, block(fmt.Sprintf("for (%s = 0; %[1]s < %d; %[1]s++)", index, array.Len()), body...))
	}
}

// significands has the precision of floats, by their width.
var significands = map[int]int{32: 24, 64: 53}

// convertNumber stores a number only if it stays exact.
func (p *printer) convertNumber(to, from part) {
	assign := fmt.Sprintf("%s = (%s)%s;", to.text, p.typ(to.typ), from.text)
	wider, whole := bitsOf(to.typ) > bitsOf(from.typ), ir.Is(from.typ, types.IsInteger)
	switch {
	case ir.Is(to.typ, types.IsFloat) && whole:
		p.emitf("if (duff_precision((uint64_t)%s, %[1]s < 0) <= %d) %s", from.text, significands[bitsOf(to.typ)], assign)
	case ir.Is(to.typ, types.IsFloat) && ir.Is(from.typ, types.IsFloat) && wider:
		p.emit(assign)
	case !whole || !ir.Is(to.typ, types.IsInteger):
	case p.typ(to.typ) == p.typ(from.typ), wider && (isSigned(to.typ) || !isSigned(from.typ)):
		p.emit(assign)
	default:
		p.emit(assign)
		p.emitf("if ((%s)%s != %s || (%[2]s < 0) != (%[3]s < 0)) %[2]s = 0;", p.typ(from.typ), to.text, from.text)
	}
}
