package journal

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/duffgen/duffgen/runtimelib/internal/work"
)

// ErrNotFound says that a job was never submitted, or has been deleted.
var ErrNotFound = errors.New("no such job")

// Last returns the job as it stands.
func (j Job) Last(ctx context.Context) (*Record, error) {
	return j.read(ctx, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return j.stream.GetLastMsgForSubject(ctx, j.subject(records, j.token))
	})
}

// After returns the job's first record past a place in the stream.
func (j Job) After(ctx context.Context, seq uint64) (*Record, error) {
	return j.read(ctx, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return j.stream.GetMsg(ctx, seq+1, jetstream.WithGetMsgSubject(j.subject(records, j.token)))
	})
}

func (j Job) read(ctx context.Context, get func(context.Context) (*jetstream.RawStreamMsg, error)) (*Record, error) {
	var msg *jetstream.RawStreamMsg
	err := j.request(ctx, func(ctx context.Context) (err error) {
		msg, err = get(ctx)
		return err
	})
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, ErrNotFound
	}
	if err != nil {
		return nil, err
	}
	return decodeRecord(msg.Sequence, msg.Data)
}

// Seek returns a place in the stream after which the next record with items has
// the given one, by bisection. last must count that item.
func (j Job) Seek(ctx context.Context, item uint64, last *Record) (uint64, error) {
	low, high := uint64(0), last.Seq // the item is in (low, high]
	for item > 0 && low+1 < high {
		middle := low + (high-low)/2
		r, err := j.After(ctx, middle)
		switch {
		case err != nil:
			return 0, err
		case r.Count <= item:
			low = r.Seq
		case r.First <= item:
			return middle, nil
		default:
			high = middle
		}
	}
	return low, nil
}

// recheck bounds the delay after an announcement is lost: in a reconnection, or
// before a new subscription has reached the other servers.
var recheck = work.Backoff{First: 100 * time.Millisecond, Longest: 4 * time.Second}

// Watch yields the job's last record now, and again whenever it has changed. It
// needs no consumer, so there is nothing to rebuild when a server restarts.
func (j Job) Watch(ctx context.Context) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		if err := j.watch(ctx, func(r *Record) bool { return yield(r, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

func (j Job) watch(ctx context.Context, changed func(*Record) bool) error {
	announced := make(chan struct{}, 1)
	sub, err := j.js.Conn().Subscribe(j.subject(news, j.token), func(*nats.Msg) {
		select {
		case announced <- struct{}{}:
		default:
		}
	})
	if err != nil {
		return err
	}
	defer func() { _ = sub.Unsubscribe() }() // it fails only if the connection has closed

	var seen Record
	for reads := 1; ; reads++ {
		last, err := j.Last(ctx)
		switch {
		case err != nil:
			return err
		case last.Seq <= seen.Seq:
		case seen.Seq != 0 && last.Birth != seen.Birth:
			return ErrNotFound
		case !changed(last):
			return nil
		default:
			seen = *last
		}
		select {
		case <-announced:
		case <-time.After(recheck.Delay(reads)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
