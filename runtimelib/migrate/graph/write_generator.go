package graph

import (
	"encoding/binary"
	"slices"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

func (w *writer) generator(t *Type, v *Value) {
	g := v.Gen
	if g == nil {
		Fail(runtimelib.ErrVersion, "it has no value for a new generator of type "+t.Name)
	}
	s := g.Table.Schema
	if v != w.Root {
		w.buf = binary.BigEndian.AppendUint64(w.buf, g.Table.version)
	}
	for _, arg := range g.Table.Args {
		if arg.Kind == format.Unsaved {
			w.count(0)
		} else {
			w.count(1)
			w.typeName(arg)
		}
	}
	if v != w.Root && len(s.Env) > 0 {
		w.binding(g)
	}
	outer := w.enter(g)
	switch {
	case g.Closed:
		w.count(len(s.Sites) + 1)
	case g.Failure != nil:
		w.count(len(s.Sites))
	default:
		w.count(g.Frames[0].Site)
	}
	for i, field := range s.State {
		w.value(g.Table.Type(field.Type), part(v.Parts, i))
	}
	if w.stack(g); g.Failure != nil {
		w.interfaceValue(g.Failure)
	}
	w.ancestor = outer
}

func (w *writer) stack(g *Generator) {
	if g.Frames[0].Site > finished {
		for i, n := range g.stackCounts() {
			if g.Table.Schema.Funcs[i].HasStack {
				w.count(n)
			}
		}
	}
	for i, frame := range g.Frames {
		if i > 0 {
			w.count(frame.Site)
		}
		for j, variable := range g.Table.Vars(frame.Site) {
			w.value(g.Table.Type(variable.Type), frame.Vars[j])
		}
	}
}

// binding writes how g gets its env: as before or, as in saving, in the only
// way that there is.
func (w *writer) binding(g *Generator) {
	var exact, others [][2]int
	for hops, giver := 0, w.ancestor; giver != nil && hops < maxHops; hops, giver = hops+1, giver.parent {
		for index, b := range giver.Table.Schema.Bindings {
			switch {
			case generatorName(b.Generator) != g.Table.Schema.Name:
			case giver.Generator == g.Giver && b.Generator == g.Binding.Generator && slices.Equal(b.Env, g.Binding.Env):
				exact = append(exact, [2]int{hops, index})
			default:
				others = append(others, [2]int{hops, index})
			}
		}
	}
	if len(exact) == 0 && len(others) != 1 {
		Fail(runtimelib.ErrVersion, "it holds a "+g.Table.Schema.Name+" whose env its parent no longer gives in the same way")
	}
	for _, n := range append(exact, others...)[0] {
		w.count(n)
	}
}
