package cluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/journal"
)

// Submit queues a copy of g, which may be new or part way, as the job id. An id is
// any text of up to 512 bytes. If it is taken, Submit changes nothing and reports
// ErrExists, so a caller that is unsure whether it got through can repeat it.
func (q *Queue[T, G]) Submit(ctx context.Context, id string, g G) error {
	return q.withJob(id, func(job journal.Job) error {
		snapshot, err := g.MarshalBinary()
		if err != nil {
			return err
		}
		first := &journal.Record{Birth: rand.Uint64(), State: journal.Active}
		if first.Snapshot, err = job.PutState(ctx, snapshot); err != nil {
			return err
		}
		switch err = job.AppendWith(ctx, 0, first, first.Snapshot); {
		case errors.Is(err, journal.ErrConflict):
			return ErrExists
		case err != nil || len(first.Snapshot.Parts) == 0:
			return err
		}
		if err = mend(ctx, job, first, snapshot); errors.Is(err, ErrNotFound) {
			return nil // it was stored, and then deleted
		}
		return err
	})
}

// mend stores a new job's snapshot again if a Delete of its id took parts before
// the first record was there. Any later Delete takes the record too.
func mend(ctx context.Context, job journal.Job, first *journal.Record, snapshot []byte) error {
	// Parts go oldest first, so the rest are there if this one is.
	oldest := journal.Blob{Parts: first.Snapshot.Parts[:1]}
	if _, err := job.Get(ctx, first, oldest); !errors.Is(err, runtimelib.ErrCorrupt) {
		return err
	}
	for {
		last, err := job.Last(ctx)
		if err != nil || !slices.Equal(last.Snapshot.Parts, first.Snapshot.Parts) {
			return err // a worker has superseded it
		}
		next := last.Successor()
		next.State, next.Failures, next.Error = journal.Active, 0, ""
		if next.Snapshot, err = job.PutState(ctx, snapshot); err != nil {
			return err
		}
		if err := job.AppendWith(ctx, last.Seq, next, next.Snapshot); !errors.Is(err, journal.ErrConflict) {
			return err
		}
	}
}

// Cancel has a worker close the job's generator, which runs its pending defers. It
// returns once that is queued; Result waits for it. A slice that is running ends
// first, and may finish the job. Cancel can be repeated.
func (q *Queue[T, G]) Cancel(ctx context.Context, id string) error {
	return q.change(ctx, id, func(last *journal.Record) (*journal.Record, error) {
		next := last.Successor()
		switch {
		case last.State == journal.Finished:
			return nil, ErrFinished
		case last.State == journal.Cancelled, last.State == journal.Active && last.Cancel:
			return nil, nil
		case last.State == journal.Active && last.Wait == 0:
			// A worker may be part way through a slice, and its defers must see that work.
			next = last.Amendment()
		}
		next.State, next.Cancel, next.Failures = journal.Active, true, 0
		return next, nil
	})
}

// Retry queues a parked job again, from its last good snapshot. It leaves any other
// job as it is.
func (q *Queue[T, G]) Retry(ctx context.Context, id string) error {
	return q.change(ctx, id, func(last *journal.Record) (*journal.Record, error) {
		if last.State != journal.Parked {
			return nil, nil
		}
		next := last.Successor()
		next.State, next.Failures = journal.Active, 0
		return next, nil
	})
}

// change appends the record that edit makes of the job's last, if it makes one.
func (q *Queue[T, G]) change(ctx context.Context, id string, edit func(*journal.Record) (*journal.Record, error)) error {
	return q.withJob(id, func(job journal.Job) error {
		for {
			last, err := job.Last(ctx)
			if err != nil {
				return err
			}
			next, err := edit(last)
			if next == nil {
				return err
			}
			if err := job.Append(ctx, last.Seq, next); !errors.Is(err, journal.ErrConflict) {
				return err
			}
		}
	})
}

// Delete removes the job with its items and result, and frees its id. No defer
// runs: Cancel an unfinished job first. Nothing else ever removes a job.
func (q *Queue[T, G]) Delete(ctx context.Context, id string) error {
	return q.withJob(id, func(job journal.Job) error { return job.Delete(ctx) })
}

// IDs returns the ids of the queue's jobs, in any state, sorted.
func (q *Queue[T, G]) IDs(ctx context.Context) ([]string, error) {
	ids, err := q.journal.IDs(ctx)
	if err != nil {
		return nil, fmt.Errorf("cluster: listing jobs: %w", err)
	}
	return ids, nil
}

// A State is what a job is doing.
type State uint8

// The states of a job.
const (
	Active    = State(journal.Active)    // queued, running, or to be retried
	Waiting   = State(journal.Waiting)   // for a reply
	Parked    = State(journal.Parked)    // until Retry or Cancel
	Finished  = State(journal.Finished)  // for good
	Cancelled = State(journal.Cancelled) // for good
)

func (s State) String() string {
	if s < Active || s > Cancelled {
		return "unknown"
	}
	return [...]string{Active: "active", Waiting: "waiting", Parked: "parked", Finished: "finished", Cancelled: "cancelled"}[s]
}

// A Status is a job as it stands.
type Status struct {
	State State
	// Items is how many the job has yielded.
	Items uint64
	// Turn is how many replies it has been sent, and so the turn of the next.
	Turn uint64
	// Failures is how many slices in a row have failed, and Error is the last one's.
	// For a cancelled job, Error is what Close reported.
	Failures int
	Error    string
}

// Status returns the job as it stands, without waiting.
func (q *Queue[T, G]) Status(ctx context.Context, id string) (status Status, err error) {
	err = q.withJob(id, func(job journal.Job) error {
		last, err := job.Last(ctx)
		if err == nil {
			status = Status{State(last.State), last.Count, last.Turn, last.Failures, last.Error}
		}
		return err
	})
	return status, err
}
