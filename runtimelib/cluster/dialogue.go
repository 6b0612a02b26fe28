package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/journal"
)

// A Coroutine is a Generator whose yields take replies of type R.
type Coroutine[T, R any] interface {
	Generator[T]
	runtimelib.Coroutine[T, R]
}

// An asker is a Coroutine whose R does not matter.
type asker[T any] interface{ Pending() (T, bool) }

// A Dialogue is a queue whose jobs take replies. A job that waits for one is only
// a record: it occupies no worker.
type Dialogue[T, R any, G Coroutine[T, R]] struct{ *Queue[T, G] }

// OpenDialogue is Open for a generator with receives.
func OpenDialogue[T, R any, G Coroutine[T, R]](ctx context.Context, js jetstream.JetStream, name string, restore func([]byte) (G, error), config Config) (*Dialogue[T, R, G], error) {
	if err := checkPortable(reflect.TypeFor[R]()); err != nil {
		return nil, queueError(name, fmt.Errorf("its replies cannot be sent: %w", err))
	}
	q, err := open(ctx, js, name, restore, config)
	if err != nil {
		return nil, err
	}
	q.send = func(g G, encoded []byte) (item T, err error) {
		var reply R
		if err := decoding.Unmarshal(encoded, &reply); err != nil {
			return item, fmt.Errorf("reading its reply: %w", err)
		}
		return g.Send(reply)
	}
	return &Dialogue[T, R, G]{q}, nil
}

// Send gives the job its reply for a turn, which is Item.Turn or Status.Turn: turns
// count a job's replies from 0. It waits until the job needs that reply, and returns
// once it is stored.
//
// The turn keeps a repeated reply from answering the next question: that reports
// ErrAnswered. If the job finishes without asking, Send reports runtimelib.ErrNotWaiting.
func (d *Dialogue[T, R, G]) Send(ctx context.Context, id string, turn uint64, reply R) error {
	return d.withJob(id, func(job journal.Job) error {
		var encoded bytes.Buffer
		if err := encode(&reply, &encoded); err != nil {
			return err
		}
		_, err := untilEnd(ctx, job, func(ctx context.Context, last *journal.Record) error {
			return answer(ctx, job, last, turn, encoded.Bytes())
		})
		switch {
		case errors.Is(err, errBreak):
			return nil
		case err == nil:
			return runtimelib.ErrNotWaiting
		}
		return err
	})
}

// answer reports errBreak if it stored the reply, and nil if it is too soon to.
func answer(ctx context.Context, job journal.Job, last *journal.Record, turn uint64, reply []byte) (err error) {
	switch {
	case last.Turn > turn:
		return ErrAnswered
	case last.Turn < turn || last.State != journal.Waiting:
		return nil
	}
	next := last.Successor()
	next.State, next.Turn = journal.Active, turn+1
	if next.Reply, err = job.PutState(ctx, reply); err != nil {
		return err
	}
	switch err := job.AppendWith(ctx, last.Seq, next, next.Reply); {
	case err == nil:
		return errBreak
	case errors.Is(err, journal.ErrConflict):
		return nil
	default:
		return err
	}
}
