// Package work is what checkpoint and cluster share: which generators they
// take, what a stop without an item means, and how long to wait before a retry.
package work

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/duffgen/duffgen/runtimelib"
)

// A Generator can be run and saved. Nestable keeps out one that was generated
// for a private copy of the runtime, whose errors would not be recognised.
type Generator[T any] interface {
	runtimelib.Generator[T]
	runtimelib.Savable
	runtimelib.Nestable
}

// A Stop is the reason why a generator gave no item.
type Stop uint8

// The reasons.
const (
	Finished Stop = iota // it has returned
	Paused               // it is out of fuel, or paused with no cause: go on at once
	Retry                // it paused with a cause: go on after a wait
	Waiting              // it needs a reply
	Failed
)

// StopOf classifies a non-nil error of Next or Send.
func StopOf(err error) Stop {
	switch runtimelib.StatusOf(err) {
	case runtimelib.ErrStopIteration:
		return Finished
	case runtimelib.ErrNeedInput:
		return Waiting
	case runtimelib.ErrPaused:
		if errors.Unwrap(err) != nil {
			return Retry
		}
		return Paused
	}
	return Failed
}

// fuelPerTurn is about a millisecond of the lightest work.
const fuelPerTurn = 1 << 20

// Refuel gives a generator with preempt fuel for one turn, so that one that
// computes without yielding still stops to be saved or cancelled.
func Refuel[T any](g Generator[T]) {
	if fuelled, ok := g.(runtimelib.Preemptible); ok {
		fuelled.SetFuel(fuelPerTurn)
	}
}

// A Backoff is a wait that doubles from First to Longest.
type Backoff struct{ First, Longest time.Duration }

// DefaultBackoff is the wait of a job that does not set one.
var DefaultBackoff = Backoff{100 * time.Millisecond, 30 * time.Second}

// Delay returns the wait after that many failures in a row. Up to half is taken
// off at random, so that jobs that failed together do not retry together.
func (b Backoff) Delay(failures int) time.Duration {
	delay := b.Longest
	if doublings := max(failures-1, 0); b.First <= b.Longest>>doublings {
		delay = b.First << doublings
	}
	return delay - rand.N(delay/2+1)
}

// Sleep waits, and returns ctx's error if that ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
