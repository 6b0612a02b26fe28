package runtimelib

import (
	"cmp"
	"slices"
)

// Saving starts with a survey, because a pointer into an object may be met
// before the object is. The survey notes the memory that each pointer and
// slice covers, and merges what overlaps into regions, which are then written
// as objects.

// A region is a run of values of one type that is not an array.
type region struct {
	first  address
	bytes  uintptr
	typ    *typ
	number int // of its object, or -1 until it is written
}

func (r *region) end() uintptr { return uintptr(r.first) + r.bytes }

// A task is a run of values that may refer to others.
type task struct {
	typ      *typ
	first    address
	n        int
	trail    *trail
	ancestor *ancestor
}

// visits has, for each scanned value of a type, a later address up to which all
// are scanned.
type visits map[uintptr]uintptr

// A trail is the way from the machine to a value, last step first.
type trail struct {
	name string
	from *trail
}

// enter extends the trail, and returns what to set it back to.
func (c *Codec) enter(name string) *trail {
	outer := c.trail
	if c.tracing {
		c.trail = &trail{name, outer}
	}
	return outer
}

func (t *trail) String() string {
	const shown = 16
	path, steps := "", 0
	for ; t != nil; t = t.from {
		switch steps++; {
		case steps < shown || t.from == nil:
			if path != "" && path[0] != '[' {
				path = "." + path
			}
			path = t.name + path
		case steps == shown:
			path = "[...]." + path
		}
	}
	return path
}

func (c *Codec) unsavable(why string) { c.refuse(ErrUnsavable, why, nil) }

func (c *Codec) refuse(status Status, why string, cause error) {
	if c.err != nil {
		return
	}
	detail := c.trail.String()
	if detail != "" && why != "" {
		detail += ": "
	}
	c.fail(&StatusError{Status: status, Detail: detail + why, Cause: cause})
}

// survey fills c.regions. A generator in an interface value can bring types
// that explain a value met earlier, so then it starts again.
func (c *Codec) survey(root *typ) {
	c.scanning = true
	for known := 0; known != len(c.catalogs); {
		known = len(c.catalogs)
		c.err, c.budget, c.regions = nil, limit(), c.regions[:0]
		c.visited, c.maps, c.envFields, c.foreign, c.sentinels = nil, nil, nil, nil, nil
		c.regions = append(c.regions, region{c.root, root.size, root, -1})
		c.trail, c.ancestor, c.cells = nil, nil, nil
		clear(c.children)
		c.machine(root, c.root)
		c.drain()
	}
	c.scanning, c.trail, c.ancestor, c.visited = false, nil, nil, nil
}

func (c *Codec) drain() {
	for c.budget >= 0 && len(c.tasks)+len(c.maybeEnv) > 0 {
		if len(c.tasks) == 0 {
			// Every machine that is known so far has noted its env.
			for _, next := range c.maybeEnv {
				if c.trail, c.ancestor = next.trail, next.ancestor; !c.envFields[next.first] {
					c.follow(next.typ, next.first, next.n)
				}
			}
			c.maybeEnv = c.maybeEnv[:0]
			continue
		}
		next := c.tasks[len(c.tasks)-1]
		c.tasks, c.trail, c.ancestor = c.tasks[:len(c.tasks)-1], next.trail, next.ancestor
		for i := range next.n {
			c.scan(next.typ, advance(next.first, uintptr(i)*next.typ.size))
		}
	}
	c.tasks, c.maybeEnv = c.tasks[:0], nil
}

func (c *Codec) later(t *typ, first address, n int) {
	if t.refers && n > 0 {
		c.tasks = append(c.tasks, task{t, first, n, c.trail, c.ancestor})
	}
}

// scan notes what the value at p refers to.
func (c *Codec) scan(t *typ, p address) {
	if !t.refers {
		return
	}
	switch t.kind {
	case kindArray:
		c.later(t.leaf, p, t.leaves)
	case kindStruct:
		for i := range t.fields {
			c.scanField(&t.fields[i], p)
		}
	case kindPointer:
		c.reach(t.elem, *at[address](p), 1)
	case kindSlice:
		s := at[sliceHeader](p)
		c.reach(t.elem, s.first, s.cap)
	case kindMap:
		c.scanMap(t, p)
	case kindInterface:
		c.scanInterface(t, p)
	case kindFunc:
		if f, record := c.identifyFunc(t, p); f != nil && f.record != nil {
			c.reach(f.record, record, 1)
		}
	case kindProxy:
		if state := c.proxyState(t, p); state != nil {
			c.later(t.elem, state, 1)
		}
	case kindCodec:
		if state := c.codecState(t, p); state != nil {
			c.later(t.elem, state, 1)
		}
	case kindMachine:
		if p != c.root {
			c.machine(t, p)
		}
	default:
		c.unsavable(unknownType)
	}
}

const unknownType = "its type is not a basic type, a generator, or one that the generator's own code names; list it under register:"

func (c *Codec) scanField(f *Field, p address) {
	if !f.typ.refers {
		return
	}
	outer := c.enter(f.name)
	if p = advance(p, f.offset); !f.env {
		c.scan(f.typ, p)
	} else if target, elem := *at[address](p), f.typ.elem; c.note(elem, target, 1) {
		c.maybeEnv = append(c.maybeEnv, task{elem.leaf, target, elem.leaves, c.trail, c.ancestor})
	}
	c.trail = outer
}

func (c *Codec) noteEnv(t *typ, p address) {
	for _, f := range t.fields {
		if f.env && f.typ.size != 0 {
			if c.envFields == nil {
				c.envFields = map[address]bool{}
			}
			c.envFields[advance(p, f.offset)] = true
		}
	}
}

// note records that n values at first are referred to, if they take memory.
func (c *Codec) note(t *typ, first address, n int) bool {
	if first == nil || n == 0 || t.size == 0 {
		return false
	}
	noted, last := region{first, uintptr(n) * t.size, t.leaf, -1}, &c.regions[len(c.regions)-1]
	// Frames tend to share a pointer, and windows to follow each other.
	if last.typ == noted.typ && uintptr(last.first) <= uintptr(first) && noted.end() <= last.end() {
		return true
	}
	if len(c.regions) == cap(c.regions) {
		c.regions = slices.Grow(c.regions, len(c.regions))
	}
	c.regions = append(c.regions, noted)
	return true
}

func (c *Codec) reach(t *typ, first address, n int) {
	if c.note(t, first, n) && t.refers {
		c.follow(t.leaf, first, n*t.leaves)
	}
}

// follow scans those of n values that have not been scanned. Links between
// visits are shortened as they are followed, so that overlapping slices cost no
// more than their union.
func (c *Codec) follow(t *typ, first address, n int) {
	if !t.refers {
		return
	}
	if c.visited == nil {
		c.visited = map[*typ]visits{}
	}
	seen := c.visited[t]
	if seen == nil {
		seen = visits{}
		c.visited[t] = seen
	}
	start := uintptr(first)
	end := start + uintptr(n)*t.size
	for here := start; here < end; {
		fresh := here
		for here < end && seen[here] == 0 {
			seen[here] = end
			here += t.size
		}
		if here > fresh {
			c.later(t, advance(first, fresh-start), int((here-fresh)/t.size))
		}
		if here < end {
			here = seen.skip(here)
		}
	}
}

func (seen visits) skip(from uintptr) uintptr {
	last := from
	for next := seen[last]; next != 0; next = seen[last] {
		last = next
	}
	for from != last {
		next := seen[from]
		seen[from], from = last, next
	}
	return last
}

// merge joins overlapping regions. The outermost type among them describes the
// whole.
func (c *Codec) merge() {
	slices.SortFunc(c.regions, func(a, b region) int { return cmp.Compare(uintptr(a.first), uintptr(b.first)) })
	merged := c.regions[:0]
	for i := 0; i < len(c.regions); {
		whole, outer := c.regions[i], c.regions[i]
		for i++; i < len(c.regions) && uintptr(c.regions[i].first) < whole.end(); i++ {
			part := c.regions[i]
			whole.bytes = max(whole.end(), part.end()) - uintptr(whole.first)
			if part.typ.outranks(outer.typ) {
				outer = part
			}
		}
		whole.typ = outer.typ
		if size := whole.typ.size; whole.bytes%size != 0 || (uintptr(outer.first)-uintptr(whole.first))%size != 0 {
			c.unsavable(overlap)
		}
		merged = append(merged, whole)
	}
	c.regions = merged
}

const overlap = "it shares memory with a value of another type, or with the inside of one that is saved as a whole"

func (t *typ) outranks(u *typ) bool {
	// The index only makes the choice between convertible types repeatable.
	return t != u && cmp.Or(cmp.Compare(t.size, u.size), cmp.Compare(t.depth, u.depth), cmp.Compare(t.index, u.index)) > 0
}

// regionFrom returns the index of the first region that ends after p.
func (c *Codec) regionFrom(p address) int {
	low, high := 0, len(c.regions)
	for low < high {
		if middle := int(uint(low+high) / 2); uintptr(p) >= c.regions[middle].end() {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// regionAt returns the region that holds p, or nil.
func (c *Codec) regionAt(p address) *region {
	if i := c.regionFrom(p); i < len(c.regions) && uintptr(c.regions[i].first) <= uintptr(p) {
		return &c.regions[i]
	}
	return nil
}
