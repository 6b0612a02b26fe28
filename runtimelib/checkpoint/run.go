// Package checkpoint runs a generator as a job that survives a crash.
//
// Run gives each item to a handler, and now and then saves the generator in a
// Store. Run again with the same key, it goes on from the last save. No item is
// lost; those since the last save are given again, with the same seq.
package checkpoint

import (
	"context"
	"errors"
	"fmt"

	"github.com/duffgen/duffgen/runtimelib/internal/work"
)

// The errors of Run that say what failed. Each comes wrapped with its cause.
var (
	// ErrHandler says that the handler, or the function given to BeforeSave, failed.
	ErrHandler = errors.New("the handler failed")
	// ErrGenerator says that the generator failed, or waits for a reply.
	ErrGenerator = errors.New("the generator failed")
	// ErrSave says that the generator could not be saved, or that the Store failed to keep it.
	ErrSave = errors.New("the save failed")
	// ErrGaveUp says that MaxAttempts was reached.
	ErrGaveUp = errors.New("gave up")
)

// A Generator is any generated machine that yields T and can be saved.
type Generator[T any] = work.Generator[T]

// Run runs the job named key to its end, and calls handle with each item and
// its seq, which counts from 0. If the key has a checkpoint, that replaces all
// of g but its env. Otherwise g is saved as it is, before its first item.
//
// Run returns nil once the job has finished, in this call or an earlier one,
// and g.Result() is then ready. If ctx ends, Run saves, and returns an error
// that wraps ctx's. After any other error, or a panic, the last good checkpoint
// stands, and it is never past an item that handle did not accept.
//
// Once the job is under way, Run releases g however it leaves: onExit hooks run,
// and pending defers stay with the checkpoint. g can be given to Run again, unless it
// panicked. handle may read g's fields, but must not advance or close it.
func Run[T any](ctx context.Context, store Store, key string, g Generator[T], handle func(seq uint64, item T) error, options ...Option) (err error) {
	defer nameKey(&err, key)
	j := job[T]{store: store, key: key, g: g, handle: handle}
	if j.settings, err = settingsOf(options); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return endOf(ctx)
	}
	unlock, err := lock(ctx, store, key)
	if err != nil {
		return err
	}
	defer unlock()
	finished, err := j.open(ctx)
	if err != nil || finished {
		return err
	}
	defer g.Release()
	return j.run(ctx)
}

// A job is one call of Run.
type job[T any] struct {
	settings
	store  Store
	key    string
	g      Generator[T]
	handle func(seq uint64, item T) error

	seq      uint64 // of the next item
	attempts int    // pauses with a cause in a row
	revision Revision
	record   []byte // reused from save to save
}

// open restores the job's checkpoint, or makes its first. That one fixes the
// params, so that a repeated seq is the same item whatever g a later Run is given.
func (j *job[T]) open(ctx context.Context) (finished bool, err error) {
	progress, revision, err := load(ctx, j.store, j.key)
	if errors.Is(err, ErrNotFound) {
		if point := j.g.Point(); point == "(finished)" || point == "(failed)" || point == "(closed)" {
			return false, fmt.Errorf("a new job needs a new generator, and this one is %s", point)
		}
		return false, j.save(ctx, false)
	} else if err != nil {
		return false, err
	}
	if j.g.Point() != "(start)" {
		j.g.Release() // a restore runs no hook of the state that it replaces
	}
	if err := j.g.UnmarshalBinary(progress.Snapshot); err != nil {
		return false, fmt.Errorf("restoring at seq %d: %w", progress.Seq, err)
	}
	j.seq, j.revision = progress.Seq, revision
	return progress.Finished, nil
}

// run alternates between working and saving, and so heeds ctx only when all is saved.
func (j *job[T]) run(ctx context.Context) error {
	for ctx.Err() == nil {
		stop, cause := j.advance(ctx)
		if stop == work.Failed {
			return cause
		}
		if err := j.save(ctx, stop == work.Finished); err != nil || stop == work.Finished {
			return err
		}
		if stop == work.Retry && ctx.Err() == nil {
			if err := j.backOff(ctx, cause); err != nil {
				return err
			}
		}
	}
	return fmt.Errorf("saved at seq %d: %w", j.seq, endOf(ctx))
}

// advance takes at least one step, and goes on until a save is due, which it
// reports as Paused. It gives a cause with Retry and Failed.
func (j *job[T]) advance(ctx context.Context) (work.Stop, error) {
	// One atomic load an item covers both the clock and ctx. Unlike a flag that
	// context.AfterFunc sets, it is current as soon as the handler has cancelled.
	due, cancel := j.untilDue(ctx)
	defer cancel()
	work.Refuel(j.g)
	for left := j.every; ; {
		item, err := j.g.Next()
		if err == nil {
			if err := j.handle(j.seq, item); err != nil {
				return work.Failed, j.failure(ErrHandler, err)
			}
			j.seq++
			j.attempts = 0
			if left == 1 {
				return work.Paused, nil
			}
			left = max(left-1, 0)
		} else {
			switch stop := work.StopOf(err); stop {
			case work.Paused:
				j.attempts = 0
				work.Refuel(j.g)
			case work.Finished, work.Retry:
				return stop, errors.Unwrap(err)
			case work.Waiting:
				return work.Failed, j.failure(ErrGenerator, fmt.Errorf("%w at %s, and Run sends no replies", err, j.g.Point()))
			default:
				return work.Failed, j.failure(ErrGenerator, err)
			}
		}
		if due.Err() != nil {
			return work.Paused, nil
		}
	}
}

func (j *job[T]) untilDue(ctx context.Context) (context.Context, context.CancelFunc) {
	if j.interval == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, j.interval)
}

func (j *job[T]) save(ctx context.Context, finished bool) (err error) {
	if j.beforeSave != nil {
		if err := j.beforeSave(); err != nil {
			return j.failure(ErrHandler, fmt.Errorf("before a save: %w", err))
		}
	}
	if j.record, err = appendRecord(j.record[:0], j.key, j.seq, finished, j.g); err != nil {
		return j.failure(ErrSave, err)
	}
	if j.revision, err = j.store.Swap(context.WithoutCancel(ctx), j.key, j.revision, j.record); err != nil {
		return j.failure(ErrSave, err)
	}
	return nil
}

// backOff waits before the next attempt, unless there is to be none.
func (j *job[T]) backOff(ctx context.Context, cause error) error {
	if j.attempts++; j.attempts == j.maxAttempts {
		return fmt.Errorf("%w at seq %d, on attempt %d: %w", ErrGaveUp, j.seq, j.attempts, cause)
	}
	wait := j.backoff.Delay(j.attempts)
	j.logger.WarnContext(ctx, "checkpoint: job paused, will retry",
		"key", j.key, "seq", j.seq, "attempt", j.attempts, "wait", wait, "error", cause)
	_ = work.Sleep(ctx, wait) // run looks at ctx next
	return nil
}

func (j *job[T]) failure(kind, cause error) error {
	return fmt.Errorf("%w at seq %d: %w", kind, j.seq, cause)
}

// endOf returns the error of a context that has ended, with its cause if it has one.
func endOf(ctx context.Context) error {
	if cause := context.Cause(ctx); cause != ctx.Err() {
		return fmt.Errorf("%w: %w", ctx.Err(), cause)
	}
	return ctx.Err()
}
