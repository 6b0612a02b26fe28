package runtimelib

import (
	"math"
	"slices"
)

// CodeBool saves or restores *p.
func CodeBool[T ~bool](c *Codec, p *T) {
	if !c.reading {
		c.buf = AppendBool(c.buf, *p)
		return
	}
	v, pos := AsBool[T](ReadOctet(c.buf, c.pos))
	*p = v
	c.moveTo(pos)
}

// CodeNil saves or restores an error that is nil wherever the machine stops.
func CodeNil(c *Codec, err error) {
	c.Require(err == nil && c.count(nilValue) == nilValue)
}

// CodeByte saves or restores *p.
func CodeByte[T octet](c *Codec, p *T) {
	if !c.reading {
		c.buf = AppendByte(c.buf, *p)
		return
	}
	v, pos := AsByte[T](ReadOctet(c.buf, c.pos))
	*p = v
	c.moveTo(pos)
}

// CodeInt saves or restores *p.
func CodeInt[T signed](c *Codec, p *T) {
	if !c.reading {
		c.buf = AppendInt(c.buf, *p)
		return
	}
	v, pos := AsInt[T](ReadVarint(c.buf, c.pos))
	*p = v
	c.moveTo(pos)
}

// CodeUint saves or restores *p.
func CodeUint[T unsigned](c *Codec, p *T) {
	if !c.reading {
		c.buf = AppendUint(c.buf, *p)
		return
	}
	v, pos := AsUint[T](ReadVarint(c.buf, c.pos))
	*p = v
	c.moveTo(pos)
}

// CodeFloat saves or restores *p.
func CodeFloat[T ~float32 | ~float64](c *Codec, p *T) {
	c.fixed(addressOf(p), 1, sizeOf[T]())
}

// CodeComplex saves or restores *p.
func CodeComplex[T ~complex64 | ~complex128](c *Codec, p *T) {
	c.fixed(addressOf(p), 2, sizeOf[T]()/2)
}

// CodeString saves or restores *p.
func CodeString[T ~string](c *Codec, p *T) { c.string(at[string](addressOf(p))) }

// Short strings share an allocation. They are charged for the room that this
// can waste.
const (
	shortString = 128
	textChunk   = 4096
)

func (c *Codec) string(p *string) {
	if c.reading {
		*p = c.getString()
	} else if !c.scanning {
		c.putString(*p)
	}
}

func stringCost(n int) uint64 { return uint64(n) + uint64(n)/4 }

func (c *Codec) chargeString(n int) bool { return c.spend(stringCost(n)) }

func (c *Codec) putString(s string) {
	if c.put(uint64(len(s))); c.chargeString(len(s)) {
		c.buf = append(c.buf, s...)
	}
}

func (c *Codec) getString() string {
	b := c.take(int(min(c.get(), math.MaxInt32)))
	return c.keep(b)
}

// keep returns a copy of b, which is a part of the input before c.pos.
func (c *Codec) keep(b []byte) string {
	n := len(b)
	if n == 0 || !c.chargeString(n) {
		return ""
	}
	if n > shortString {
		return string(b)
	}
	if n > cap(c.text)-len(c.text) {
		c.text = make([]byte, 0, min(textChunk, n+len(c.buf)-c.pos))
	}
	c.text = c.text[:len(c.text)+n]
	kept := c.text[len(c.text)-n:]
	copy(kept, b)
	return freeze(kept)
}

type number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// CodeNumbers saves or restores the elements of an array, in bulk.
func CodeNumbers[T number](c *Codec, s []T, kind Kind) {
	c.numbers(firstOf(s), len(s), kind, sizeOf[T]())
}

func (c *Codec) numbers(p address, n int, kind Kind, size uintptr) {
	switch {
	case kind == KindComplex64 || kind == KindComplex128:
		c.fixed(p, 2*n, size/2)
	case wordSize == 4 && kind == KindInt:
		widen(c, elements[int32](p, n), math.MinInt32, math.MaxInt32)
	case wordSize == 4 && (kind == KindUint || kind == KindUintptr):
		widen(c, elements[uint32](p, n), 0, math.MaxUint32)
	default:
		c.fixed(p, n, size)
	}
}

// widen codes the words of a 32-bit machine in 64 bits each.
func widen[T int32 | uint32](c *Codec, words []T, lowest, highest int64) {
	for i := 0; i < len(words) && c.err == nil; i++ {
		wide := int64(words[i])
		if c.fixed(addressOf(&wide), 1, 8); c.reading {
			words[i] = T(wide)
		}
		if wide < lowest || wide > highest {
			c.fail(ErrTooLarge)
		}
	}
}

// fixed codes n little-endian numbers of a size.
func (c *Codec) fixed(p address, n int, size uintptr) {
	if c.scanning {
		return
	}
	if n == 1 && size == 8 && !bigEndian() {
		c.eightBytes(at[[8]byte](p))
		return
	}
	memory := bytesAt(p, uintptr(n)*size)
	written := memory
	if c.reading {
		copyUnaligned(memory, c.take(len(memory)))
	} else {
		start := len(c.buf)
		c.buf = slices.Grow(c.buf, len(memory))[:start+len(memory)]
		written = c.buf[start:]
		copyUnaligned(written, memory)
	}
	if bigEndian() {
		for ; len(written) > 0; written = written[size:] {
			slices.Reverse(written[:size])
		}
	}
}

// copyUnaligned copies in pieces under 2 KiB: on an AMD EPYC, one large copy to
// or from a snapshot measures slower.
func copyUnaligned(dst, src []byte) {
	const piece = 1920
	for ; len(src) > piece; dst, src = dst[piece:], src[piece:] {
		copy(dst, src[:piece])
	}
	copy(dst, src)
}

func (c *Codec) eightBytes(p *[8]byte) {
	if !c.reading {
		c.buf = append(c.buf, 0, 0, 0, 0, 0, 0, 0, 0)
		*(*[8]byte)(c.buf[len(c.buf)-8:]) = *p
	} else if b := c.take(8); b != nil {
		*p = [8]byte(b)
	}
}

type point interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint
}

// CodePoint saves or restores the point of a machine with so many sites, and
// returns it. Only a nested generator can be failed or closed.
func CodePoint[T point](c *Codec, p *T, sites int) int {
	if !c.nested {
		return CodeSite(c, p, sites)
	}
	// One that is failed or closed has its results, as a finished one does.
	const finished = 1
	if site := CodeSite(c, p, sites+2); site < sites {
		return site
	}
	return finished
}

// CodeSite saves or restores the id of a site, and returns it, or -1 on failure.
func CodeSite[T point](c *Codec, p *T, sites int) int {
	if c.reading {
		id, pos := ReadVarint(c.buf, c.pos)
		if c.moveTo(SetSite(p, sites, id, pos)); c.err != nil {
			return -1
		}
		return int(id)
	}
	if uint64(*p) >= uint64(sites) {
		c.fail(ErrNotSuspended)
		return -1
	}
	if !c.scanning {
		c.put(uint64(*p))
	}
	return int(*p)
}

// CodeStack saves or restores the number of frames in a stack, and returns it.
func CodeStack[F any](c *Codec, stack *[]F, maxDepth int) int {
	if c.scanning {
		return len(*stack)
	}
	n := c.count(len(*stack))
	if n > maxDepth {
		c.fail(ErrTooLarge)
	}
	if !c.charge(n, sizeOf[F]()) {
		return 0
	}
	if c.reading && n > 0 {
		// A frame takes at least the byte that leads to it.
		if !c.Require(n <= len(c.buf)-c.pos) {
			return 0
		}
		*stack = make([]F, n)
	}
	return n
}

// CodeDepth is CodeStack for an array of maxDepth frames, of which *depth are in use.
func CodeDepth[D uint8 | uint16 | uint32](c *Codec, depth *D, maxDepth int) int {
	if c.scanning {
		return int(*depth)
	}
	n := c.count(int(*depth))
	if n > maxDepth {
		c.fail(ErrTooLarge)
		return 0
	}
	if c.reading {
		*depth = D(n)
	}
	return n
}

// PopFrame returns the innermost of the *left frames of stack that are still to
// be coded, or fails and returns nil.
func PopFrame[F any](c *Codec, stack []F, left *int) *F {
	if *left == 0 {
		c.fail(ErrCorrupt)
		return nil
	}
	*left--
	return &stack[*left]
}
