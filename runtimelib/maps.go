package runtimelib

import (
	"cmp"
	"slices"
)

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

func newEntries(t *typ, handle address, n int) *entries {
	return &entries{handle, t, t.mapOps.key.alloc(n), t.elem.alloc(n), n, -1}
}

func (c *Codec) scanMap(t *typ, p address) {
	handle := *at[address](p)
	if handle == nil || c.maps[handle] != nil || !c.chargeMap(t, t.mapOps.length(p)) {
		return
	}
	if c.maps == nil {
		c.maps = map[address]*entries{}
	}
	e := newEntries(t, handle, t.mapOps.length(p))
	c.maps[handle] = e
	t.mapOps.list(e)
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
	switch e := c.maps[*at[address](p)]; {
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
			e := newEntries(t, *at[address](p), n)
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
	if !c.reading && e.n > 1 {
		for _, entry := range c.sortEntries(e) {
			c.codeKey(e, entry.index)
			c.codeElem(e, entry.index)
		}
		return
	}
	for i := 0; i < e.n && c.err == nil; i++ {
		c.codeKey(e, i)
		c.codeElem(e, i)
	}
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

// sortKey is where an entry's trial encoding lies in the buffer.
type sortKey struct{ index, start, end int }

// sortEntries orders entries by the bytes of their keys, and where those tie,
// as NaNs and pointers to new objects do, by the bytes of their values.
func (c *Codec) sortEntries(e *entries) []sortKey {
	length, budget := len(c.buf), c.budget
	c.sorting, c.budget = true, limit()
	order := make([]sortKey, e.n)
	for i := range order {
		order[i].index = i
	}
	text := func(k sortKey) string { return freeze(c.buf[k.start:k.end]) }
	sortBy := func(part []sortKey, code func(*entries, int)) {
		for i := range part {
			part[i].start = len(c.buf)
			code(e, part[i].index)
			part[i].end = len(c.buf)
		}
		slices.SortFunc(part, func(a, b sortKey) int { return cmp.Compare(text(a), text(b)) })
	}
	sortBy(order, c.codeKey)
	for rest := order; len(rest) > 1; {
		tied := 1
		for tied < len(rest) && text(rest[0]) == text(rest[tied]) {
			tied++
		}
		if tied > 1 {
			sortBy(rest[:tied], c.codeElem)
		}
		rest = rest[tied:]
	}
	c.sorting, c.budget, c.buf = false, budget, c.buf[:length]
	return order
}
