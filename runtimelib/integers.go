package runtimelib

// The encodings of integers and bools, for generated code and for Codec. Each
// function is small enough to be inlined, so that a machine of nothing else is
// saved and restored in registers.
//
// Reading threads a position through the payload. A negative position is the
// first fault, which later reads keep and EndOfPayload reports.

const (
	corruptPos  = -1
	tooLargePos = -2
)

type (
	signed interface {
		~int | ~int16 | ~int32 | ~int64
	}
	unsigned interface {
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
	}
	octet interface{ ~int8 | ~uint8 }
)

// AppendUint appends v as a varint.
func AppendUint[T unsigned](b []byte, v T) []byte {
	for ; v >= 0x80; v >>= 7 {
		b = append(b, byte(v)|0x80)
	}
	return append(b, byte(v))
}

// AppendInt appends v as a zigzag varint.
func AppendInt[T signed](b []byte, v T) []byte {
	return AppendUint(b, uint64(int64(v)<<1^int64(v)>>63))
}

// AppendByte appends v.
func AppendByte[T octet](b []byte, v T) []byte { return append(b, byte(v)) }

// AppendBool appends 1 or 0.
func AppendBool[T ~bool](b []byte, v T) []byte {
	if v {
		return append(b, 1)
	}
	return append(b, 0)
}

// ReadVarint returns the varint at b[pos], and the position after it.
func ReadVarint(b []byte, pos int) (v uint64, next int) {
	for shift := uint(0); uint(pos) < uint(len(b)); shift += 7 {
		part := uint64(b[pos])
		if shift == 63 && part > 1 {
			break
		}
		pos++
		v |= part & 0x7f << (shift & 63)
		if part < 0x80 {
			return v, pos
		}
	}
	return 0, min(pos, corruptPos)
}

// ReadOctet returns b[pos], and the position after it.
func ReadOctet(b []byte, pos int) (v byte, next int) {
	if uint(pos) < uint(len(b)) {
		return b[pos], pos + 1
	}
	return 0, min(pos, corruptPos)
}

// AsUint converts the results of ReadVarint.
func AsUint[T unsigned](v uint64, pos int) (T, int) {
	if uint64(T(v)) != v {
		return 0, tooLargePos
	}
	return T(v), pos
}

// AsInt converts the results of ReadVarint.
func AsInt[T signed](zigzag uint64, pos int) (T, int) {
	v := int64(zigzag>>1) ^ -int64(zigzag&1)
	if int64(T(v)) != v {
		return 0, tooLargePos
	}
	return T(v), pos
}

// AsByte converts the results of ReadOctet.
func AsByte[T octet](v byte, pos int) (T, int) { return T(v), pos }

// AsBool converts the results of ReadOctet.
func AsBool[T ~bool](v byte, pos int) (T, int) {
	if v > 1 {
		return false, corruptPos
	}
	return v == 1, pos
}

// SetSite stores the results of ReadVarint in *p, as the id of one of so many
// sites, and returns the position.
func SetSite[T point](p *T, sites int, id uint64, pos int) int {
	if id >= uint64(sites) {
		return corruptPos
	}
	*p = T(id)
	return pos
}

// EndOfPayload reports whether reading came to the end of b without fault.
func EndOfPayload(b []byte, pos int) error {
	switch pos {
	case len(b):
		return nil
	case tooLargePos:
		return ErrTooLarge
	}
	return ErrCorrupt
}
