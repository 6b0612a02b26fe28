package cluster

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/journal"
)

// An Item is one value that a job yielded.
type Item[T any] struct {
	// Seq counts the job's items from 0.
	Seq   uint64
	Value T
	// Asks says that the job waits for a reply to this item, to be sent with Turn.
	Asks bool
	Turn uint64
}

// Follow yields the job's items from the one numbered from, each once and in order,
// and waits for those still to come. It ends when the job finishes, or else with one
// error, such as ErrParked or ErrCancelled. To go on after an error, follow from the
// last Seq plus one.
func (q *Queue[T, G]) Follow(ctx context.Context, id string, from uint64) iter.Seq2[Item[T], error] {
	return func(yield func(Item[T], error) bool) {
		err := q.withJob(id, func(job journal.Job) error {
			f := follower[T]{job: job, want: from, yield: yield}
			_, err := untilEnd(ctx, job, f.catchUp)
			return err
		})
		if err != nil && !errors.Is(err, errBreak) {
			yield(Item[T]{}, err)
		}
	}
}

// Result waits for the job to finish, and returns its generator, whose own Result
// method gives the results. It reports ErrParked or ErrCancelled if that comes first.
func (q *Queue[T, G]) Result(ctx context.Context, id string) (g G, err error) {
	err = q.withJob(id, func(job journal.Job) error {
		last, err := untilEnd(ctx, job, func(context.Context, *journal.Record) error { return nil })
		if err != nil {
			return err
		}
		snapshot, err := job.Get(ctx, last, last.Snapshot)
		if err == nil {
			g, err = q.restore(snapshot)
		}
		return err
	})
	return g, err
}

// errBreak ends a wait early, for a caller that has what it wanted.
var errBreak = errors.New("break")

// untilEnd shows the job to visit as it changes, and returns its record once it has finished.
func untilEnd(ctx context.Context, job journal.Job, visit func(context.Context, *journal.Record) error) (last *journal.Record, err error) {
	for last, err = range job.Watch(ctx) {
		if err == nil {
			err = visit(ctx, last)
		}
		if err != nil || last.State == journal.Finished {
			break
		}
		if err = endOf(last); err != nil {
			break
		}
	}
	return last, err
}

// endOf returns the error of a job that has stopped short.
func endOf(r *journal.Record) error {
	switch {
	case r.State == journal.Parked:
		return fmt.Errorf("%w: %s", ErrParked, r.Error)
	case r.State == journal.Cancelled && r.Error != "":
		return fmt.Errorf("%w, and closing it failed: %s", ErrCancelled, r.Error)
	case r.State == journal.Cancelled:
		return ErrCancelled
	}
	return nil
}

type follower[T any] struct {
	job   journal.Job
	want  uint64 // the next item
	after uint64 // the place of the last record read, or 0
	yield func(Item[T], error) bool
}

// catchUp yields the items up to those of last.
func (f *follower[T]) catchUp(ctx context.Context, last *journal.Record) (err error) {
	if f.after == 0 && f.want < last.First {
		if f.after, err = f.job.Seek(ctx, f.want, last); err != nil {
			return err
		}
	}
	for f.want < last.Count {
		r := last
		if f.want < last.First {
			if r, err = f.job.After(ctx, f.after); err != nil {
				return err
			}
		}
		if r.Birth != last.Birth {
			return ErrNotFound
		}
		if r.First > f.want {
			return fmt.Errorf("items %d to %d have been removed from the stream: %w", f.want, r.First-1, runtimelib.ErrCorrupt)
		}
		if err := f.deliver(ctx, r); err != nil {
			return err
		}
		f.after = r.Seq
	}
	f.after = last.Seq
	return nil
}

func (f *follower[T]) deliver(ctx context.Context, r *journal.Record) error {
	data, err := f.job.Get(ctx, r, r.Items)
	if err != nil {
		return err
	}
	for seq := r.First; seq < r.Count; seq++ {
		item := Item[T]{Seq: seq, Asks: r.Asks && seq == r.Count-1, Turn: r.Turn}
		if data, err = decoding.UnmarshalFirst(data, &item.Value); err != nil {
			return fmt.Errorf("item %d: %w", seq, err)
		}
		if seq < f.want {
			continue
		}
		if f.want++; !f.yield(item, nil) {
			return errBreak
		}
	}
	return ctx.Err()
}
