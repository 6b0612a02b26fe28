package runtimelib

// value codes the value at p, which when restoring is zero.
func (c *Codec) value(t *typ, p address) {
	switch t.kind {
	case KindBool:
		CodeBool(c, at[bool](p))
	case KindInt8, KindUint8:
		CodeByte(c, at[uint8](p))
	case KindInt:
		CodeInt(c, at[int](p))
	case KindInt16:
		CodeInt(c, at[int16](p))
	case KindInt32:
		CodeInt(c, at[int32](p))
	case KindInt64:
		CodeInt(c, at[int64](p))
	case KindUint, KindUintptr:
		CodeUint(c, at[uint](p))
	case KindUint16:
		CodeUint(c, at[uint16](p))
	case KindUint32:
		CodeUint(c, at[uint32](p))
	case KindUint64:
		CodeUint(c, at[uint64](p))
	case KindFloat32, KindFloat64:
		c.fixed(p, 1, t.size)
	case KindComplex64, KindComplex128:
		c.fixed(p, 2, t.size/2)
	case KindString:
		c.string(at[string](p))
	case kindStruct:
		c.structure(t, p)
	default:
		if t.size != 0 {
			c.composite(t, p)
		}
	}
}

func (c *Codec) structure(t *typ, p address) {
	if t.size == 0 {
		return
	}
	if !c.tracing {
		c.parts(t, p, 1)
		return
	}
	for i := range t.fields {
		f := &t.fields[i]
		outer := c.enter(f.name)
		c.value(f.typ, advance(p, f.offset))
		c.trail = outer
	}
}

func (c *Codec) composite(t *typ, p address) {
	switch t.kind {
	case kindArray:
		c.sequence(t.leaf, p, t.leaves)
	case kindPointer:
		c.pointer(t.elem, at[address](p))
	case kindSlice:
		c.slice(t.elem, at[sliceHeader](p))
	case kindMap:
		c.mapReference(t, p)
	case kindInterface:
		c.interfaceValue(t, p)
	case kindFunc:
		c.funcValue(t, p)
	case kindProxy:
		c.proxyValue(t, p)
	case kindCodec:
		c.codecValue(t, p)
	case kindMachine:
		if !c.sorting {
			c.machine(t, p)
		}
	default:
		if c.Require(!c.reading) {
			c.unsavable(unknownType)
		}
	}
}

// sequence codes n values of a type that is not an array.
func (c *Codec) sequence(t *typ, first address, n int) {
	switch {
	case t.kind.numeric():
		c.numbers(first, n, t.kind, t.size)
	case c.tracing || t.kind == kindMachine:
		for i := 0; i < n && c.err == nil; i++ {
			c.value(t, advance(first, uintptr(i)*t.size))
		}
	default:
		c.parts(t, first, n)
	}
}
