package graph

import (
	"math"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

// The first number of a reference.
const (
	refNil      = iota
	refExact    // to the whole of a new object of the expected type
	refEmpty    // to no bytes
	refInterior // into a new object
	refKnown    // plus the number of an earlier object
)

// An unresolved reference waits for the end, as its path may lead through a
// generator whose version has not been read.
type unresolved struct {
	from   *Value // its To is the object, so far
	path   []byte
	leaf   *Type
	leaves int
}

func (r *reader) slice(v *Value, elem *Type) {
	tag := r.count()
	if tag == refNil {
		return
	}
	v.Len = r.count()
	if v.Cap = v.Len + r.count(); v.Cap < 0 {
		Check(runtimelib.ErrTooLarge)
	}
	r.reference(v, tag, elem, v.Cap)
}

// reference reads where the n values of type elem are that v refers to.
func (r *reader) reference(v *Value, tag int, elem *Type, n int) {
	if tag == refNil {
		return
	}
	v.Bits = 1
	require((tag == refEmpty) == (n == 0 || elem.Empty()), "a reference has the wrong size")
	if tag == refEmpty {
		return
	}
	if n > math.MaxInt32/elem.Leaves() {
		Check(runtimelib.ErrTooLarge)
	}
	n *= elem.Leaves()
	switch tag {
	case refExact:
		v.To = r.newObject(elem.Leaf(), n)
		return
	case refInterior:
		t, total := r.typeName(), r.count()
		require(t.Leaf() == t && !t.Empty() && total > 0, "an object has no size")
		v.To = r.newObject(t, total)
	default:
		v.To = r.known(tag)
		require(v.To.Count > 0, "a pointer leads to a map's entries")
	}
	r.paths = Push(r.paths, unresolved{v, r.data, elem.Leaf(), n})
	for field := 1; field != 0; field = r.count() {
		r.count()
	}
}

func (r *reader) newObject(t *Type, n int) *Value {
	r.charge(n, max(t.settle().size, 1))
	v := NewRun(t, n)
	v.Referenced = true
	r.add(v, nil)
	return v
}

func (r *reader) known(tag int) *Value {
	number := tag - refKnown
	require(number >= 0 && number < len(r.objects) && r.objects[number].boxed == nil, "a reference leads to no object")
	return r.objects[number].Value
}

func (r *reader) resolve(p unresolved) {
	r.data = p.path
	for to := p.from.To; ; {
		index, field := r.below(int(to.Count)), r.count()
		if field == 0 {
			isEnv := to.Type.Table == nil
			require(isEnv || p.leaves <= int(to.Count)-index && r.Same(to.Type, p.leaf), "a reference leads to another type")
			p.from.To, p.from.Start, to.Referenced = to, int32(index), true
			return
		}
		leaf, fields := to.Leaf(index), 0
		if leaf.Gen != nil {
			fields = len(leaf.Gen.Table.Schema.State) + len(leaf.Gen.Table.Schema.Env)
		} else if leaf.Type.Kind == format.Struct {
			fields = len(leaf.Type.Fields)
		}
		require(field <= fields, "a reference leads to no field")
		require(leaf.Gen != nil || !leaf.Type.Fields[field-1].Type.Empty(), "a reference leads to no bytes")
		to = leaf.Field(field - 1)
	}
}

func (r *reader) mapReference(v *Value, t *Type) {
	switch tag := r.count(); tag {
	case refNil:
	case refExact:
		v.To = Make(t, 0)
		v.To.Len = r.count()
		require(v.To.Len <= 1 || t.Key.settle().size > 0, "a map has one key twice")
		r.charge(v.To.Len, 1)
		r.add(v.To, nil)
	default:
		v.To = r.known(tag)
		require(v.To.Count == 0 && r.Same(v.To.Type, t), "a map is of another type")
	}
}
