package runtimelib

import "slices"

type mapOps struct {
	key    *typ
	length func(p address) int
	create func(p address, n int)
	// list and fill copy between a map and its entries.
	list, fill func(e *entries)
}

// entries is a map, with its keys and values in arrays.
type entries struct {
	handle       address // the map value itself
	typ          *typ
	keys, values address
	n            int
	number       int // of its object, or -1 until it is written
}

// DescribeMap adds a map type.
func DescribeMap[M ~map[K]V, K comparable, V any](t *Table) {
	described := define[M](t, kindMap)
	described.elem = typeOf[V](t)
	described.mapOps = &mapOps{
		key:    typeOf[K](t),
		length: func(p address) int { return len(*at[M](p)) },
		create: func(p address, n int) { *at[M](p) = make(M, n) },
		list: func(e *entries) {
			keys, values, i := elements[K](e.keys, e.n), elements[V](e.values, e.n), 0
			for key, value := range *at[M](addressOf(&e.handle)) {
				keys[i], values[i] = key, value
				i++
			}
		},
		fill: func(e *entries) {
			m, values := *at[M](addressOf(&e.handle)), elements[V](e.values, e.n)
			for i, key := range elements[K](e.keys, e.n) {
				m[key] = values[i]
			}
		},
	}
}

// chargeMap accounts for the entries twice over in a hash table, which is at
// worst half full and has at least one group of eight, and once in arrays.
func (c *Codec) chargeMap(t *typ, n int) bool {
	entry := t.mapOps.key.size + t.elem.size + 8
	slots := n
	if n > 0 {
		slots = max(n, 8)
	}
	return c.charge(1, 3*objectCost) && c.charge(slots, 5*entry/2) && c.charge(n, entry)
}

func (e *entries) makeArrays() { e.keys, e.values = e.typ.mapOps.key.alloc(e.n), e.typ.elem.alloc(e.n) }

// meetMap returns the entries of the map at p, which saving has not met before.
func (c *Codec) meetMap(t *typ, p address) *entries {
	if c.maps == nil {
		c.maps = map[address]*entries{}
	}
	e := &entries{handle: *at[address](p), typ: t, n: t.mapOps.length(p), number: -1}
	c.maps[e.handle] = e
	return e
}

// listEntries fills the arrays of e if that is still to do, and reports whether it could.
func (c *Codec) listEntries(e *entries) bool {
	if e.keys != nil {
		return true
	}
	if e.n != e.typ.mapOps.length(addressOf(&e.handle)) {
		c.unsavable(changed)
		return false
	}
	e.makeArrays()
	e.typ.mapOps.list(e)
	return true
}

func (c *Codec) scanMap(t *typ, p address) {
	handle := *at[address](p)
	if handle == nil || c.maps[handle] != nil || !c.chargeMap(t, t.mapOps.length(p)) {
		return
	}
	e := c.meetMap(t, p)
	c.listEntries(e)
	outer := c.enter("[key]")
	c.later(t.mapOps.key, e.keys, e.n)
	c.trail = outer
	c.enter("[]")
	c.later(t.elem, e.values, e.n)
	c.trail = outer
}

func (c *Codec) mapReference(t *typ, p address) {
	if c.reading {
		c.readMap(t, p)
		return
	}
	e := c.maps[*at[address](p)]
	if e == nil && c.claiming && *at[address](p) != nil {
		e = c.meetMap(t, p)
	}
	switch {
	case e == nil:
		c.put(refNil)
	case e.number >= 0:
		c.count(refKnown + e.number)
	default:
		c.put(refExact)
		if c.count(e.n); !c.sorting && c.chargeMap(t, e.n) {
			e.number = c.addObject(mapObject, t, addressOf(e), 1)
		}
	}
}

func (c *Codec) readMap(t *typ, p address) {
	switch tag := c.count(0); tag {
	case refNil:
	case refExact:
		if n := c.count(0); c.chargeMap(t, n) {
			t.mapOps.create(p, n)
			e := &entries{handle: *at[address](p), typ: t, n: n}
			e.makeArrays()
			c.addObject(mapObject, t, addressOf(e), 1)
			c.filling = append(c.filling, e)
		}
	default:
		number := tag - refKnown
		if c.Require(number >= 0 && number < c.objects.len) {
			if o := c.objects.at(number); c.Require(o.form == mapObject && o.typ.convertible(t)) {
				*at[address](p) = at[entries](o.first).handle
			}
		}
	}
}

func (c *Codec) codeEntries(e *entries) {
	switch {
	case !c.listEntries(e):
	case c.reading || e.n <= 1:
		for i := 0; i < e.n && c.err == nil; i++ {
			c.codeEntry(e, i)
		}
	case e.typ.mapOps.key.refers || e.typ.elem.refers:
		for _, entry := range c.sortEntries(e) {
			c.codeEntry(e, entry.index)
		}
	default:
		// The bytes of an entry do not depend on its place, so they are made once.
		order, other := c.roomToSort(e.n)
		c.sortBy(c.codeEntry, e, order, other)
		c.reserve(len(c.unsorted.bytes))
		for _, entry := range order {
			c.buf = append(c.buf, c.unsorted.at(entry.index)...)
		}
	}
}

func (c *Codec) codeEntry(e *entries, i int) {
	c.codeKey(e, i)
	c.codeElem(e, i)
}

func (c *Codec) codeKey(e *entries, i int) {
	key := e.typ.mapOps.key
	c.keyDepth++
	c.value(key, advance(e.keys, uintptr(i)*key.size))
	c.keyDepth--
}

func (c *Codec) codeElem(e *entries, i int) {
	c.value(e.typ.elem, advance(e.values, uintptr(i)*e.typ.elem.size))
}

// sortBy leaves in c.unsorted what code writes for each entry of list, and
// orders list by it. The indexes then say where in list each entry was.
func (c *Codec) sortBy(code func(*entries, int), e *entries, list, other []ranked) {
	snapshot, starts := c.buf, append(slices.Grow(c.unsorted.starts[:0], len(list)+1), 0)
	c.buf = c.unsorted.bytes[:0]
	for i := range list {
		if len(c.buf) > cap(c.buf)-64 {
			c.buf = slices.Grow(c.buf, len(c.buf)+64)
		}
		code(e, list[i].index)
		list[i].index, starts = i, append(starts, len(c.buf))
	}
	c.buf, c.unsorted = snapshot, texts{c.buf, starts}
	c.unsorted.sort(list, other, 0)
}

// sortEntries orders entries by the bytes of their keys, and where those tie,
// as NaNs and pointers to new objects do, by the bytes of their values.
func (c *Codec) sortEntries(e *entries) []ranked {
	budget := c.budget
	c.sorting, c.budget = true, limit()
	order, other := c.roomToSort(e.n)
	c.sortBy(c.codeKey, e, order, other)
	var ties [][]ranked
	equal := func(a, b ranked) bool { return string(c.unsorted.at(a.index)) == string(c.unsorted.at(b.index)) }
	eachTie(order, equal, func(tied []ranked) { ties = append(ties, tied) })
	for _, tied := range ties {
		before := slices.Clone(tied)
		c.sortBy(c.codeElem, e, tied, other)
		for i := range tied {
			tied[i] = before[tied[i].index]
		}
	}
	c.sorting, c.budget = false, budget
	return order
}
