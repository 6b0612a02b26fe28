package checkpoint

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"time"

	"github.com/duffgen/duffgen/runtimelib"
)

// Progress is what a checkpoint holds.
type Progress struct {
	// Seq is the number of items that the handler has accepted, and so the seq of the next.
	Seq uint64
	// Finished says that the generator has returned.
	Finished bool
	// Saved is the time of the save, by the runner's clock.
	Saved time.Time
	// Snapshot is the generator, as its RestoreX takes it.
	Snapshot []byte
}

// A record is a header, the key, the snapshot, and a checksum of those. Every
// later format must begin with another byte, and end with the same checksum.
//
// The checksum is CRC-32/IEEE because a snapshot ends in its own CRC-32C, which
// would make an outer CRC-32C the same for all snapshots of one length.
const (
	recordFormat = 0xC1
	checksumSize = 4
)

// The offsets in the header. Its numbers are little-endian.
const (
	formatAt   = 0
	finishedAt = 1
	seqAt      = 2
	savedAt    = 10
	nonceAt    = 18
	keySizeAt  = 26
	headerSize = 34
)

// appendRecord appends the record of g as it is now.
func appendRecord(b []byte, key string, seq uint64, finished bool, g runtimelib.Savable) ([]byte, error) {
	header := [headerSize]byte{formatAt: recordFormat}
	if finished {
		header[finishedAt] = 1
	}
	binary.LittleEndian.PutUint64(header[seqAt:], seq)
	binary.LittleEndian.PutUint64(header[savedAt:], uint64(time.Now().UnixNano()))
	// No two saves are alike, so a revision that is a hash still fences a runner.
	binary.LittleEndian.PutUint64(header[nonceAt:], rand.Uint64())
	binary.LittleEndian.PutUint64(header[keySizeAt:], uint64(len(key)))
	record, err := g.AppendBinary(append(append(b, header[:]...), key...))
	if err != nil {
		return b, err
	}
	return binary.LittleEndian.AppendUint32(record, crc32.ChecksumIEEE(record[len(b):])), nil
}

func parseRecord(data []byte, key string) (Progress, error) {
	end := len(data) - checksumSize
	if end <= formatAt || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return Progress{}, fmt.Errorf("%w: the checkpoint is cut short or damaged", runtimelib.ErrCorrupt)
	}
	if data[formatAt] != recordFormat {
		return Progress{}, fmt.Errorf("%w: the checkpoint is in format %#x, and this build reads %#x",
			runtimelib.ErrVersion, data[formatAt], recordFormat)
	}
	if end < headerSize || data[finishedAt] > 1 || binary.LittleEndian.Uint64(data[keySizeAt:]) > uint64(end-headerSize) {
		return Progress{}, fmt.Errorf("%w: the checkpoint's header is malformed", runtimelib.ErrCorrupt)
	}
	keyEnd := headerSize + int(binary.LittleEndian.Uint64(data[keySizeAt:]))
	if owner := data[headerSize:keyEnd]; string(owner) != key {
		return Progress{}, fmt.Errorf("%w: the checkpoint belongs to the key %.200q", runtimelib.ErrCorrupt, owner)
	}
	return Progress{
		Seq:      binary.LittleEndian.Uint64(data[seqAt:]),
		Finished: data[finishedAt] == 1,
		Saved:    time.Unix(0, int64(binary.LittleEndian.Uint64(data[savedAt:]))),
		Snapshot: data[keyEnd:end:end],
	}, nil
}
