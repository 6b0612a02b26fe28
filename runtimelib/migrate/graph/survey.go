package graph

import "slices"

// Survey finds which values are parts of others, so that Locate works, and
// calls visit once for each value that has parts, leads to another or is a
// generator. The graph must not change afterwards.
func (g *Graph) Survey(visit func(*Value)) {
	work := g.unsurveyed
	reach := func(v *Value) {
		if v != nil && !v.surveyed && (len(v.Parts) > 0 || v.To != nil || v.Gen != nil) {
			v.surveyed, work = true, Push(work, v)
		}
	}
	for reach(g.Root); len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		visit(v)
		reach(v.To)
		for i, part := range v.Parts {
			if reach(part); part != nil && v.Count > 0 {
				part.owner, part.place = v, int32(i)
			}
		}
		if v.Gen == nil {
			continue
		}
		reach(v.Gen.Failure)
		for _, frame := range v.Gen.Frames {
			for _, variable := range frame.Vars {
				reach(variable)
			}
		}
	}
	g.unsurveyed = work
}

// A Turn is a step of a path: to a Leaf of the run In, and on to a Field of it,
// which is -1 at the end.
type Turn struct {
	In          *Value
	Leaf, Field int
}

// Locate appends the path to what v refers to. Its first In is the object.
func (v *Value) Locate(path []Turn) []Turn {
	for turn := (Turn{v.To, int(v.Start), -1}); ; {
		if run := turn.In.owner; run != nil && run.Count > 1 {
			turn.In, turn.Leaf = run, int(turn.In.place)
		}
		if path = append(path, turn); turn.In.owner == nil {
			slices.Reverse(path)
			return path
		}
		turn = Turn{turn.In.owner, 0, int(turn.In.place)}
	}
}
