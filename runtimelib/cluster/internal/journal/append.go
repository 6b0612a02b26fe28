package journal

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// ErrConflict says that a record was not stored, and never will be, because the
// job has changed since the writer read it.
var ErrConflict = errors.New("the job has changed")

// ticketHeader marks a record that is to be run.
const ticketHeader = "Duffgen-Ticket"

// Append stores r, and sets its Seq, if the job's last record is at after. That is
// 0 for a new job.
func (j Job) Append(ctx context.Context, after uint64, r *Record) error {
	r.Nonce = rand.Uint64()
	data, err := r.encode()
	if err != nil {
		return err
	}
	msg := &nats.Msg{Subject: j.subject(records, j.token), Data: data, Header: nats.Header{}}
	if r.State == Active && r.Holder == 0 {
		msg.Header.Set(ticketHeader, "1")
	}
	attempts := 0
	err = j.request(ctx, func(ctx context.Context) error {
		attempts++
		ack, err := j.js.PublishMsg(ctx, msg, jetstream.WithExpectLastSequencePerSubject(after), jetstream.WithRetryAttempts(0))
		if err == nil {
			r.Seq = ack.Sequence
		}
		return err
	})
	conflict := codeOf(err) == jetstream.JSErrCodeStreamWrongLastSequence
	switch {
	case conflict && attempts == 1:
		return ErrConflict
	case err == nil || attempts == 1 || ctx.Err() != nil:
		return err
	}
	// An earlier attempt may have been stored, and its answer lost. A message id
	// would not tell: a lone server checks the sequence before it looks for duplicates.
	switch winner, readErr := j.After(ctx, after); {
	case readErr != nil:
		// The cause is only text, so that no caller takes this for a refusal.
		return errors.New("cannot tell whether the change was stored: " + err.Error())
	case winner.Nonce != r.Nonce:
		return ErrConflict
	default:
		r.Seq = winner.Seq
		return nil
	}
}

// AppendWith is Append for a record with a new blob, which it discards if the record
// is certain not to be stored.
func (j Job) AppendWith(ctx context.Context, after uint64, r *Record, b Blob) error {
	err := j.Append(ctx, after, r)
	if errors.Is(err, ErrConflict) || Refused(err) {
		j.Discard(ctx, b)
	}
	return err
}
