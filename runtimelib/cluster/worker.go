package cluster

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/duffgen/duffgen/runtimelib/cluster/internal/journal"
	"github.com/duffgen/duffgen/runtimelib/internal/work"
)

var pullBackoff = work.Backoff{First: 50 * time.Millisecond, Longest: 2 * time.Second}

// Work runs slices of the queue's jobs until ctx ends. It then ends those that are
// running at their next yield, stores them, and returns nil. It outlasts the loss
// of servers, and returns an error only if the connection is closed or the queue is
// gone.
func (q *Queue[T, G]) Work(ctx context.Context) error {
	slots := q.config.Concurrency
	w := &worker[T, G]{Queue: q, free: make(chan struct{}, slots), tickets: make(chan *journal.Ticket, slots)}
	for range slots {
		w.startSlot(ctx)
	}
	defer w.running.Wait()
	defer close(w.tickets)

	dispatcher, err := q.journal.Dispatcher(ctx, q.config.Lease)
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("cluster: starting a worker: %w", err)
	}
	for failures := 0; ctx.Err() == nil; {
		err := w.pull(ctx, dispatcher)
		if err == nil {
			failures = 0
			continue
		}
		failures++
		q.config.Logger.WarnContext(ctx, "could not ask for work", "error", err)
		if work.Sleep(ctx, pullBackoff.Delay(failures)) != nil {
			break
		}
		// This brings back a consumer that was deleted, and notices a stream that was.
		if again, err := q.journal.Dispatcher(ctx, q.config.Lease); err == nil {
			dispatcher = again
		} else if journal.Closed(err) {
			return fmt.Errorf("cluster: worker: %w", err)
		}
	}
	return nil
}

type worker[T any, G Generator[T]] struct {
	*Queue[T, G]
	free    chan struct{} // a token for each slice that could start
	tickets chan *journal.Ticket
	running sync.WaitGroup
	// company is held alone by a job whose workers keep dying, so that it does
	// not take the jobs beside it down too.
	company sync.RWMutex
}

func (w *worker[T, G]) startSlot(ctx context.Context) {
	w.free <- struct{}{}
	w.running.Go(func() {
		serving := false
		defer func() {
			if serving { // the job called runtime.Goexit
				w.startSlot(ctx)
			}
		}()
		for ticket := range w.tickets {
			serving = true
			w.serve(ctx, ticket)
			serving = false
			w.free <- struct{}{}
		}
	})
}

// pull asks for only as many tickets as can start at once: any more would wait here
// while other workers are idle.
func (w *worker[T, G]) pull(ctx context.Context, dispatcher *journal.Dispatcher) error {
	select {
	case <-w.free:
	case <-ctx.Done():
		return nil
	}
	room := 1 + len(w.free)
	for range room - 1 {
		<-w.free
	}
	defer func() {
		for range room {
			w.free <- struct{}{}
		}
	}()
	return dispatcher.Pull(ctx, room, func(ticket *journal.Ticket) {
		room--
		w.tickets <- ticket
	})
}
