package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"github.com/duffgen/duffgen/runtimelib/internal/work"
)

// sliceBytes ends a slice while its items still fit one message.
const sliceBytes = 256 << 10

// An outcome is what one slice made of a generator.
type outcome struct {
	stop     work.Stop // Paused if the slice just ended
	err      error     // with Retry and Failed, or from Close
	items    bytes.Buffer
	count    int
	closed   bool   // by a cancellation
	asks     bool   // the last item awaits a reply
	snapshot []byte // unless it failed or was closed
}

// runSlice advances g, with the reply if there is one, for up to limit items.
func (q *Queue[T, G]) runSlice(ctx context.Context, g G, reply []byte, limit int) *outcome {
	out := new(outcome)
	err := guard(func() (err error) {
		defer g.Release()
		if err := q.advance(ctx, g, reply, limit, out); err != nil {
			return textOf(err)
		}
		out.snapshot, err = g.MarshalBinary()
		return textOf(err)
	})
	if err != nil {
		out.stop, out.err = work.Failed, err
	}
	return out
}

func (q *Queue[T, G]) advance(ctx context.Context, g G, reply []byte, limit int, out *outcome) (err error) {
	var over atomic.Bool
	timed, cancel := context.WithTimeout(ctx, q.config.SliceTime)
	defer cancel()
	defer context.AfterFunc(timed, func() { over.Store(true) })()

	questions, _ := any(g).(asker[T])
	var item T
	work.Refuel[T](g)
	switch {
	case reply == nil:
		item, err = g.Next()
	case q.send == nil:
		return errors.New("it was sent a reply, and this worker's generator takes none")
	default:
		item, err = q.send(g, reply)
	}
	for ; ; item, err = g.Next() {
		if err == nil {
			// An item is encoded at once, as the generator may reuse its memory.
			if err := encode(&item, &out.items); err != nil {
				return fmt.Errorf("encoding an item: %w", err)
			}
			out.count++
			if questions != nil {
				if _, out.asks = questions.Pending(); out.asks {
					out.stop = work.Waiting
					return nil
				}
			}
		} else {
			switch out.stop = work.StopOf(err); out.stop {
			case work.Failed:
				return err
			case work.Retry:
				out.err = textOf(errors.Unwrap(err))
				return nil
			case work.Finished, work.Waiting:
				return nil
			}
			work.Refuel[T](g)
		}
		if out.count >= limit || out.items.Len() >= sliceBytes || over.Load() {
			out.stop = work.Paused
			return nil
		}
	}
}

// A panicError is a panic in a job's code, which must not end the worker.
type panicError struct {
	text  string
	stack []byte
}

func (e *panicError) Error() string { return "panic: " + e.text }

// textOf keeps only the text of a job's error, whose methods are the job's code too,
// and so must not be called outside guard.
func textOf(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(err.Error())
}

func guard(f func() error) (err error) {
	defer func() {
		if v := recover(); v != nil {
			err = &panicError{fmt.Sprint(v), debug.Stack()}
		}
	}()
	return f()
}
