package runtimelib

// Where references overlap, saving starts with a survey, because a pointer into
// an object may be met before the object is. The survey notes the memory that
// each pointer and slice covers, and merges what overlaps into regions, which
// are then written as objects.

// findings are what the survey needs and finds.
type findings struct {
	tasks      []task
	maybeEnv   []task
	visited    map[*typ]*visits
	envFields  map[address]bool
	noted      worklist[region]
	regions    []region // merged, in the order of their addresses
	lastRegion int
	cells      []cell
	children   map[address][]child // by their maker; only for SpreadEnv
}

// A task is a run of values that may refer to others.
type task struct {
	typ      *typ
	first    address
	n        int
	trail    *trail
	ancestor *ancestor
}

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

// survey fills c.noted. A generator in an interface value can bring types
// that explain a value met earlier, so then it starts again.
func (c *Codec) survey(root *typ) {
	c.scanning, c.surveyed = true, true
	for known := 0; known != len(c.catalogs); {
		known = len(c.catalogs)
		c.err, c.budget = nil, limit()
		c.noted.empty()
		c.visited, c.maps, c.envFields, c.foreign, c.sentinels = nil, nil, nil, nil, nil
		*c.noted.add() = region{c.root, root.size, root, -1}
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
		if next.n > 1 {
			next.n = used(next.typ, next.first, next.n)
		}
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

func (c *Codec) reach(t *typ, first address, n int) {
	if c.note(t, first, n) && t.refers {
		c.follow(t.leaf, first, n*t.leaves)
	}
}
