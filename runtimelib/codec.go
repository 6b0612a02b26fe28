package runtimelib

import (
	"math"
	"slices"
	"sync/atomic"
)

// DefaultSnapshotLimit is the limit until SetSnapshotLimit is called.
const DefaultSnapshotLimit = 256 << 20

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
	claiming bool // saving with no survey
	nested   bool // inside a generator other than the outermost
	*graph        // nil for a machine whose types cannot alias
}

// StartSave begins to append a snapshot to b.
func (c *Codec) StartSave(b []byte, version uint64) {
	c.pos, c.budget = len(b), limit()
	c.buf = AppendHeader(b, version)
}

// FinishSave returns the extended buffer, or on failure the original one.
func (c *Codec) FinishSave(headerSum uint32) ([]byte, error) {
	if c.err != nil {
		return c.buf[:c.pos], c.err
	}
	return Seal(c.buf, c.pos, headerSum)
}

// StartRestore checks the envelope of a snapshot, and begins to read it.
func (c *Codec) StartRestore(data []byte, version uint64, headerSum uint32) (err error) {
	c.pos, c.reading, c.budget = 0, true, limit()
	c.buf, err = Unseal(data, version, headerSum)
	return err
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

// Unchanged fails unless ok, which says that what a range or defer took from the env
// param or package variable called name is still there, for a restore to take again.
func (c *Codec) Unchanged(name string, ok bool) {
	if !ok {
		c.fail(&StatusError{Status: ErrUnsavable, Detail: name + " has been set since a range or defer that is still in progress took its value"})
	}
}

// SameBits reports whether one value is a copy of the other, even if it cannot be compared.
func SameBits[T any](a, b *T) bool { return sameBytes(addressOf(a), addressOf(b), sizeOf[T]()) }

func sameBytes(a, b address, size uintptr) bool {
	return string(bytesAt(a, size)) == string(bytesAt(b, size))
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
func (c *Codec) charge(n int, size uintptr) bool { return c.spend(cost(n, size)) }

// cost caps both factors above any limit, so that the product cannot overflow.
func cost(n int, size uintptr) uint64 { return min(uint64(n), 1<<31) * min(uint64(size), 1<<31) }

func (c *Codec) spend(bytes uint64) bool {
	if int64(bytes) > int64(c.budget) {
		c.budget = -1
		c.fail(ErrTooLarge)
		return false
	}
	c.budget -= int(bytes)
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

// moveTo goes on from the position that a read returned, or fails with its fault.
func (c *Codec) moveTo(pos int) {
	if pos < 0 {
		c.fail(EndOfPayload(nil, pos))
	} else {
		c.pos = pos
	}
}

// reserve makes room for n more bytes, and in a long snapshot for a few besides.
// It doubles the buffer, which append would copy for every quarter that it grew.
func (c *Codec) reserve(n int) {
	if written := len(c.buf) - c.pos; n+min(written/16, 256) > cap(c.buf)-len(c.buf) {
		c.buf = slices.Grow(c.buf, max(n+64, written))
	}
}

func (c *Codec) put(v uint64) {
	// Appending in place stores only the length.
	for ; v >= 0x80; v >>= 7 {
		c.buf = append(c.buf, byte(v)|0x80)
	}
	c.buf = append(c.buf, byte(v))
}

func (c *Codec) get() uint64 {
	v, pos := ReadVarint(c.buf, c.pos)
	c.moveTo(pos)
	return v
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
