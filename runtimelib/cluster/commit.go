package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/duffgen/duffgen/runtimelib/cluster/internal/journal"
	"github.com/duffgen/duffgen/runtimelib/internal/work"
)

const (
	// storeGrace is how long a worker that is stopping tries to store a slice.
	storeGrace = 10 * time.Second
	// maxErrorText keeps a record small.
	maxErrorText = 1000
)

// commit stores the outcome of a slice, even if the worker is stopping.
func (s *step[T, G]) commit(stopping context.Context, out *outcome) error {
	if out.stop == work.Failed && stopping.Err() != nil {
		return stopping.Err() // the generator's env may have stopped with the worker
	}
	ctx, giveUp := context.WithCancel(context.WithoutCancel(stopping))
	defer giveUp()
	defer context.AfterFunc(stopping, func() {
		_ = work.Sleep(ctx, storeGrace)
		giveUp()
	})()

	err := s.store(ctx, out)
	if journal.Refused(err) && out.stop != work.Failed {
		// The reason may still fit where the slice did not.
		return s.store(ctx, &outcome{stop: work.Failed, err: fmt.Errorf("storing a slice: %w", err)})
	}
	return err
}

func (s *step[T, G]) store(ctx context.Context, out *outcome) (err error) {
	next := s.recordOf(out)
	var stored []journal.Blob
	if out.stop != work.Failed && !out.closed {
		if next.Snapshot, err = s.job.PutState(ctx, out.snapshot); err == nil {
			next.Items, err = s.job.PutItems(ctx, out.items.Bytes())
		}
		stored = []journal.Blob{next.Snapshot, next.Items}
	}
	if err == nil {
		err = s.append(ctx, next)
	}
	if err != nil {
		// After any other error the record may yet be stored, and need its parts.
		if errors.Is(err, errSuperseded) || errors.Is(err, errFenced) || errors.Is(err, ErrNotFound) || journal.Refused(err) {
			s.job.Discard(ctx, stored...)
		}
		return err
	}
	if out.stop != work.Failed {
		s.job.Tidy(ctx, s.base, next)
	}

	switch {
	case next.State == journal.Parked:
		s.log(ctx, slog.LevelError, "parking a job", out.err)
	case out.closed && out.err != nil:
		s.log(ctx, slog.LevelError, "closing a cancelled job failed", out.err)
	case out.err != nil:
		s.log(ctx, slog.LevelWarn, "a job failed, and will be retried", out.err)
	}
	return nil
}

// recordOf decides what becomes of the job, and leaves the blobs to be stored.
func (s *step[T, G]) recordOf(out *outcome) *journal.Record {
	next := s.base.Successor()
	next.Error = ""
	if out.err != nil {
		text := out.err.Error()
		next.Error = strings.ToValidUTF8(text[:min(len(text), maxErrorText)], "\uFFFD")
	}
	switch {
	case out.closed:
		next.State, next.Snapshot, next.Reply, next.Failures = journal.Cancelled, journal.Blob{}, journal.Blob{}, 0
		return next
	case out.stop == work.Failed && out.count > 0 && (next.Limit == 0 || out.count < next.Limit):
		// The items before the failure are good, but have no snapshot to go with them.
		next.Limit = out.count
		return next
	case out.stop == work.Failed:
		s.countFailure(next)
		return next
	}

	next.Count += uint64(out.count)
	next.Asks, next.Reply, next.Limit = out.asks, journal.Blob{}, 0
	if out.stop != work.Retry || out.count > 0 {
		next.Failures = 0
	}
	switch out.stop {
	case work.Finished:
		next.State = journal.Finished
	case work.Waiting:
		next.State = journal.Waiting
	case work.Retry:
		s.countFailure(next)
	default:
		next.Spare = out.count == 0
	}
	return next
}

func (s *step[T, G]) countFailure(next *journal.Record) {
	if next.Failures++; next.Failures >= s.config.Attempts {
		next.State = journal.Parked
	} else {
		next.Wait = work.Backoff{First: s.config.FirstWait, Longest: s.config.LongestWait}.Delay(next.Failures)
	}
}

// append stores next after the record that this worker read, or after a request to
// cancel that has come since.
func (s *step[T, G]) append(ctx context.Context, next *journal.Record) error {
	for claims := s.base.Claims; ; {
		err := s.job.Append(ctx, s.base.Seq, next)
		if !errors.Is(err, journal.ErrConflict) {
			return err
		}
		if err := s.reload(ctx); err != nil {
			return err
		}
		if s.base.Claims != claims {
			return errFenced
		}
		if next.Cancel = s.base.Cancel; next.Cancel && next.State != journal.Finished && next.State != journal.Cancelled {
			next.State, next.Wait = journal.Active, 0
		}
	}
}
