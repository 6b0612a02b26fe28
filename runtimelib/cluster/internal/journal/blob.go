package journal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/duffgen/duffgen/runtimelib"
)

// A Blob is bytes that a record holds itself, or else the places in the stream of
// their parts. The parts are stored first, so a record never names a missing one.
type Blob struct {
	Inline []byte   `cbor:"1,keyasint,omitempty"`
	Parts  []uint64 `cbor:"2,keyasint,omitempty"`
}

// Empty reports whether b holds no bytes.
func (b Blob) Empty() bool { return len(b.Inline) == 0 && len(b.Parts) == 0 }

// A record with items is kept as long as its job, and so is the state inside it.
// Larger states go in parts, which are removed once superseded.
const maxInlineState = 4 << 10

// partSize leaves half of a message for headers and the rest of a record. Reading
// a message makes it a third larger, so the largest stays well under a megabyte.
func (j *Journal) partSize() int {
	size := min(int(j.js.Conn().MaxPayload()), 1<<20)
	if j.maxSize > 0 {
		size = min(size, j.maxSize)
	}
	return max(size/2, 1)
}

// PutState stores a snapshot or a reply, until a later slice supersedes it.
func (j Job) PutState(ctx context.Context, data []byte) (Blob, error) {
	return j.put(ctx, stateParts, data, min(maxInlineState, j.partSize()/8))
}

// PutItems stores items for as long as the job.
func (j Job) PutItems(ctx context.Context, data []byte) (Blob, error) {
	return j.put(ctx, itemParts, data, j.partSize())
}

func (j Job) put(ctx context.Context, t topic, data []byte, maxInline int) (Blob, error) {
	if len(data) <= maxInline {
		return Blob{Inline: data}, nil
	}
	var b Blob
	for part := range slices.Chunk(data, j.partSize()) {
		err := j.request(ctx, func(ctx context.Context) error {
			// A part that is stored twice is named once, and so does no harm.
			ack, err := j.js.Publish(ctx, j.subject(t, j.token), part)
			if err == nil {
				b.Parts = append(b.Parts, ack.Sequence)
			}
			return err
		})
		if err != nil {
			j.Discard(ctx, b)
			return Blob{}, err
		}
	}
	return b, nil
}

// Get returns the bytes of one of r's blobs. A missing part is ErrCorrupt, unless the
// job has been deleted.
func (j Job) Get(ctx context.Context, r *Record, b Blob) ([]byte, error) {
	data := b.Inline
	for _, seq := range b.Parts {
		err := j.request(ctx, func(ctx context.Context) error {
			msg, err := j.stream.GetMsg(ctx, seq)
			if err == nil {
				data = append(data, msg.Data...)
			}
			return err
		})
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			if last, err := j.Last(ctx); err != nil {
				return nil, err
			} else if last.Birth != r.Birth {
				return nil, ErrNotFound
			}
			return nil, fmt.Errorf("part %d is missing: %w", seq, runtimelib.ErrCorrupt)
		}
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

// Discard removes the parts of blobs that no record will name, even if ctx has ended.
func (j Job) Discard(ctx context.Context, blobs ...Blob) {
	for _, b := range blobs {
		for _, seq := range b.Parts {
			err := j.stream.DeleteMsg(context.WithoutCancel(ctx), seq) // the client has its own timeout
			if j.noteLitter(ctx, err); passing(err) {
				return
			}
		}
	}
}

// Tidy removes what only old needed, once a successor with a new snapshot is stored.
// The purge also takes the parts of writers that died before they stored a record.
func (j Job) Tidy(ctx context.Context, old, successor *Record) {
	if old.Spare {
		j.Drop(ctx, old)
	}
	if len(old.Snapshot.Parts)+len(old.Reply.Parts) > 0 {
		keepFrom := successor.Seq
		if parts := successor.Snapshot.Parts; len(parts) > 0 {
			keepFrom = parts[0]
		}
		j.noteLitter(ctx, j.stream.Purge(ctx,
			jetstream.WithPurgeSubject(j.subject(stateParts, j.token)), jetstream.WithPurgeSequence(keepFrom)))
	}
}

// Drop removes a spare record that has been superseded.
func (j Job) Drop(ctx context.Context, r *Record) { j.noteLitter(ctx, j.stream.DeleteMsg(ctx, r.Seq)) }

// noteLitter logs a failure to tidy, which costs only space until the job is deleted.
func (j Job) noteLitter(ctx context.Context, err error) {
	if err != nil {
		j.log.WarnContext(ctx, "could not remove superseded data", "job", j.ID, "error", err)
	}
}
