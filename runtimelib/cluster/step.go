package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/journal"
	"github.com/duffgen/duffgen/runtimelib/internal/work"
)

// suspectAfter is the number of lost workers after which a job runs alone.
const suspectAfter = 2

// putOffBackoff spaces out the deliveries of a ticket that this worker cannot serve.
var putOffBackoff = work.Backoff{First: 10 * time.Millisecond, Longest: 30 * time.Second}

// offersPerRound is how often a job of an unknown version is delivered before it goes
// to the back of the queue.
const offersPerRound = 4

// The ways in which a step ends with nothing stored, other than by an error.
var (
	errSuperseded     = errors.New("the ticket is superseded")
	errFenced         = errors.New("another worker has the job")
	errUnknownVersion = errors.New("this worker does not know the job's version")
	errNotDue         = errors.New("the job's wait is not over")
)

// A step is one worker's turn at one job.
type step[T any, G Generator[T]] struct {
	*worker[T, G]
	ticket *journal.Ticket
	job    journal.Job
	base   *journal.Record // the job's last record, as far as this worker knows
}

// serve runs the step that a ticket stands for, and settles the ticket.
func (w *worker[T, G]) serve(ctx context.Context, ticket *journal.Ticket) {
	s := &step[T, G]{worker: w, ticket: ticket, job: ticket.Job}
	err := s.run(ctx)
	switch {
	case err == nil, errors.Is(err, errSuperseded):
		ticket.Retire()
	case errors.Is(err, errFenced):
		// Retiring the ticket would lose the job if its new worker died.
		s.log(ctx, slog.LevelWarn, "dropping a slice", err)
	case errors.Is(err, errNotDue):
		ticket.PutOff(s.base.Wait)
	case ctx.Err() != nil:
		ticket.PutOff(0)
	default:
		// The ticket of a deleted job goes with it.
		if !errors.Is(err, ErrNotFound) && !errors.Is(err, errUnknownVersion) {
			s.log(ctx, slog.LevelError, "could not serve a job", err)
		}
		ticket.PutOff(putOffBackoff.Delay(ticket.Deliveries))
	}
}

func (s *step[T, G]) log(ctx context.Context, level slog.Level, message string, err error) {
	attrs := []slog.Attr{slog.String("job", s.job.ID), slog.Any("error", err)}
	if panicked, ok := errors.AsType[*panicError](err); ok {
		attrs = append(attrs, slog.String("stack", string(panicked.stack)))
	}
	s.config.Logger.LogAttrs(ctx, level, message, attrs...)
}

func (s *step[T, G]) run(ctx context.Context) error {
	defer s.ticket.Hold()()
	if err := s.reload(ctx); err != nil {
		return err
	}
	if s.base.Wait > 0 && s.ticket.Deliveries == 1 {
		return errNotDue
	}
	g, reply, failure, err := s.load(ctx)
	if err != nil {
		return err
	}
	if errors.Is(failure, runtimelib.ErrVersion) {
		return s.leave(ctx, failure)
	}
	if failure != nil {
		return s.commit(ctx, &outcome{stop: work.Failed, err: fmt.Errorf("restoring it: %w", failure)})
	}

	// The lock covers the claim and the commit too, or a neighbour that kills the
	// worker would have the death counted against this job.
	if s.ticket.Deliveries > 1 && s.base.Claims+1 >= suspectAfter {
		s.company.Lock()
		defer s.company.Unlock()
	} else {
		s.company.RLock()
		defer s.company.RUnlock()
	}
	if err := s.claim(ctx); err != nil {
		return errors.Join(err, guard(func() error { g.Release(); return nil }))
	}
	if s.base.Cancel {
		return s.commit(ctx, &outcome{closed: true, err: guard(func() error { return textOf(g.Close()) })})
	}
	return s.commit(ctx, s.runSlice(ctx, g, reply, cmp.Or(s.base.Limit, s.config.SliceItems)))
}

// reload reads the job, and checks that the ticket still stands for it.
func (s *step[T, G]) reload(ctx context.Context) error {
	last, err := s.job.Last(ctx)
	switch {
	case err != nil:
		return err
	case last.Seq < s.ticket.Seq:
		return errors.New("the server that answered is behind")
	case last.Ticket() != s.ticket.Seq:
		return errSuperseded
	}
	s.base = last
	return nil
}

// load restores the generator, and reads its reply if it has one. A failure is the
// job's own; an error leaves the job to another step.
func (s *step[T, G]) load(ctx context.Context) (g G, reply []byte, failure, err error) {
	snapshot, err := s.job.Get(ctx, s.base, s.base.Snapshot)
	if err == nil {
		reply, err = s.job.Get(ctx, s.base, s.base.Reply)
	}
	if errors.Is(err, runtimelib.ErrCorrupt) {
		return g, nil, err, nil
	} else if err != nil {
		return g, nil, nil, err
	}
	failure = guard(func() (err error) {
		if g, err = s.restore(snapshot); errors.Is(err, runtimelib.ErrVersion) {
			return err
		}
		return textOf(err)
	})
	return g, reply, failure, nil
}

// leave lets other workers try a job of an unknown version. After a few, it queues the
// job anew: the server delivers old tickets first, so many of them would hold up the rest.
func (s *step[T, G]) leave(ctx context.Context, unknown error) error {
	if s.ticket.Deliveries < offersPerRound {
		return errUnknownVersion
	}
	s.log(ctx, slog.LevelWarn, "leaving a job for a worker that knows its version", unknown)
	next := s.base.Successor()
	next.Claims, next.Spare = s.base.Claims, true
	next.Wait = min(max(2*s.base.Wait, work.DefaultBackoff.First), work.DefaultBackoff.Longest)
	if err := s.append(ctx, next); err != nil {
		return err
	}
	// A slice's record must outlast its snapshot, for a writer that is looking for its nonce.
	if requeued := s.base.Spare && s.base.Wait > 0; requeued {
		s.job.Drop(ctx, s.base)
	}
	return nil
}

// claim records that this worker has a ticket that was delivered before. That fences
// off the earlier worker, and counts how many the job has outlived.
func (s *step[T, G]) claim(ctx context.Context) error {
	if s.ticket.Deliveries == 1 {
		return nil
	}
	// The earlier worker may have lost the job to a lease that has been shortened.
	s.ticket.RereadLease(ctx)
	next := s.base.Amendment()
	if next.Claims++; next.Claims > s.config.Attempts {
		next.State, next.Holder, next.Claims = journal.Parked, 0, 0
		next.Error = fmt.Sprintf("%d workers in a row died or went silent while running it", s.base.Claims)
	}
	if err := s.append(ctx, next); err != nil {
		return err
	}
	if s.base = next; next.State == journal.Parked {
		s.log(ctx, slog.LevelError, "parking a job", errors.New(next.Error))
	}
	if next.Ticket() != s.ticket.Seq {
		return errSuperseded
	}
	return nil
}
