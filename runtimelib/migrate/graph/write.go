package graph

import (
	"encoding/binary"
	"slices"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

// A Build is what the writer needs to know of the program that will restore.
type Build interface {
	// Nests reports whether the outermost generator's types lead to that of s.
	Nests(s *format.Schema) bool
	// Zero returns the bytes of the zero value of a type that saves itself.
	Zero(t *Type) ([]byte, error)
}

// scopeName is how a snapshot introduces a scope.
type scopeName struct {
	outermost, version uint64
	instance           int
}

type writer struct {
	cursor
	*Graph
	build   Build
	buf     []byte
	limit   int
	path    []Turn
	numbers map[*Table]int // of scopes
	scopes  []scopeName    // from the root's on
	plain   []*Table       // the root's table, and those of other generators without type parameters
}

// The writer starts with room for a little more than was read, within these bounds.
const (
	leastReserved = 32
	mostReserved  = 1 << 20
)

// Write returns the snapshot of g. A graph can be written once.
func Write(g *Graph, build Build) (data []byte, err error) {
	w, root := &g.writer, g.Root.Gen.Table
	w.Graph, w.build, w.limit = g, build, runtimelib.SnapshotLimit()
	w.buf = runtimelib.AppendHeader(make([]byte, 0, min(g.size+g.size/8, mostReserved)+leastReserved), root.version)
	w.numbers[g.Builtin], w.numbers[root] = 0, 1
	w.scopes, w.plain = append(w.scopes, scopeName{root.version, root.version, 0}), append(w.plain, root)
	if err := Catch(w.all); err != nil {
		return nil, err
	}
	return runtimelib.Seal(w.buf, 0, headerSum(w.buf[:headerSize]))
}

// empty makes w as new, but for the capacity of its lists.
func (w *writer) empty() {
	clear(w.numbers)
	*w = writer{cursor: w.emptied(), path: emptied(w.path), numbers: w.numbers, scopes: w.scopes[:0], plain: emptied(w.plain)}
}

func (w *writer) all() {
	w.Survey(func(v *Value) {
		if v.Gen != nil && len(v.Gen.Table.Args) == 0 && !slices.Contains(w.plain, v.Gen.Table) {
			w.plain = append(w.plain, v.Gen.Table)
		}
	})
	w.number(w.Root)
	for i := 0; i < len(w.objects); i++ {
		o := w.objects[i]
		switch w.ancestor = o.ancestor; {
		case o.boxed != nil:
			w.value(o.boxed, o.Value)
		case o.Count == 0:
			for entry := range slices.Chunk(o.Parts, 2) {
				w.keyDepth++
				w.value(o.Type.Key, entry[0])
				w.keyDepth--
				w.value(o.Type.Elem, entry[1])
			}
		case o.Count == 1:
			w.run(o.Value, 1)
		default:
			w.count(o.Stored())
			w.run(o.Value, o.Stored())
		}
	}
}

func (w *writer) number(v *Value) {
	w.add(v, nil)
	v.number = int32(len(w.objects))
}

func (w *writer) count(n int) { w.buf = binary.AppendUvarint(w.buf, uint64(n)) }

func (w *writer) bytes(b []byte) {
	w.count(len(b))
	w.buf = append(w.buf, b...)
}

func (w *writer) reserve(n int64) {
	if n > int64(w.limit-len(w.buf)) {
		Check(runtimelib.ErrTooLarge)
	}
}

func (w *writer) value(t *Type, v *Value) {
	if t.settle().size == 0 {
		return
	}
	if w.reserve(0); v == nil {
		v = New(t)
	}
	switch width := t.width; {
	case width > 1 && t.signed:
		w.buf = binary.AppendVarint(w.buf, int64(v.Bits))
	case width > 1 && t.unsigned:
		w.buf = binary.AppendUvarint(w.buf, v.Bits)
	case width > 0:
		w.buf = v.pack(w.buf)
	default:
		w.composite(t, v)
	}
}

func (w *writer) composite(t *Type, v *Value) {
	switch t.Kind {
	case "string", format.Builder:
		w.bytes(v.Raw)
	case format.BigInt:
		w.bytes(grown(v.Raw, 1))
	case format.Marshaler:
		if v.Bits != 0 {
			w.bytes(v.Raw)
			return
		}
		zero, err := w.build.Zero(t)
		Check(err)
		w.buf = append(w.buf, zero...)
	case format.Struct, format.Time, format.Buffer:
		for i, f := range t.Fields {
			w.value(f.Type, part(v.Parts, i))
		}
	case format.Proxy:
		if v.To == nil {
			w.count(nilValue)
			return
		}
		w.count(typedValue)
		w.value(t.Elem, v.To)
	case format.Array:
		w.run(v, t.Leaves())
	case format.Pointer:
		w.reference(v, t.Elem, 1)
	case format.Slice:
		w.reference(v, t.Elem, v.Cap)
	case format.Map:
		w.mapReference(v.To)
	case format.Interface:
		w.interfaceValue(v)
	case format.Function:
		w.funcValue(v)
	case format.Self, format.Generator:
		w.generator(t, v)
	default:
		Fail(runtimelib.ErrVersion, "it holds an env param that is gone, or another value that cannot be saved now, of type "+t.Name)
	}
}

func part(parts []*Value, i int) *Value {
	if i < len(parts) {
		return parts[i]
	}
	return nil
}

// run writes the first n leaves of v.
func (w *writer) run(v *Value, n int) {
	switch width := v.Type.width; {
	case v.Packed():
		w.reserve(int64(n) * int64(width))
		w.buf = grown(append(w.buf, v.Raw...), len(w.buf)+n*width)
	case width > 0:
		w.buf = v.pack(w.buf)
	case v.Count == 1:
		w.value(v.Type, v)
	default:
		for i := range n {
			w.value(v.Type, part(v.Parts, i))
		}
	}
}

func (w *writer) reference(v *Value, elem *Type, n int) {
	if v.Bits == 0 {
		w.count(refNil)
		return
	}
	tag, target := refEmpty, (*Value)(nil)
	if n != 0 && !elem.Empty() {
		w.path = v.Locate(w.path[:0])
		switch target = w.path[0].In; {
		case target.number > 0:
			tag = refKnown + int(target.number) - 1
		case target == v.To && int(target.Count) == n*elem.Leaves():
			tag = refExact
		default:
			tag = refInterior
		}
	}
	if w.count(tag); v.Type.Kind == format.Slice {
		w.count(v.Len)
		w.count(v.Cap - v.Len)
	}
	switch tag {
	case refEmpty:
		return
	case refExact:
		w.number(target)
		return
	case refInterior:
		w.typeName(target.Type)
		w.count(int(target.Count))
		w.number(target)
	}
	for _, turn := range w.path {
		w.count(turn.Leaf)
		w.count(turn.Field + 1)
	}
}

func (w *writer) mapReference(entries *Value) {
	switch {
	case entries == nil:
		w.count(refNil)
	case entries.number > 0:
		w.count(refKnown + int(entries.number) - 1)
	default:
		w.count(refExact)
		w.count(len(entries.Parts) / 2)
		w.number(entries)
	}
}

func (w *writer) interfaceValue(v *Value) {
	switch {
	case v.Held == nil:
		w.count(nilValue)
	case v.Held.Type == nil:
		w.count(sentinelValue)
		w.scope(v.Held.Table)
		w.bytes([]byte(v.Held.Sentinel))
	default:
		w.count(typedValue)
		w.typeName(v.Held.Type)
		w.box(v, w.value)
	}
}

func (w *writer) funcValue(v *Value) {
	if v.Held == nil {
		w.count(nilValue)
		return
	}
	w.count(typedValue)
	w.scope(v.Held.Table)
	w.count(v.Held.Func)
	if record := v.Held.Record(); record != nil {
		w.reference(v, record, 1)
	}
}

func (w *writer) typeName(t *Type) {
	if t.Table == nil {
		Fail(runtimelib.ErrVersion, "it holds a value whose type cannot be saved now")
	}
	w.scope(t.Table)
	w.count(t.Index)
}

func (w *writer) scope(table *Table) {
	if number, ok := w.numbers[table]; ok {
		w.count(number)
		return
	}
	name := w.nameOf(table)
	index := slices.Index(w.scopes, name)
	if index >= 0 {
		w.numbers[table] = index + 1
		w.count(index + 1)
		return
	}
	w.scopes = append(w.scopes, name)
	w.numbers[table] = len(w.scopes)
	w.count(len(w.scopes))
	w.buf = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(w.buf, name.outermost), name.version)
	w.count(name.instance)
}

func (w *writer) nameOf(table *Table) scopeName {
	if len(table.Args) == 0 {
		if w.build.Nests(table.Schema) {
			return scopeName{w.plain[0].version, table.version, 0}
		}
		return scopeName{table.version, table.version, 0}
	}
	for _, outermost := range w.plain {
		if instance := slices.IndexFunc(outermost.instances(table.Schema, nil), table.equal); instance >= 0 {
			return scopeName{outermost.version, table.version, instance}
		}
	}
	Fail(runtimelib.ErrVersion, "it holds an instance of "+table.Schema.Name+" that this build does not have")
	return scopeName{}
}
