package journal

import (
	"fmt"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/duffgen/duffgen/runtimelib"
)

// A State is what a job is doing. The numbers are stored.
type State uint8

// The states.
const (
	Active State = iota + 1
	Waiting
	Parked
	Finished
	Cancelled
)

// A Record is the whole state of a job after one change, with the items that the
// change produced. The keys are stored.
type Record struct {
	// Seq is the record's place in the stream, once it is stored.
	Seq uint64 `cbor:"-"`

	// Birth tells a job from a deleted one that had the same id.
	Birth uint64 `cbor:"1,keyasint"`
	// Nonce lets a writer that got no answer recognise its own record.
	Nonce uint64 `cbor:"2,keyasint"`
	State State  `cbor:"3,keyasint"`
	// Holder is the Seq of the earlier record whose delivery still stands for
	// this job. Without one, an active record is its own ticket.
	Holder   uint64 `cbor:"4,keyasint,omitempty"`
	Snapshot Blob   `cbor:"5,keyasint"`

	// Items holds the job's items First to Count-1, one CBOR value after another.
	Items Blob   `cbor:"6,keyasint,omitempty"`
	First uint64 `cbor:"7,keyasint,omitempty"`
	Count uint64 `cbor:"8,keyasint,omitempty"`
	// Asks says that the last of Items awaits a reply.
	Asks bool `cbor:"9,keyasint,omitempty"`

	// Turn counts the replies accepted. Reply is the last, until a slice has used it.
	Turn  uint64 `cbor:"10,keyasint,omitempty"`
	Reply Blob   `cbor:"11,keyasint,omitempty"`
	// Cancel asks the next worker to close the generator.
	Cancel bool `cbor:"12,keyasint,omitempty"`

	// Failures counts the slices in a row that failed, and Error is the last one's.
	Failures int    `cbor:"13,keyasint,omitempty"`
	Error    string `cbor:"14,keyasint,omitempty"`
	// Wait is how long to leave the job before its next slice.
	Wait time.Duration `cbor:"15,keyasint,omitempty"`
	// Limit ends the next slice after that many items, short of a known failure.
	Limit int `cbor:"16,keyasint,omitempty"`
	// Claims counts the workers that took a redelivered ticket and stored nothing.
	Claims int `cbor:"17,keyasint,omitempty"`
	// Spare says that nobody needs this record once there is a later one.
	Spare bool `cbor:"18,keyasint,omitempty"`
}

// Ticket returns the Seq of the record whose delivery entitles a worker to run
// the job, or 0 if there is nothing to run.
func (r *Record) Ticket() uint64 {
	switch {
	case r.State != Active:
		return 0
	case r.Holder != 0:
		return r.Holder
	}
	return r.Seq
}

// Successor returns a record that changes nothing about the job, and has a
// ticket of its own.
func (r *Record) Successor() *Record {
	next := *r
	next.Seq, next.Holder, next.Claims, next.Wait = 0, 0, 0, 0
	next.Items, next.First, next.Asks, next.Spare = Blob{}, r.Count, false, false
	return &next
}

// Amendment returns a successor that leaves the job with whoever has its ticket.
func (r *Record) Amendment() *Record {
	next := r.Successor()
	next.Holder, next.Claims = r.Ticket(), r.Claims
	return next
}

const formatByte = 1

func (r *Record) encode() ([]byte, error) {
	body, err := cbor.Marshal(r)
	return append([]byte{formatByte}, body...), err
}

func decodeRecord(seq uint64, data []byte) (*Record, error) {
	if len(data) > 0 && data[0] != formatByte {
		return nil, fmt.Errorf("record %d has format %d: %w", seq, data[0], runtimelib.ErrVersion)
	}
	r := &Record{Seq: seq}
	if len(data) == 0 || cbor.Unmarshal(data[1:], r) != nil || r.State < Active || r.State > Cancelled || r.First > r.Count {
		return nil, fmt.Errorf("record %d: %w", seq, runtimelib.ErrCorrupt)
	}
	return r, nil
}
