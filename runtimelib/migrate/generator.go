package migrate

import (
	"slices"

	"github.com/duffgen/duffgen/runtimelib/migrate/format"
	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

// successor returns what g is in the new graph, which may not be filled in yet.
func successor(g *graph.Generator) *graph.Generator {
	if g == nil {
		return nil
	}
	if g.Next == nil {
		g.Next = g.Table.NewGenerator()
	}
	return g.Next
}

func (p *pass) fillGenerator(to, from *graph.Value, at origin) {
	if from.Gen == nil {
		return
	}
	old, l := from.Gen, p.linkFrom(from.Gen.Table.Schema)
	table := to.Type.TableOf(p.nextSchema(old.Table.Schema))
	if table == nil {
		at.refuse("holds a " + old.Table.Schema.Name + ", which is no longer a " + to.Type.Name)
	}
	g := successor(old)
	g.Table, g.Giver, g.Binding, to.Gen = table, successor(old.Giver), old.Binding, g
	if g.Closed = old.Closed; old.Failure != nil {
		g.Failure = p.forward(old.Failure, old.Failure.Type, at)
	}
	g.Frames = make([]graph.Frame, len(old.Frames))
	for i, frame := range old.Frames {
		g.Frames[i] = p.moveFrame(frame, old.Table, table, l)
	}
	p.moveFields(to, from, l)
	if l != nil {
		if l.checkCalls(g.Frames); (g.Closed || g.Failure != nil) && l.to.Sites[g.Frames[0].Site].Kind != "finished" {
			l.refusePoint(old.Point(), "and cannot go on from there")
		}
		p.moved[l] = append(p.moved[l], move{from, to})
	}
}

// moveFields moves the state, and the env fields that closures point to. l is
// nil for a generator that keeps its version.
func (p *pass) moveFields(to, from *graph.Value, l *link) {
	was, now := from.Gen.Table, to.Gen.Table
	to.Reserve(len(now.Schema.State) + len(now.Schema.Env))
	for i, field := range now.Schema.State {
		source := i
		if l != nil {
			source = l.State[i]
		}
		if source >= 0 {
			to.Parts[i] = p.moveVar(from.Field(source), was, was.Schema.State[source], now, field)
		} else {
			to.Parts[i] = zeroVar(now, field)
		}
	}
	for i, name := range now.Schema.Env {
		if source := slices.Index(was.Schema.Env, name); source >= 0 {
			env := from.Field(len(was.Schema.State) + source)
			to.Parts[len(now.Schema.State)+i] = p.forward(env, env.Type, origin{})
		}
	}
}

func (p *pass) moveFrame(old graph.Frame, was, now *graph.Table, l *link) graph.Frame {
	site := old.Site
	if l != nil {
		if site = l.Sites[old.Site].To; site < 0 {
			l.refusePoint(l.from.Sites[old.Site].Name, "which the next version does not take")
		}
	}
	frame := now.NewFrame(site)
	for i, variable := range now.Vars(site) {
		source := i
		if l != nil {
			source = l.Sites[old.Site].Vars[i]
		}
		if source >= 0 {
			frame.Vars[i] = p.moveVar(old.Vars[source], was, was.Vars(old.Site)[source], now, variable)
		} else {
			frame.Vars[i] = zeroVar(now, variable)
		}
	}
	return frame
}

func (l *link) refusePoint(site, why string) {
	origin{variable: l.from.Name}.refuse("of version " + l.Name + " stands at " + site + ", " + why)
}

// checkCalls refuses a stack whose sites were moved out of each other's reach.
func (l *link) checkCalls(frames []graph.Frame) {
	for i, frame := range frames {
		site := &l.to.Sites[frame.Site]
		if outermost := i == len(frames)-1; outermost != (site.Func == 0) ||
			!outermost && !slices.Contains(l.to.Sites[frames[i+1].Site].Callees, site.Func) {
			l.refusePoint("what is now "+site.Name, "with callers that do not lead there")
		}
	}
}

// typeOf returns the type of a variable, which is not that of its box.
func typeOf(table *graph.Table, v format.Var) *graph.Type {
	if v.Boxed {
		return table.Type(v.Type).Elem
	}
	return table.Type(v.Type)
}

func box(pointer *graph.Type, cell *graph.Value) *graph.Value {
	if cell == nil {
		cell = graph.New(pointer.Elem)
	}
	v := graph.New(pointer)
	v.Bits, v.To = 1, cell
	return v
}

func zeroVar(table *graph.Table, v format.Var) *graph.Value {
	if v.Boxed {
		return box(table.Type(v.Type), nil)
	}
	return graph.New(table.Type(v.Type))
}

func (p *pass) moveVar(old *graph.Value, was *graph.Table, from format.Var, now *graph.Table, to format.Var) *graph.Value {
	at := origin{variable: from.Name}
	var moved *graph.Value
	switch {
	case from.Boxed == to.Boxed:
		moved = p.carry(old, was.Type(from.Type), now.Type(to.Type), at)
	case to.Boxed:
		moved = box(now.Type(to.Type), p.carry(old, typeOf(was, from), typeOf(now, to), at))
	case old.To != nil:
		t := typeOf(was, from)
		moved = p.carry(old.To.Leaves(int(old.Start), t.Leaves()).Copy(), t, typeOf(now, to), at)
	}
	if moved == nil {
		return zeroVar(now, to)
	}
	return moved
}
