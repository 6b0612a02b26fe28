package runtimelib

import (
	"math"
	"sync/atomic"
)

// DefaultSnapshotLimit is the limit until SetSnapshotLimit is called.
const DefaultSnapshotLimit = 256 << 20

const (
	formatByte   = 0xD1
	versionSize  = 8
	checksumSize = 4
	headerSize   = 1 + versionSize
)

var snapshotLimit atomic.Int32 // zero for the default

// SetSnapshotLimit bounds both the bytes of a snapshot and the memory that
// restoring it allocates, up to 2 GiB. Past it, saving and restoring report
// ErrTooLarge. Zero or less restores the default.
func SetSnapshotLimit(bytes int) {
	snapshotLimit.Store(int32(min(max(bytes, 0), math.MaxInt32)))
}

func limit() int {
	if set := snapshotLimit.Load(); set != 0 {
		return int(set)
	}
	return DefaultSnapshotLimit
}

// A Codec saves or restores one snapshot. It is for generated code, which
// names each variable once, in a call that works in either direction. After
// the first failure reads give zeros, and Finish reports that failure.
type Codec struct {
	buf     []byte
	pos     int // where reading goes on, or where the snapshot being written starts
	reading bool
	budget  int    // bytes that a restore may still allocate
	text    []byte // room for short strings
	err     error

	scanning bool // only surveying what the variables refer to
	nested   bool // inside a generator other than the outermost
	*graph        // nil for a machine whose types cannot alias
}

// StartSave begins to append a snapshot to b.
func (c *Codec) StartSave(b []byte, version uint64) {
	c.pos, c.budget = len(b), limit()
	c.buf = appendVersion(append(b, formatByte), version)
}

// FinishSave returns the extended buffer, or on failure the original one.
func (c *Codec) FinishSave() ([]byte, error) {
	if len(c.buf)-c.pos > limit()-checksumSize {
		c.fail(ErrTooLarge)
	}
	if c.err != nil {
		return c.buf[:c.pos], c.err
	}
	sum := checksum(c.buf[c.pos:])
	return append(c.buf, byte(sum), byte(sum>>8), byte(sum>>16), byte(sum>>24)), nil
}

// StartRestore checks the envelope of a snapshot, and begins to read it.
func (c *Codec) StartRestore(data []byte, version uint64) error {
	c.budget = limit()
	if len(data) > c.budget {
		return ErrTooLarge
	}
	end := len(data) - checksumSize
	if end < headerSize || littleEndian32(data[end:]) != checksum(data[:end]) {
		return ErrCorrupt
	}
	if data[0] != formatByte || bigEndian64(data[1:]) != version {
		return ErrVersion
	}
	c.buf, c.pos, c.reading = data[:end], headerSize, true
	return nil
}

// FinishRestore reports whether the snapshot was read without fault.
func (c *Codec) FinishRestore() error {
	c.Require(c.pos == len(c.buf))
	return c.err
}

// Restoring reports whether c is restoring, and has not failed.
func (c *Codec) Restoring() bool { return c.reading && c.err == nil }

// Require fails with ErrCorrupt unless ok, and reports whether c can go on.
func (c *Codec) Require(ok bool) bool {
	if !ok {
		c.fail(ErrCorrupt)
	}
	return c.err == nil || ok && c.scanning
}

// Bound fails unless ok, which says that the env param or package variable
// called name is not nil. It reports whether c can go on.
func (c *Codec) Bound(name string, ok bool) bool {
	if !ok {
		c.fail(&StatusError{Status: ErrUnsavable, Detail: name + " is nil, and the restored generator refers to its fields"})
	}
	return c.err == nil
}

func (c *Codec) fail(err error) {
	if c.err == nil {
		c.err = err
	}
	if c.reading {
		c.pos = len(c.buf)
	}
}

// charge accounts for n items that a restore allocates. Saving makes the same
// charges, so that whatever was saved can be restored.
func (c *Codec) charge(n int, size uintptr) bool {
	// Both are capped above any limit, so that the product cannot overflow.
	return c.spend(min(uint64(n), 1<<31) * min(uint64(size), 1<<31))
}

func (c *Codec) spend(cost uint64) bool {
	if int64(cost) > int64(c.budget) {
		c.budget = -1
		c.fail(ErrTooLarge)
		return false
	}
	c.budget -= int(cost)
	return true
}

// take returns the next n bytes of input, or nil if there are fewer.
func (c *Codec) take(n int) []byte {
	if n > len(c.buf)-c.pos {
		c.fail(ErrCorrupt)
		return nil
	}
	c.pos += n
	return c.buf[c.pos-n : c.pos]
}

func (c *Codec) put(v uint64) {
	for ; v >= 0x80; v >>= 7 {
		c.buf = append(c.buf, byte(v)|0x80)
	}
	c.buf = append(c.buf, byte(v))
}

func (c *Codec) get() uint64 {
	var v uint64
	for i, shift := c.pos, uint(0); uint(i) < uint(len(c.buf)); i, shift = i+1, shift+7 {
		b := c.buf[i]
		if shift == 63 && b > 1 {
			break
		}
		v |= uint64(b&0x7f) << (shift & 63)
		if b < 0x80 {
			c.pos = i + 1
			return v
		}
	}
	c.fail(ErrCorrupt)
	return 0
}

// count writes n, or reads a number that is not negative.
func (c *Codec) count(n int) int {
	if !c.reading {
		c.put(uint64(n))
		return n
	}
	v := c.get()
	if v > math.MaxInt {
		c.fail(ErrTooLarge)
		return 0
	}
	return int(v)
}

// version writes or reads a version id.
func (c *Codec) version(id uint64) uint64 {
	if !c.reading {
		c.buf = appendVersion(c.buf, id)
		return id
	}
	if b := c.take(versionSize); b != nil {
		return bigEndian64(b)
	}
	return 0
}

// The byte orders are spelt out because encoding/binary imports reflect.

func appendVersion(b []byte, id uint64) []byte {
	return append(b, byte(id>>56), byte(id>>48), byte(id>>40), byte(id>>32), byte(id>>24), byte(id>>16), byte(id>>8), byte(id))
}

func littleEndian32(b []byte) uint32 {
	_ = b[3]
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
}

func bigEndian64(b []byte) uint64 {
	_ = b[7]
	return uint64(b[7]) | uint64(b[6])<<8 | uint64(b[5])<<16 | uint64(b[4])<<24 |
		uint64(b[3])<<32 | uint64(b[2])<<40 | uint64(b[1])<<48 | uint64(b[0])<<56
}
