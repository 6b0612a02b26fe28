package runtimelib

// The hot loops for slices of structs. The commonest fields are coded on the
// spot, with the buffer and the position in locals.

type shortcut uint8

const (
	noShortcut shortcut = iota
	emptyField
	stringField
	int64Field
	float64Field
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
	}
	return noShortcut
}

func (c *Codec) writeStructs(t *typ, first address, n int) {
	buf, fields := c.buf, t.fields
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
			case noShortcut:
				c.buf = buf
				c.value(f.typ, advance(element, f.offset))
				buf = c.buf
			}
		}
	}
	c.buf = buf
}

func (c *Codec) readStructs(t *typ, first address, n int) {
	buf, fields := c.buf, t.fields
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
			default:
				c.value(f.typ, p)
			}
		}
	}
}
