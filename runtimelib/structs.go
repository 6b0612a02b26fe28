package runtimelib

// The hot loops, for structs and for runs of anything but numbers. The commonest
// fields are coded on the spot, with the buffer and the position in locals.

type shortcut uint8

const (
	noShortcut shortcut = iota
	emptyField
	stringField
	int64Field
	float64Field
	pointerField
)

func shortcutFor(t *typ) shortcut {
	switch {
	case t.size == 0:
		return emptyField
	case t.kind == KindString:
		return stringField
	case t.kind == KindInt64 || t.kind == KindInt && wordSize == 8:
		return int64Field
	case t.kind == KindFloat64 && !bigEndian():
		return float64Field
	case t.kind == kindPointer:
		return pointerField
	}
	return noShortcut
}

// parts codes n values of type t, part by part.
func (c *Codec) parts(t *typ, first address, n int) {
	if c.reading {
		c.readParts(t, first, n)
	} else {
		c.writeParts(t, first, n)
	}
}

func (c *Codec) writeParts(t *typ, first address, n int) {
	buf, fields := c.buf, t.parts
	for i := 0; i < n && c.err == nil; i++ {
		element := advance(first, uintptr(i)*t.size)
		for j := range fields {
			switch f := &fields[j]; f.shortcut {
			case emptyField:
			case stringField:
				if s := *at[string](advance(element, f.offset)); c.spend(stringCost(len(s))) {
					buf = append(AppendUint(buf, uint(len(s))), s...)
				}
			case int64Field:
				buf = AppendInt(buf, *at[int64](advance(element, f.offset)))
			case float64Field:
				buf = append(buf, at[[8]byte](advance(element, f.offset))[:]...)
			case pointerField:
				if target := *at[address](advance(element, f.offset)); target == nil {
					buf = append(buf, refNil)
				} else {
					c.buf = buf
					c.writeReference(f.typ.elem, target, 1, nil)
					buf = c.buf
				}
			case noShortcut:
				c.buf = buf
				c.value(f.typ, advance(element, f.offset))
				buf = c.buf
			}
		}
	}
	c.buf = buf
}

func (c *Codec) readParts(t *typ, first address, n int) {
	buf, fields := c.buf, t.parts
	for i := 0; i < n && c.err == nil; i++ {
		element := advance(first, uintptr(i)*t.size)
		for j := range fields {
			f, pos := &fields[j], c.pos
			if f.shortcut == emptyField {
				continue
			}
			p, left := advance(element, f.offset), len(buf)-pos
			switch {
			case f.shortcut == stringField && left > 0 && int(buf[pos]) < min(left, 0x80):
				c.pos = pos + 1 + int(buf[pos])
				*at[string](p) = c.keep(buf[pos+1 : c.pos])
			case f.shortcut == int64Field:
				*at[int64](p), pos = AsInt[int64](ReadVarint(buf, pos))
				c.moveTo(pos)
			case f.shortcut == float64Field && left >= 8:
				*at[[8]byte](p), c.pos = [8]byte(buf[pos:]), pos+8
			case f.shortcut == pointerField && left > 0 && buf[pos] == refNil:
				c.pos++
			case f.shortcut == pointerField && left > 0 && buf[pos] == refExact && f.typ.elem.size != 0:
				c.pos++
				*at[address](p) = c.newObject(f.typ.elem.leaf, f.typ.elem.leaves)
			default:
				c.value(f.typ, p)
			}
		}
	}
}
