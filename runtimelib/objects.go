package runtimelib

import "slices"

// graph is the part of a Codec that keeps track of identity.
type graph struct {
	root     address
	catalogs []*catalog       // the root's first
	scopes   []*Table         // by their number in the snapshot
	objects  worklist[object] // by their number in the snapshot; also the worklist

	// Where the codec is.
	table    *Table
	ancestor *ancestor
	keyDepth int // above zero inside a map key
	trail    *trail
	tracing  bool
	sorting  bool // bytes are written only to be compared

	// What the survey needs and finds.
	tasks      []task
	maybeEnv   []task
	visited    map[*typ]*visits
	envFields  map[address]bool
	noted      worklist[region]
	places     []place
	regions    []region // merged, in the order of their addresses
	lastRegion int
	maps       map[address]*entries
	foreign    map[any]error
	sentinels  []listedSentinel
	states     map[stateKey]address
	cells      []cell
	children   map[address][]child // by their maker; only for SpreadEnv
	// hooked are the nested generators that have onRestore hooks to run.
	hooked []child

	// What a restore does once everything is read.
	pending worklist[pending]
	filling []*entries

	zones map[string]any
}

type objectForm uint8

const (
	memoryObject objectForm = iota // values that pointers and slices refer to
	mapObject                      // first is its *entries
	boxObject                      // the value inside an interface
)

// An object is something whose contents are coded after its first mention, so
// that the depth of a graph costs no stack.
type object struct {
	first    address
	typ      *typ
	ancestor *ancestor
	trail    *trail
	n        int32
	form     objectForm
}

// objectCost covers an object's place in the worklist, and the rounding up of a
// small allocation.
const objectCost = 64

// The first number of a reference.
const (
	refNil      = iota
	refExact    // to the whole of a new object of the expected type
	refEmpty    // to no bytes
	refInterior // into a new object
	refKnown    // plus the number of an earlier object
)

func (c *Codec) addObject(form objectForm, t *typ, first address, n int) int {
	return c.objects.add(object{first, t, c.ancestor, c.trail, int32(n), form})
}

// A worklist grows by chunks, so that it allocates little more than it holds.
type worklist[T any] struct {
	chunks []*[chunkLength]T
	len    int
}

const chunkLength = 32

func (w *worklist[T]) at(i int) *T { return &w.chunks[i/chunkLength][i%chunkLength] }

func (w *worklist[T]) add(v T) int {
	if w.len == len(w.chunks)*chunkLength {
		w.chunks = append(w.chunks, new([chunkLength]T))
	}
	*w.at(w.len) = v
	w.len++
	return w.len - 1
}

// emptied returns w for reuse, if it is small, holding on to nothing.
func (w *worklist[T]) emptied() worklist[T] {
	if len(w.chunks) != 1 {
		return worklist[T]{}
	}
	clear(w.chunks[0][:w.len])
	return worklist[T]{chunks: w.chunks}
}

func (c *Codec) codeObjects(root *typ) {
	c.addObject(memoryObject, root, c.root, 1)
	for i := 0; i < c.objects.len && c.err == nil; i++ {
		o := c.objects.at(i)
		c.ancestor, c.trail = o.ancestor, o.trail
		switch {
		case o.form == mapObject:
			c.codeEntries(at[entries](o.first))
		case o.form == boxObject:
			c.value(o.typ, o.first)
		case o.n == 1:
			c.sequence(o.typ, o.first, 1)
		default:
			c.trimmed(o.typ, o.first, int(o.n))
		}
	}
}

// trimmed codes n values, leaving out the zeros at the end, which spare
// capacity mostly is.
func (c *Codec) trimmed(t *typ, first address, n int) {
	used := n
	if !c.reading {
		for used > 0 && isZero(t, advance(first, uintptr(used-1)*t.size)) {
			used--
		}
		c.buf = slices.Grow(c.buf, used*int(t.size)+64)
	}
	if used = c.count(used); c.Require(used <= n) {
		c.sequence(t, first, used)
	}
}

func (c *Codec) pointer(elem *typ, p *address) {
	if c.reading {
		*p = c.readReference(c.count(0), elem, 1)
	} else {
		c.writeReference(elem, *p, 1, nil)
	}
}

func (c *Codec) slice(elem *typ, s *sliceHeader) {
	if !c.reading {
		c.writeReference(elem, s.first, s.cap, s)
		return
	}
	tag := c.count(0)
	if tag == refNil {
		return
	}
	length, room := c.count(0), c.count(0)
	if length+room < 0 {
		c.fail(ErrTooLarge)
	}
	if first := c.readReference(tag, elem, length+room); first != nil {
		*s = sliceHeader{first, length, length + room}
	}
}

// writeReference writes a reference to n values at first. s is nil for a
// pointer.
func (c *Codec) writeReference(elem *typ, first address, n int, s *sliceHeader) {
	if first == nil {
		c.put(refNil)
		return
	}
	tag, target := refEmpty, (*region)(nil)
	if n != 0 && elem.size != 0 {
		switch target = c.regionAt(first); {
		case target == nil:
			c.unsavable("it changed while it was being saved")
			return
		case target.number >= 0:
			tag = refKnown + target.number
		case target.bytes == uintptr(n)*elem.size && target.typ.convertible(elem.leaf):
			tag, target.typ = refExact, elem.leaf
		default:
			tag = refInterior
		}
	}
	c.count(tag)
	if s != nil {
		c.count(s.len)
		c.count(s.cap - s.len)
	}
	if tag == refEmpty {
		return
	}
	if total := int(target.bytes / target.typ.size); tag < refKnown && !c.sorting {
		if tag == refInterior {
			c.typeName(target.typ)
			c.count(total)
		}
		if c.charge(1, objectCost) && c.charge(total, target.typ.size) {
			target.number = c.addObject(memoryObject, target.typ, target.first, total)
		}
	}
	if tag != refExact {
		c.writePath(target, uintptr(first)-uintptr(target.first), elem.leaf, n*elem.leaves)
	}
}

// writePath writes where in r the n values at offset are, by indexes and field
// numbers, which are the same on every architecture.
func (c *Codec) writePath(r *region, offset uintptr, want *typ, n int) {
	t, total := r.typ, int(r.bytes/r.typ.size)
	for {
		index := int(offset / t.size)
		offset %= t.size
		c.count(index)
		if offset == 0 && n <= total-index && t.convertible(want) {
			c.count(0)
			return
		}
		number := slices.IndexFunc(t.fields, func(f Field) bool { return offset-f.offset < f.typ.size })
		if number < 0 {
			c.unsavable(overlap)
			return
		}
		c.count(number + 1)
		f := &t.fields[number]
		t, total, offset = f.typ.leaf, f.typ.leaves, offset-f.offset
	}
}

// readReference returns the address of n values of type elem, or nil.
func (c *Codec) readReference(tag int, elem *typ, n int) address {
	if tag == refNil || !c.Require((tag == refEmpty) == (n == 0 || elem.size == 0)) {
		return nil
	}
	if tag == refEmpty {
		return addressOf(&nowhere)
	}
	if n > limit()/elem.leaves {
		c.fail(ErrTooLarge)
		return nil
	}
	n *= elem.leaves
	switch tag {
	case refExact:
		return c.newObject(elem.leaf, n)
	case refInterior:
		t, total := c.typeName(nil), c.count(0)
		if !c.Require(t != nil && t.leaf == t && t.size != 0 && total > 0) || c.newObject(t, total) == nil {
			return nil
		}
		tag = refKnown + c.objects.len - 1
	}
	if number := tag - refKnown; c.Require(number < c.objects.len && c.objects.at(number).form == memoryObject) {
		return c.readPath(c.objects.at(number), elem.leaf, n)
	}
	return nil
}

func (c *Codec) newObject(t *typ, n int) address {
	if !c.charge(1, objectCost) || !c.charge(n, t.size) {
		return nil
	}
	first := t.alloc(n)
	c.addObject(memoryObject, t, first, n)
	return first
}

func (c *Codec) readPath(o *object, want *typ, n int) address {
	p, t, total := o.first, o.typ, int(o.n)
	for {
		index, number := c.count(0), c.count(0)
		if !c.Require(index < total && number <= len(t.fields)) {
			return nil
		}
		p = advance(p, uintptr(index)*t.size)
		if number == 0 {
			if !c.Require(n <= total-index && t.convertible(want)) {
				return nil
			}
			return p
		}
		f := &t.fields[number-1]
		if !c.Require(f.typ.size != 0) {
			return nil
		}
		p, t, total = advance(p, f.offset), f.typ.leaf, f.typ.leaves
	}
}

// pending is a value that is made from another, which is not yet complete.
type pending struct {
	target, source     address
	targetType, holder *typ       // holder is the type at source, for an interface
	closure            *funcValue // for a func
	owner              *ancestor  // for a type with a codec
}

const pendingCost = 64

// postpone charges for p, and when restoring keeps it for complete.
func (c *Codec) postpone(p pending) {
	if c.charge(1, pendingCost) && c.reading {
		c.pending.add(p)
	}
}

// complete makes the pending values, inner before outer, and then fills the
// maps, whose keys are final by then.
func (c *Codec) complete() {
	// These need nothing else, and the state of a codec may share them.
	for i := 0; i < c.pending.len && c.err == nil; i++ {
		if p := c.pending.at(i); p.targetType.kind == kindProxy {
			if err := p.targetType.proxy.load(c, p.target, p.source); err != nil {
				c.refuse(ErrCorrupt, "", err)
			}
		}
	}
	for i := c.pending.len - 1; i >= 0 && c.err == nil; i-- {
		switch p := c.pending.at(i); p.targetType.kind {
		case kindInterface:
			value := p.holder.load(p.source)
			if saved, ok := value.(*savedError); ok && saved != nil {
				saved.home = c.catalogs[0]
			}
			c.Require(p.targetType.store(p.target, value))
		case kindFunc:
			p.closure.build(p.target, p.source)
		case kindCodec:
			c.loadByCodec(p)
		default:
		}
	}
	for _, e := range c.filling {
		// An interface key may hold something that cannot be hashed.
		c.Require(c.err == nil && attempt(func() { e.typ.mapOps.fill(e) }))
	}
}
