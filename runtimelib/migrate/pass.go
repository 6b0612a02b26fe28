package migrate

import (
	"slices"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

// A pass copies a graph, taking each generator of a frozen version one step
// forward. Those that changed in one release step together, so that an object
// which a parent and its child share changes once. The old graph stays whole, for bodies to read.
type pass struct {
	*build
	*graph.Universe
	work   []task
	tables map[*graph.Table]*graph.Table
	// fields are those that the bodies of the links in use set.
	fields []SetField
	// used are the links in the order of first use, and moved their generators.
	used  []*link
	moved map[*link][]move
	// waiting are the links that belong to a later release than this pass.
	waiting []*link
	// session serves each body in turn.
	session session
}

// A move is one generator before and after a pass.
type move struct{ old, new *graph.Value }

// A task is a value that has been made, and awaits its contents.
type task struct {
	to, from *graph.Value
	origin
}

// An origin says how a value was reached, for messages.
type origin struct {
	variable, field string
	// replaced says that a body sets the field, whose old value need not fit.
	replaced bool
}

func (o origin) refuse(why string) {
	name := o.variable
	if o.field != "" {
		name = "the field " + o.field + " under " + name
	}
	graph.Fail(runtimelib.ErrVersion, name+" "+why)
}

func (b *build) borrowPass() *pass {
	p, ok := b.passes.Get().(*pass)
	if !ok {
		p = &pass{build: b, tables: map[*graph.Table]*graph.Table{}, moved: map[*link][]move{}, session: session{spans: map[any]*[]span{}}}
		p.session.reset(p)
	}
	return p
}

// advance makes one pass over g.
func (p *pass) advance(g *graph.Graph) {
	p.Universe, p.tables = g.Universe, emptied(p.tables)
	p.fields, p.used = p.fields[:0], p.used[:0]
	table := p.nextTable(g.Root.Gen.Table)
	g.Root = p.forward(g.Root, table.Type(0), origin{variable: table.Schema.Name})
	p.drain()
	// Children go first, as a parent's body may copy them. It may also bring
	// along old ones that nothing else has kept.
	for len(p.moved) > 0 {
		for _, l := range slices.Backward(p.used) {
			moves := p.moved[l]
			delete(p.moved, l)
			for _, body := range l.Bodies {
				p.runBody(l, body, moves)
			}
		}
	}
}

func (p *pass) drain() {
	for len(p.work) > 0 {
		t := p.work[len(p.work)-1]
		p.work = p.work[:len(p.work)-1]
		p.fill(t)
	}
}

// linkFrom returns the step that s takes in this pass, or nil.
func (p *pass) linkFrom(s *format.Schema) *link {
	if l := p.links[s]; !slices.Contains(p.waiting, l) {
		return l
	}
	return nil
}

// nextSchema returns the version that s has after the pass.
func (p *pass) nextSchema(s *format.Schema) *format.Schema {
	l := p.linkFrom(s)
	if l == nil {
		return s
	}
	if !slices.Contains(p.used, l) {
		p.used, p.fields = append(p.used, l), append(p.fields, l.Fields...)
	}
	return l.to
}

func (p *pass) nextTable(old *graph.Table) *graph.Table {
	if p.tables[old] == nil {
		table := p.Table(p.nextSchema(old.Schema))
		p.tables[old] = table
		for _, arg := range old.Args {
			next := p.nextType(arg)
			if next == nil {
				next = graph.Unknown()
			}
			table.Args = append(table.Args, next)
		}
	}
	return p.tables[old]
}

// nextType returns the type of the same name in the table that lists old, or nil.
func (p *pass) nextType(old *graph.Type) *graph.Type {
	if old.Table == nil {
		return old
	}
	table := p.nextTable(old.Table)
	if table.Schema == old.Table.Schema {
		return table.Type(old.Index)
	}
	return table.Named(old.Name)
}

// forward returns what the old value is in the new graph, where its leaves are
// of t's leaf type.
func (p *pass) forward(old *graph.Value, t *graph.Type, at origin) *graph.Value {
	if old == nil {
		return nil
	}
	if old.Next == nil {
		old.Next = p.copy(old, t, at)
	} else if old.Type.Table != nil && !p.Same(old.Next.Type, t.Leaf()) {
		at.refuse("shares an object that is now both a " + old.Next.Type.Name + " and a " + t.Leaf().Name + " of another layout")
	}
	return old.Next
}

// copy is forward, for a value with a new identity.
func (p *pass) copy(old *graph.Value, t *graph.Type, at origin) *graph.Value {
	if old.Type.Table == nil {
		return graph.New(old.Type) // an env field
	}
	v := graph.Make(t.Leaf(), old.Count)
	v.Referenced = old.Referenced
	switch {
	case old.Count == 1 && old.Type.Basic && v.Type.Basic:
		fillScalar(v, old, at)
	case old.Count > 0 && old.Type.Basic:
		p.fill(task{v, old, at}) // it leads nowhere, so it need not wait
	default:
		p.work = graph.Push(p.work, task{v, old, at})
	}
	return v
}

// carry is forward for a variable, field or entry whose type goes from one to another.
func (p *pass) carry(old *graph.Value, from, to *graph.Type, at origin) *graph.Value {
	if !convertible(from, to, nil) {
		if !at.replaced {
			at.refuse("was a " + from.Name + ", which does not convert to " + to.Name)
		}
		return nil
	}
	if from.Empty() || to.Empty() {
		return nil
	}
	return p.forward(old, to, at)
}

// convertible reports whether values of one type have a meaning in the other.
// The fields of structs are judged one by one, as they are met.
func convertible(from, to *graph.Type, outer []*graph.Type) bool {
	if from == to || from.Basic && from.Kind == to.Kind || slices.Contains(outer, from) {
		return true
	}
	if from.Kind != to.Kind || from.IsGenerator() {
		return widens(from.Kind, to.Kind) || graph.SameGenerator(from, to)
	}
	if from.Elem == nil {
		return from.Kind != format.Marshaler || from.BareName() == to.BareName()
	}
	if from.Elem.Elem != nil || from.Key != nil {
		outer = append(outer, from)
	}
	return from.Len == to.Len && convertible(from.Elem, to.Elem, outer) && convertible(from.Key, to.Key, outer)
}

func (p *pass) fill(t task) {
	to, from := t.to, t.from
	switch {
	case from.Count == 0:
		to.Reserve(len(from.Parts))
		for i := 0; i < len(from.Parts); i += 2 {
			to.Parts[i] = p.carry(from.Parts[i], from.Type.Key, to.Type.Key, t.origin)
			to.Parts[i+1] = p.carry(from.Parts[i+1], from.Type.Elem, to.Type.Elem, t.origin)
		}
	case from.Packed() && from.Type.Kind == to.Type.Kind:
		p.Spend(len(from.Raw), 1)
		to.Raw = slices.Clone(from.Raw)
	case from.Packed():
		var was, leaf graph.Value
		for i := from.Stored() - 1; i >= 0; i-- { // the last first, so that the run grows once
			leaf.ResetScalar(to.Type)
			convertNumber(&leaf, from.Peek(i, &was), t.origin)
			to.SetLeaf(i, &leaf)
		}
	case from.Count > 1:
		to.Reserve(len(from.Parts))
		for i, leaf := range from.Parts {
			to.Parts[i] = p.forward(leaf, to.Type, t.origin)
		}
	default:
		p.fillLeaf(to, from, t.origin)
	}
}

func (p *pass) fillLeaf(to, from *graph.Value, at origin) {
	switch t := to.Type; t.Kind {
	case format.Struct, format.Time, format.Buffer:
		to.Reserve(len(t.Fields))
		for i, f := range t.Fields {
			if j := from.Type.FieldIndex(f.Name, i); j >= 0 && j < len(from.Parts) {
				field := origin{at.variable, f.Name, slices.Contains(p.fields, SetField{t.Name, f.Name})}
				to.Parts[i] = p.carry(from.Parts[j], from.Type.Fields[j].Type, f.Type, field)
			}
		}
	case format.Pointer:
		p.refer(to, from, t.Elem, 1, at)
	case format.Slice:
		to.Len, to.Cap = from.Len, from.Cap
		p.refer(to, from, t.Elem, from.Cap, at)
	case format.Map:
		to.To = p.forward(from.To, t, at)
	case format.Proxy:
		to.To = p.forward(from.To, t.Elem, at)
	case format.Interface:
		p.fillInterface(to, from, at)
	case format.Function:
		p.fillFunc(to, from, at)
	case format.Self, format.Generator:
		p.fillGenerator(to, from, at)
	default:
		fillScalar(to, from, at)
	}
}

func fillScalar(to, from *graph.Value, at origin) {
	if to.Type.Kind == from.Type.Kind {
		to.Bits, to.Raw = from.Bits, from.Raw
	} else {
		convertNumber(to, from, at)
	}
}

// refer makes to lead where from does, to n values that are now of type elem.
func (p *pass) refer(to, from *graph.Value, elem *graph.Type, n int, at origin) {
	to.Bits = from.Bits
	switch {
	case from.Bits == 0 || n == 0 || elem.Empty():
	case from.To != nil:
		to.To, to.Start = p.forward(from.To, elem, at), from.Start
	case n > runtimelib.SnapshotLimit()/elem.Leaves():
		graph.Check(runtimelib.ErrTooLarge)
	default: // a struct has gained its first field
		to.To = graph.NewRun(elem, n)
	}
}

func (p *pass) fillInterface(to, from *graph.Value, at origin) {
	if from.Held == nil {
		return
	}
	old := from.Held.Type
	if old == nil {
		to.Held = &graph.Held{Table: p.nextTable(from.Held.Table), Sentinel: from.Held.Sentinel}
		return
	}
	t := p.nextType(old)
	if t == nil || t.Kind == format.Unsaved {
		at.refuse("holds a " + old.Name + ", which the next version cannot")
	}
	at.replaced = false
	if to.Held, to.To = (&graph.Held{Type: t}), p.carry(from.To, old, t, at); to.To == nil {
		to.To = graph.New(t)
	}
}

func (p *pass) fillFunc(to, from *graph.Value, at origin) {
	if from.Held == nil {
		return
	}
	table, index := p.nextTable(from.Held.Table), from.Held.Func
	old := from.Held.Table.Schema.FuncValues[index]
	if l := p.linkFrom(from.Held.Table.Schema); l != nil {
		index = l.Funcs[index]
	}
	if index < 0 {
		at.refuse("holds the func " + old.Name + ", which the next version does not have")
	}
	to.Held = &graph.Held{Table: table, Func: index}
	if record := to.Held.Record(); record != nil {
		p.refer(to, from, record, 1, at)
	}
}
