package graph

import (
	"slices"
	"strings"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

// A Graph is the contents of a snapshot.
type Graph struct {
	*Universe
	Root *Value
	// Schemas are those that the snapshot named.
	Schemas []*format.Schema
	size    int // of the snapshot
}

// A Value is a variable, a field or an object: Count leaves of one type. Its
// address is its identity. Among Parts and Vars, nil stands for zero.
type Value struct {
	// Type is never an array.
	Type *Type
	// Count is above 1 for a run, and 0 for the entries of a map.
	Count int32

	// Start is the leaf of To at which a pointer, a slice or a closure's record begins.
	Start    int32
	Len, Cap int
	// Bits holds a bool, an integer or the bits of a float. It is 1 for a pointer
	// or slice that is not nil, and for a marshaler or builder that has its Raw.
	Bits uint64
	// Raw holds a string, a complex number, what a type marshals to, or the
	// start of a run of numbers. It may be the snapshot's own memory.
	Raw []byte
	// Parts are a struct's fields, a generator's state and env, the start of any
	// other run, or a map's keys and values in turn.
	Parts []*Value
	// To is what a reference leads to, the value in an interface, or what a codec saved.
	To   *Value
	Held *Held
	Gen  *Generator
	// Next is for a pass that copies the graph.
	Next *Value

	// What Survey finds, and the object's number plus 1.
	owner         *Value
	place, number int32
	surveyed      bool

	// Referenced is set if a pointer or a slice may lead here.
	Referenced bool
}

// Held says what an interface or a func that is not nil holds.
type Held struct {
	// Type is that of the value in an interface.
	Type *Type
	// Table lists the Sentinel, or the func value at index Func.
	Table    *Table
	Sentinel string
	Func     int
}

// A Generator is where a generator stands.
type Generator struct {
	Table *Table
	// Frames are innermost first. A failed or closed generator has that of a finished one.
	Frames  []Frame
	Closed  bool
	Failure *Value
	// Giver is the generator that gave this one its env, by Binding.
	Giver   *Generator
	Binding format.Binding
	// Next is for a pass that copies the graph.
	Next *Generator
}

// Point returns the path of the point, as the generator's own method does.
func (g *Generator) Point() string {
	if g.Closed {
		return "(closed)"
	} else if g.Failure != nil {
		return "(failed)"
	}
	names := make([]string, len(g.Frames))
	for i, frame := range g.Frames {
		if frame.Site > finished {
			names[i] = g.Table.Schema.Sites[frame.Site].Name
		}
	}
	return runtimelib.Path(names)
}

// A Frame is a function that stands at a site, with its live variables.
type Frame struct {
	Site int
	Vars []*Value
}

// New returns the zero value of t.
func New(t *Type) *Value { return NewRun(t, 1) }

// NewRun returns n zero values of t, as one run.
func NewRun(t *Type, n int) *Value {
	v := Make(t.Leaf(), 1)
	if !t.Empty() {
		v.Count = int32(max(n*t.Leaves(), 1))
	}
	if v.Count == 1 && v.Type.Kind == format.Time {
		seconds := zeroTimeSeconds
		v.Field(0).Bits = uint64(seconds)
	}
	return v
}

// Packed reports whether v is a run of bools or numbers.
func (v *Value) Packed() bool { return v.Count > 1 && v.Type.width > 0 }

// Stored returns how many leaves at the start of v may be other than zero.
func (v *Value) Stored() int {
	switch {
	case v.Count == 1:
		return 1
	case v.Packed():
		return len(v.Raw) / v.Type.width
	}
	return len(v.Parts)
}

func grown[T any](s []T, n int) []T { return append(s, make([]T, max(n-len(s), 0))...) }

// Field returns a field of a struct or a generator.
func (v *Value) Field(i int) *Value {
	if field := part(v.Parts, i); field != nil {
		return field
	}
	return v.newField(i)
}

func (v *Value) newField(i int) *Value {
	v.Reserve(max(i+1, len(v.Type.Fields)))
	switch {
	case v.Gen == nil:
		v.Parts[i] = New(v.Type.Fields[i].Type)
	case i < len(v.Gen.Table.Schema.State):
		v.Parts[i] = New(v.Gen.Table.Type(v.Gen.Table.Schema.State[i].Type))
	default:
		v.Parts[i] = New(Unknown())
	}
	return v.Parts[i]
}

// Peek is Leaf, with the memory for a copy given, which serves nothing else.
func (v *Value) Peek(i int, scratch *Value) *Value {
	if v.Count == 1 {
		return v
	}
	return v.peekRun(i, scratch)
}

func (v *Value) peekRun(i int, scratch *Value) *Value {
	if !v.Packed() {
		if v.Reserve(i + 1); v.Parts[i] == nil {
			v.Parts[i] = New(v.Type)
		}
		return v.Parts[i]
	}
	if scratch == nil {
		scratch = new(Value)
	}
	scratch.ResetScalar(v.Type)
	if width := v.Type.width; i < v.Stored() {
		scratch.unpack(v.Raw[i*width:][:width])
	}
	return scratch
}

// Leaf returns a leaf of v: a copy, if v is Packed.
func (v *Value) Leaf(i int) *Value { return v.Peek(i, nil) }

// ResetScalar makes v, which has never held more than Bits and Raw, a zero of type t.
func (v *Value) ResetScalar(t *Type) { v.Type, v.Count, v.Bits, v.Raw = t, 1, 0, nil }

// Leaves returns n leaves of v as a value to read or to copy.
func (v *Value) Leaves(start, n int) *Value {
	if n <= 1 {
		return v.Leaf(start)
	}
	if n == int(v.Count) {
		return v
	}
	part, from, to := NewRun(v.Type, n), min(start, v.Stored()), min(start+n, v.Stored())
	v.Type.spend(to-from, partCost)
	if width := v.Type.width; width > 0 {
		part.Raw = slices.Clone(v.Raw[from*width : to*width])
	} else {
		part.Parts = slices.Clone(v.Parts[from:to])
	}
	return part
}

// SetLeaf gives a leaf of v the contents of from, which is not used again.
// Pointers to the leaf, and into it, stay valid.
func (v *Value) SetLeaf(i int, from *Value) {
	if v.Packed() {
		width := v.Type.width
		v.Type.spend(max(i+1-v.Stored(), 0), 2*uintptr(width))
		v.Raw = grown(v.Raw, (i+1)*width)
		from.pack(v.Raw[i*width:][:0])
		return
	}
	leaf := v.Leaf(i)
	for f := range leaf.Type.Fields {
		field, source := leaf.Field(f), from.Field(f)
		for j := range max(field.Stored(), source.Stored()) {
			field.SetLeaf(j, source.Leaf(j))
		}
	}
	if len(leaf.Type.Fields) == 0 {
		t, referenced := leaf.Type, leaf.Referenced
		*leaf = *from
		leaf.Type, leaf.Referenced = t, referenced
	}
}

// Copy returns what assigning v would: it shares only what v refers to.
func (v *Value) Copy() *Value {
	if v == nil {
		return nil
	}
	v.Type.spend(1, valueCost+uintptr(len(v.Raw)+len(v.Parts)*partCost))
	copied := *v
	copied.Raw, copied.Parts, copied.Next = slices.Clone(v.Raw), copies(v.Parts), nil
	if v.Gen != nil {
		g := *v.Gen
		v.Type.spend(len(g.Frames)+1, frameCost)
		copied.Gen, g.Frames, g.Next = &g, slices.Clone(g.Frames), nil
		for i := range g.Frames {
			g.Frames[i].Vars = copies(g.Frames[i].Vars)
		}
	}
	return &copied
}

func copies(values []*Value) []*Value {
	values = slices.Clone(values)
	for i, v := range values {
		values[i] = v.Copy()
	}
	return values
}

// Signed reports whether k is that of a signed integer.
func Signed(k format.Kind) bool { return strings.HasPrefix(string(k), "int") && k != format.Interface }

// Unsigned reports whether k is that of an unsigned integer.
func Unsigned(k format.Kind) bool { return strings.HasPrefix(string(k), "uint") }

// Complex reports whether k is that of a complex number.
func Complex(k format.Kind) bool { return k == "complex64" || k == "complex128" }

// unpack sets a number from its bytes in a run.
func (v *Value) unpack(b []byte) {
	if Complex(v.Type.Kind) {
		v.Raw = slices.Clone(b)
		return
	}
	v.Bits = 0
	for i, octet := range b {
		v.Bits |= uint64(octet) << (8 * i)
	}
	if unused := 64 - 8*len(b); v.Type.signed {
		v.Bits = uint64(int64(v.Bits<<unused) >> unused)
	}
}

// pack appends the bytes that a number has in a run.
func (v *Value) pack(b []byte) []byte {
	width := v.Type.width
	if Complex(v.Type.Kind) {
		return grown(append(b, v.Raw...), len(b)+width)
	}
	for i := range width {
		b = append(b, byte(v.Bits>>(8*i)))
	}
	return b
}
