package runtimelib

// What a spec's codecs: and transient: need at run time.

// A userCodec is one entry of codecs:.
type userCodec struct {
	nillable bool
	save     func(value, state address)
	load     func(machine, value, state address) error
}

// DescribeCodec adds T, which the table's generator G saves as an S.
func DescribeCodec[G, T, S any](t *Table, nillable bool, save func(T) S, load func(*G, S) (T, error)) {
	define[T](t, kindCodec).elem = typeOf[S](t)
	described, ops := typeOf[T](t), typeOf[G](t).machine
	t.catalog.agree(described.elem == typeOf[S](t))
	if ops.codecs == nil {
		ops.codecs = map[any]*userCodec{}
	}
	codec := &userCodec{
		nillable: nillable,
		save:     func(value, state address) { *at[S](state) = save(*at[T](value)) },
		load: func(machine, value, state address) (err error) {
			*at[T](value), err = load(at[G](machine), *at[S](state))
			return err
		},
	}
	ops.codecs[described.id] = codec
}

// agree notes whether two generators describe a type that they share alike.
func (c *catalog) agree(alike bool) { c.conflict = c.conflict || !alike }

func errConflict() error {
	return &StatusError{
		Status: ErrUnsavable,
		Detail: "this generator and one that it holds save the same type in different ways; give both the same codecs: and transient:",
	}
}

// codecFor returns the nearest machine with a codec for t. Its env is the one
// that load sees.
func (c *Codec) codecFor(t *typ) (*ancestor, *userCodec) {
	for hops, owner := 0, c.ancestor; owner != nil && hops < maxHops; hops, owner = hops+1, owner.parent {
		if codec := owner.ops.codecs[t.id]; codec != nil {
			return owner, codec
		}
	}
	if c.Require(!c.reading) {
		c.unsavable("its type has a codec only in a generator that does not hold this value")
	}
	return nil, nil
}

func (u *userCodec) isNil(p address) bool { return u.nillable && *at[address](p) == nil }

// A stateKey names a value by its bytes, because one in an interface has no
// address of its own.
type stateKey struct {
	codec *userCodec
	value string
}

// codecState returns what is saved for the value at p, or nil. A state that
// refers to memory is made once, so that the writer meets what the survey did.
func (c *Codec) codecState(t *typ, p address) address {
	_, codec := c.codecFor(t)
	if codec == nil || codec.isNil(p) {
		return nil
	}
	var key stateKey
	if t.elem.refers {
		key = stateKey{codec, string(bytesAt(p, t.size))}
		if state := c.states[key]; state != nil {
			return state
		}
	}
	state := t.elem.alloc(1)
	if cause := panicOf(func() { codec.save(p, state) }); cause != nil {
		c.refuse(ErrUnsavable, "the codec's save panics", cause)
		return nil
	}
	if t.elem.refers {
		if c.states == nil {
			c.states = map[stateKey]address{}
		}
		c.states[key] = state
	}
	return state
}

func (c *Codec) codecValue(t *typ, p address) {
	var state address
	if !c.reading {
		state = c.codecState(t, p)
	}
	present := state != nil
	CodeBool(c, &present)
	owner, codec := c.codecFor(t)
	if codec == nil || !c.Require(present || codec.nillable) || !present || !c.charge(1, t.elem.size) {
		return
	}
	if c.reading {
		state = t.elem.alloc(1)
	}
	c.postpone(pending{target: p, targetType: t, source: state, owner: owner})
	c.value(t.elem, state)
}

func (c *Codec) loadByCodec(p *pending) {
	var err error
	codec := p.owner.ops.codecs[p.targetType.id]
	switch cause := panicOf(func() { err = codec.load(p.owner.address, p.target, p.source) }); {
	case cause != nil:
		c.refuse(ErrUnsavable, "a codec's load panics", cause)
	case err != nil:
		c.refuse(ErrUnsavable, "a codec's load failed", err)
	case codec.isNil(p.target):
		c.unsavable("a codec's load gave nil for a value that was not")
	}
}

// panicOf runs f, and returns its panic as an error.
func panicOf(f func()) (cause error) {
	defer func() {
		switch v := recover().(type) {
		case nil:
		case error:
			cause = v
		case string:
			cause = &savedError{errorText: errorText{message: v}}
		default:
			cause = &savedError{errorText: errorText{message: "with a value that is not an error"}}
		}
	}()
	f()
	return nil
}

// DescribePartial adds a struct type that has transient fields besides these.
func DescribePartial[S any](t *Table, fields func(*S) []Field) {
	DescribeStruct(t, fields)
	typeOf[S](t).partial = true
}

// A cell is the memory of a transient variable whose address is taken.
type cell struct {
	name  string
	first address
	bytes uintptr
}

// CodeTransient gives a transient variable a fresh cell on restore.
func CodeTransient[T any](c *Codec, name string, p **T) {
	switch size := sizeOf[T](); {
	case c.scanning:
		if *p != nil && size != 0 {
			c.cells = append(c.cells, cell{name, addressOf(*p), size})
		}
	case c.claiming && *p != nil:
		c.fail(errNeedsSurvey)
	case c.charge(1, size) && c.reading:
		*p = new(T)
	}
}

// checkCells refuses a pointer into a transient variable, which a restore would
// turn into a pointer to a copy.
func (c *Codec) checkCells() {
	for _, v := range c.cells {
		if i := c.regionFrom(v.first); i < len(c.regions) && uintptr(c.regions[i].first) < uintptr(v.first)+v.bytes {
			c.unsavable(v.name + " is transient, but a saved value points to it")
		}
	}
}
