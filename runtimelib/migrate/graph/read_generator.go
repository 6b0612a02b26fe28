package graph

import (
	"slices"

	"github.com/duffgen/duffgen/runtimelib"
)

func (r *reader) nested(t *Type, v *Value) {
	s := r.nestedSchema()
	table := t.TableOf(s)
	if table == nil {
		Fail(runtimelib.ErrVersion, "it holds a "+s.Name+" in place of a "+t.Name)
	}
	for _, want := range table.Args {
		if !r.Same(r.typeArgument(), want) {
			Fail(runtimelib.ErrVersion, "it holds a "+s.Name+" with other type arguments")
		}
	}
	v.Gen = table.NewGenerator()
	if len(s.Env) > 0 {
		giver := r.ancestor
		for hops := r.below(maxHops); hops > 0 && giver != nil; hops-- {
			giver = giver.parent
		}
		require(giver != nil, "a nested generator has no parent to give it its env")
		bindings := giver.Table.Schema.Bindings
		v.Gen.Giver, v.Gen.Binding = giver.Generator, bindings[r.below(len(bindings))]
	}
	r.deeper(func() { r.contents(v, len(s.Sites)+2) })
}

// contents reads a generator from its point on.
func (r *reader) contents(v *Value, points int) {
	g, s := v.Gen, v.Gen.Table.Schema
	outer := r.enter(g)
	point := r.below(points)
	for i, field := range s.State {
		r.value(g.Table.Type(field.Type), v.Field(i))
	}
	if point < len(s.Sites) {
		r.stack(g, point)
	} else {
		r.stack(g, finished)
	}
	if g.Closed = point > len(s.Sites); point == len(s.Sites) {
		g.Failure = r.new(r.Builtin.Type(errorIndex))
		require(g.Failure.Held != nil, "a generator has failed with no error")
	}
	r.ancestor = outer
}

func (r *reader) stack(g *Generator, site int) {
	s := g.Table.Schema
	counts := make([]int, len(s.Funcs))
	for i, f := range s.Funcs {
		if f.HasStack && site > finished {
			counts[i] = r.count()
		}
	}
	require(s.Sites[site].Kind != "call", "it stands at a call")
	for {
		vars := g.Table.Vars(site)
		frame := g.Table.NewFrame(site)
		for i, variable := range vars {
			frame.Vars[i] = r.new(g.Table.Type(variable.Type))
		}
		g.Frames = Push(g.Frames, frame)
		callee := s.Sites[site].Func
		if callee == 0 {
			break
		}
		site = r.below(len(s.Sites))
		require(slices.Contains(s.Sites[site].Callees, callee), "a frame's caller does not call it")
	}
	require(slices.Equal(counts, g.stackCounts()), "the count of frames is wrong")
}

// stackCounts returns how many stacked sites each function stands at.
func (g *Generator) stackCounts() []int {
	s := g.Table.Schema
	counts := make([]int, len(s.Funcs))
	for _, frame := range g.Frames {
		if site := &s.Sites[frame.Site]; site.Stacked {
			counts[site.Func]++
		}
	}
	return counts
}
