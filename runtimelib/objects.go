package runtimelib

import (
	"slices"
	"sync/atomic"
)

// graph is the part of a Codec that keeps track of identity.
type graph struct {
	progress
	findings

	// These keep their memory from one snapshot to the next.
	objects  worklist[object]     // by their number in the snapshot; also the worklist
	pending  worklist[pending]    // what a restore does once everything is read
	maps     map[address]*entries // those that saving has met
	order    []ranked             // room for sorting
	unsorted texts
	home     *atomic.Pointer[Codec] // among the spares
}

// progress is what a save or a restore has come to so far.
type progress struct {
	root     address
	catalogs []*catalog // the root's first
	scopes   []*Table   // by their number in the snapshot

	// Where the codec is.
	table    *Table
	ancestor *ancestor
	keyDepth int // above zero inside a map key
	trail    *trail
	tracing  bool
	sorting  bool // bytes are written only to be compared
	surveyed bool

	claims    claims
	foreign   map[any]error
	sentinels []listedSentinel
	states    map[stateKey]address
	zones     map[string]any

	// hooked are the nested generators that have onRestore hooks to run.
	hooked  []child
	filling []*entries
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
	o := c.objects.add()
	o.first, o.typ, o.ancestor, o.trail, o.n, o.form = first, t, c.ancestor, c.trail, int32(n), form
	return c.objects.len - 1
}

func (c *Codec) codeObjects(root *typ) {
	c.addObject(memoryObject, root, c.root, 1)
	for i := 0; i < c.objects.len && c.err == nil; i++ {
		o := c.objects.at(i)
		if c.ancestor, c.trail = o.ancestor, o.trail; !c.reading {
			c.reserve(0)
		}
		switch {
		case o.form == mapObject:
			c.codeEntries(at[entries](o.first))
		case o.form == boxObject:
			c.value(o.typ, o.first)
		case i == 0:
			c.machine(root, c.root)
		case o.n == 1:
			c.sequence(o.typ, o.first, 1)
		default:
			c.trimmed(o.typ, o.first, int(o.n))
		}
	}
}

// trimmed codes n values, leaving out the zeros at the end.
func (c *Codec) trimmed(t *typ, first address, n int) {
	written := n
	if !c.reading {
		written = used(t, first, n)
		c.reserve(written * int(t.size))
	}
	if written = c.count(written); c.Require(written <= n) {
		c.sequence(t, first, written)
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

const changed = "it changed while it was being saved"

// writeReference writes a reference to n values at first. s is nil for a
// pointer.
func (c *Codec) writeReference(elem *typ, first address, n int, s *sliceHeader) {
	if first == nil {
		c.put(refNil)
		return
	}
	if n == 0 || elem.size == 0 {
		c.putTag(refEmpty, s)
		return
	}
	covered := region{first, uintptr(n) * elem.size, elem.leaf, -1}
	target := c.regionOf(&covered)
	switch {
	case target == nil:
		return
	case target.number >= 0:
		c.putTag(refKnown+target.number, s)
	case target.bytes == uintptr(n)*elem.size && (target.typ == elem.leaf || target.typ.convertible(elem.leaf)):
		c.putTag(refExact, s)
		if target.typ = elem.leaf; !c.sorting {
			c.number(target, n*elem.leaves)
		}
		return
	default:
		if c.putTag(refInterior, s); !c.sorting {
			c.typeName(target.typ)
			c.number(target, c.count(int(target.bytes/target.typ.size)))
		}
	}
	c.writePath(target, uintptr(first)-uintptr(target.first), elem.leaf, n*elem.leaves)
}

// regionOf returns the region that a reference leads to, or fails and returns nil.
func (c *Codec) regionOf(covered *region) (target *region) {
	if c.claiming {
		if target = c.claim(covered); target == nil {
			c.fail(errNeedsSurvey)
		}
	} else if target = c.regionAt(covered.first); target == nil {
		c.unsavable(changed)
	}
	return target
}

func (c *Codec) putTag(tag int, s *sliceHeader) {
	if c.put(uint64(tag)); s != nil {
		c.put(uint64(s.len))
		c.put(uint64(s.cap - s.len))
	}
}

// number makes r, which has n values, the next object.
func (c *Codec) number(r *region, n int) {
	if c.chargeObject(r.typ, n) {
		r.number = c.addObject(memoryObject, r.typ, r.first, n)
	}
}

func (c *Codec) chargeObject(t *typ, n int) bool { return c.spend(objectCost + cost(n, t.size)) }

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
	if cost(n, uintptr(elem.leaves)) > uint64(limit()) {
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
	if !c.chargeObject(t, n) {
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
		*c.pending.add() = p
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
