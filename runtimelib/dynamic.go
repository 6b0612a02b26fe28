package runtimelib

// The first number of an interface or func value.
const (
	nilValue = iota
	typedValue
	sentinelValue
)

// maxKeyDepth bounds the interfaces within interfaces of a map key, which Go
// hashes by recursion.
const maxKeyDepth = 64

// classify returns how v is saved: as a sentinel, or as a value of a known
// type, which for a foreign error is a stand-in. Both are nil on failure.
func (c *Codec) classify(static *typ, v any) (*listedSentinel, *typ, any) {
	err, isError := v.(error)
	if isError {
		if s := c.sentinelOf(err); s != nil {
			return s, nil, nil
		}
	}
	t := c.dynamicType(v)
	if _, ok := v.(Nestable); ok && t == nil && c.claiming {
		c.fail(errNeedsSurvey)
	} else if ok && t == nil && c.scanning {
		c.admit(v)
		t = c.dynamicType(v)
	}
	if t == nil && isError {
		if v = c.standIn(err); v != nil && static.store(nil, v) {
			t = c.dynamicType(v)
		}
	}
	if t == nil {
		c.unsavable(unknownType)
	}
	return nil, t, v
}

func (c *Codec) dynamicType(v any) *typ {
	for _, known := range c.catalogs {
		if t := known.dynamic[typeWord(v)]; t != nil {
			return t
		}
	}
	return nil
}

// boxed returns the address of a copy of v.
func boxed(t *typ, v any) address {
	p := t.alloc(1)
	t.store(p, v)
	return p
}

func (c *Codec) scanInterface(static *typ, p address) {
	v := static.load(p)
	if v == nil {
		return
	}
	// Values in interfaces have no identity, so only the limit ends a walk
	// through many that share their parts.
	if _, t, v := c.classify(static, v); t != nil && t.refers && c.charge(1, pendingCost+t.size) {
		c.later(t, boxed(t, v), 1)
	}
}

func (c *Codec) interfaceValue(static *typ, p address) {
	if c.reading {
		switch tag := c.count(0); tag {
		case nilValue:
		case sentinelValue:
			c.readSentinel(static, p)
		default:
			t := c.typeName(nil)
			if c.Require(tag == typedValue && t != nil && t.kind != kindInterface) && c.charge(2, t.size) {
				c.box(static, p, t, t.alloc(1))
			}
		}
		return
	}
	v := static.load(p)
	if v == nil {
		c.put(nilValue)
		return
	}
	switch s, t, v := c.classify(static, v); {
	case s != nil:
		c.put(sentinelValue)
		c.scope(s.table)
		c.string(&s.Name)
	case t != nil && c.charge(2, t.size):
		c.put(typedValue)
		c.typeName(t)
		c.box(static, p, t, boxed(t, v))
	}
}

// box codes the value of type t that the interface at p holds.
func (c *Codec) box(static *typ, p address, t *typ, value address) {
	c.postpone(pending{target: p, targetType: static, source: value, holder: t})
	mayNest := t.kind == kindStruct || t.kind == kindArray || t.kind == kindProxy || t.kind == kindCodec || t.kind == kindMachine
	switch {
	case !mayNest:
		c.value(t, value)
	case c.keyDepth > maxKeyDepth:
		c.fail(ErrTooLarge)
	case c.keyDepth > 0:
		c.keyDepth++
		c.value(t, value)
		c.keyDepth--
	case !c.sorting && c.charge(1, objectCost):
		c.addObject(boxObject, t, value, 1)
	}
}

// A funcValue is a named function, or a closure over a record.
type funcValue struct {
	table     *Table
	index     int
	signature any
	record    *typ // nil for a named function
	match     func(p address) (record address, ok bool)
	build     func(p, record address)
}

func (t *Table) addFunc(f *funcValue) {
	f.table, f.index = t, len(t.funcs)
	t.funcs = append(t.funcs, f)
}

// ListFunc says that a func variable may hold the named function f.
func ListFunc[F any](t *Table, f F) {
	t.addFunc(&funcValue{
		signature: (*F)(nil),
		match:     func(p address) (address, bool) { return nil, SameFunc(*at[F](p), f) },
		build:     func(p, _ address) { *at[F](p) = f },
	})
}

// ListClosure says that a func variable may hold a closure over an R.
func ListClosure[F, R any](t *Table, match func(F) *R, build func(*R) F) {
	t.addFunc(&funcValue{
		signature: (*F)(nil),
		record:    typeOf[R](t),
		match: func(p address) (address, bool) {
			record := match(*at[F](p))
			return addressOf(record), record != nil
		},
		build: func(p, record address) { *at[F](p) = build(at[R](record)) },
	})
}

// identifyFunc returns what the func at p is, or nil if it is nil or unknown.
func (c *Codec) identifyFunc(t *typ, p address) (*funcValue, address) {
	if isZero(t, p) {
		return nil, nil
	}
	for _, known := range c.catalogs {
		for _, table := range known.tables {
			for _, f := range table.funcs {
				if f.signature != t.signature {
					continue
				}
				if record, ok := f.match(p); ok {
					return f, record
				}
			}
		}
	}
	c.unsavable("it is a func that the generator's own code does not name and register: does not list, or a closure over something that cannot be saved")
	return nil, nil
}

func (c *Codec) funcValue(t *typ, p address) {
	var f *funcValue
	var record address
	if c.reading {
		f = c.readFunc(t)
	} else if f, record = c.identifyFunc(t, p); f == nil {
		c.put(nilValue)
	} else {
		c.put(typedValue)
		c.scope(f.table)
		c.count(f.index)
	}
	if f == nil {
		return
	}
	if f.record != nil {
		c.pointer(f.record, &record)
		c.Require(record != nil)
	}
	c.postpone(pending{target: p, targetType: t, source: record, closure: f})
}

func (c *Codec) readFunc(t *typ) *funcValue {
	tag := c.count(0)
	if tag == nilValue {
		return nil
	}
	table, index := c.scope(nil), c.count(0)
	if !c.Require(tag == typedValue && table != nil && index < len(table.funcs) && table.funcs[index].signature == t.signature) {
		return nil
	}
	return table.funcs[index]
}
