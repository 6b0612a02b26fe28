package graph

import (
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"math"
	"slices"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

// Constants of the format.
const (
	headerSize  = 9
	objectCost  = 64
	maxKeyDepth = 64
	maxHops     = 64
	finished    = 1 // the last site that has no stack counts
)

// The first number of an interface or func value.
const (
	nilValue = iota
	typedValue
	sentinelValue
)

// maxNesting bounds the generators and proxies that are parts of one another.
const maxNesting = 1000

// An ancestor is a generator that can give env to those mentioned under it.
type ancestor struct {
	*Generator
	parent *ancestor
}

// An object is a value whose contents follow its first mention.
type object struct {
	*Value
	ancestor *ancestor
	boxed    *Type // set for the value in an interface
}

// A cursor is what reading and writing both keep track of.
type cursor struct {
	objects  []object
	ancestor *ancestor
	keyDepth int
}

func (c *cursor) emptied() cursor { return cursor{objects: emptied(c.objects)} }

func (c *cursor) add(v *Value, boxed *Type) {
	c.objects = Push(c.objects, object{v, c.ancestor, boxed})
}

func (c *cursor) enter(g *Generator) (outer *ancestor) {
	if outer = c.ancestor; len(g.Table.Schema.Bindings) > 0 {
		c.ancestor = &ancestor{g, outer}
	}
	return outer
}

// box codes the value in an interface by value, or leaves it for later.
func (c *cursor) box(v *Value, value func(*Type, *Value)) {
	switch t := v.Held.Type; {
	case t.Basic || t.Kind == format.Pointer || t.Kind == format.Slice || t.Kind == format.Map || t.Kind == format.Function:
		value(t, v.To)
	case c.keyDepth > maxKeyDepth:
		Fail(runtimelib.ErrTooLarge, "a map key is nested too deeply")
	case c.keyDepth > 0:
		c.keyDepth++
		value(t, v.To)
		c.keyDepth--
	default:
		c.add(v.To, t)
	}
}

type reader struct {
	cursor
	*Graph
	data          []byte // what is left
	restoreBudget int64
	nesting       int
	scopes        []*Table
	seen          map[*format.Schema]*format.Schema
	paths         []unresolved
}

// empty makes r as new, but for the capacity of its lists.
func (r *reader) empty() {
	clear(r.seen)
	*r = reader{cursor: r.emptied(), scopes: emptied(r.scopes), seen: r.seen, paths: emptied(r.paths)}
}

func headerSum(header []byte) uint32 {
	return crc32.Checksum(header, crc32.MakeTable(crc32.Castagnoli))
}

// Read returns the graph of a snapshot, which takes over data.
func Read(data []byte, library *Library) (*Graph, error) {
	if len(data) < headerSize {
		return nil, runtimelib.ErrCorrupt
	}
	version := binary.BigEndian.Uint64(data[1:])
	payload, err := runtimelib.Unseal(data, version, headerSum(data[:headerSize]))
	if err != nil {
		return nil, err
	}
	u := borrowUniverse(library)
	r := &u.reader
	r.Graph, r.data, r.restoreBudget = &Graph{Universe: u, size: len(data)}, payload, int64(runtimelib.SnapshotLimit())
	if err := Catch(func() { r.all(r.schema(version, "its version is ")) }); err != nil {
		return nil, err
	}
	return r.Graph, nil
}

func (r *reader) all(s *format.Schema) {
	table := r.Table(s)
	r.scopes = append(r.scopes, r.Builtin, table)
	for range paramCount(s) {
		table.Args = append(table.Args, r.typeArgument())
	}
	r.Root = New(table.Type(0))
	r.add(r.Root, nil)
	r.Root.Gen = table.NewGenerator()
	r.contents(r.Root, len(s.Sites))
	for i := 1; i < len(r.objects); i++ {
		r.object(r.objects[i])
	}
	require(len(r.data) == 0, "it goes on after its last object")
	for _, p := range r.paths {
		r.resolve(p)
	}
}

func (r *reader) object(o object) {
	switch r.ancestor = o.ancestor; {
	case o.boxed != nil:
		r.value(o.boxed, o.Value)
	case o.Count == 0:
		for range o.Len {
			r.keyDepth++
			key := r.new(o.Type.Key)
			r.keyDepth--
			o.Parts = append(o.Parts, key, r.new(o.Type.Elem))
		}
	case o.Count == 1:
		r.run(o.Value, 1)
	default:
		r.run(o.Value, r.below(int(o.Count)+1))
	}
}

func (r *reader) take(n int) []byte {
	require(n <= len(r.data), "it ends inside a value")
	taken := r.data[:n:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) number() uint64 {
	v, n := binary.Uvarint(r.data)
	require(n > 0, "it ends inside a number, or has one of more than 64 bits")
	r.data = r.data[n:]
	return v
}

func (r *reader) count() int {
	n := r.number()
	if n > math.MaxInt {
		Check(runtimelib.ErrTooLarge)
	}
	return int(n)
}

func (r *reader) below(limit int) int {
	n := r.number()
	require(n < uint64(limit), "an index is out of range")
	return int(n)
}

func (r *reader) charge(n int, size int64) {
	if r.restoreBudget -= objectCost + int64(min(n, math.MaxInt32))*size; r.restoreBudget < 0 {
		Check(runtimelib.ErrTooLarge)
	}
}

func (r *reader) new(t *Type) *Value {
	v := New(t)
	r.value(t, v)
	return v
}

func (r *reader) value(t *Type, v *Value) {
	if t.settle().size == 0 {
		return
	}
	switch width := t.width; {
	case width > 1 && t.signed:
		zigzag := r.number()
		v.Bits = zigzag>>1 ^ -(zigzag & 1)
	case width > 1 && t.unsigned:
		v.Bits = r.number()
	case width > 0:
		v.unpack(r.take(width))
	default:
		r.composite(t, v)
		return
	}
	require(t.Kind != "bool" || v.Bits <= 1, "a bool is neither true nor false")
	if !t.Fits(v.Bits) {
		Fail(runtimelib.ErrTooLarge, "an integer does not fit its type")
	}
}

// Fits reports whether bits are those of an integer of type t, if it is one.
func (t *Type) Fits(bits uint64) bool {
	unused := 64 - 8*t.width
	if t.signed {
		return int64(bits<<unused)>>unused == int64(bits)
	}
	return !t.unsigned || bits<<unused>>unused == bits
}

func (r *reader) composite(t *Type, v *Value) {
	switch t.Kind {
	case "string":
		v.Raw = r.take(r.count())
	case format.Marshaler, format.Builder, format.BigInt:
		v.Raw, v.Bits = r.take(r.count()), 1
	case format.Struct, format.Time, format.Buffer:
		for i, f := range t.Fields {
			r.value(f.Type, v.Field(i))
		}
	case format.Proxy:
		if r.below(2) == 1 {
			r.deeper(func() { v.To = r.new(t.Elem) })
		}
	case format.Array:
		r.run(v, t.Leaves())
	case format.Pointer:
		r.reference(v, r.count(), t.Elem, 1)
	case format.Slice:
		r.slice(v, t.Elem)
	case format.Map:
		r.mapReference(v, t)
	case format.Interface:
		r.interfaceValue(v)
	case format.Function:
		r.funcValue(v)
	case format.Self, format.Generator:
		r.nested(t, v)
	default:
		require(false, "it holds a value of type "+t.Name+", which is never saved")
	}
}

func (r *reader) deeper(read func()) {
	r.nesting++
	require(r.nesting <= maxNesting, "a value is a part of itself")
	read()
	r.nesting--
}

// run reads the first n leaves of v.
func (r *reader) run(v *Value, n int) {
	if width := v.Type.width; width > 0 {
		require(n <= len(r.data)/width, "it ends inside a run of numbers")
		if raw := r.take(n * width); v.Packed() {
			v.Raw = raw
		} else {
			v.unpack(raw)
		}
		return
	}
	if v.Type.settle().size == 0 {
		return
	}
	if v.Count > 1 {
		require(n <= len(r.data), "it ends inside a run")
		v.Reserve(n)
	}
	for i := range n {
		r.value(v.Type, v.Leaf(i))
	}
}

func (r *reader) interfaceValue(v *Value) {
	switch r.below(sentinelValue + 1) {
	case sentinelValue:
		v.Held = &Held{Table: r.scope(), Sentinel: string(r.take(r.count()))}
	case typedValue:
		t := r.typeName()
		require(t.Kind != format.Interface, "an interface holds an interface")
		r.charge(1, t.settle().size)
		v.Held, v.To = &Held{Type: t}, New(t)
		r.box(v, r.value)
	}
}

func (r *reader) funcValue(v *Value) {
	if r.below(typedValue+1) == nilValue {
		return
	}
	table := r.scope()
	v.Held = &Held{Table: table, Func: r.below(len(table.Schema.FuncValues))}
	if record := v.Held.Record(); record != nil {
		r.reference(v, r.count(), record, 1)
		require(v.Bits != 0, "a closure has no record")
	}
}

// Record returns the type of what a closure captured, or nil for a named function.
func (h *Held) Record() *Type {
	if index := h.Table.Schema.FuncValues[h.Func].Record; index != 0 {
		return h.Table.Type(index)
	}
	return nil
}

func (r *reader) version() uint64 { return binary.BigEndian.Uint64(r.take(8)) }

func (r *reader) schema(version uint64, subject string) *format.Schema {
	s := r.library.Schema(version)
	if s == nil {
		Fail(runtimelib.ErrVersion, subject+hex.EncodeToString(binary.BigEndian.AppendUint64(nil, version)))
	}
	if r.seen[r.library.current[s.Version]] = s; !slices.Contains(r.Schemas, s) {
		r.Schemas = append(r.Schemas, s)
	}
	return s
}

func (r *reader) nestedSchema() *format.Schema {
	return r.schema(r.version(), "it holds a generator of version ")
}

func (r *reader) scope() *Table {
	number := r.below(len(r.scopes) + 1)
	if number < len(r.scopes) {
		return r.scopes[number]
	}
	outermost, s, instance := r.scopes[1], r.nestedSchema(), 0
	if s != outermost.Schema {
		outermost = r.Table(s)
	}
	s, instance = r.nestedSchema(), r.count()
	table := r.Table(s)
	if paramCount(s) > 0 {
		r.charge(len(s.Types), 1)
		all := outermost.instances(s, r.seen)
		if instance >= len(all) {
			Fail(runtimelib.ErrVersion, "it holds an instance of "+s.Name+" that is not known")
		}
		table = all[instance]
	}
	r.scopes = append(r.scopes, table)
	return table
}

func (r *reader) typeName() *Type {
	table := r.scope()
	return table.Type(r.below(len(table.types)))
}

func (r *reader) typeArgument() *Type {
	if r.below(2) == 0 {
		return Unknown()
	}
	return r.typeName()
}
