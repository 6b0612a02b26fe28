// Package oracle runs uncompiled Go behind the API of a generated machine. It
// shares nothing with the compiler but the sentinel errors.
package oracle

import (
	"errors"
	"iter"
	"runtime"

	"github.com/duffgen/duffgen/runtimelib"
)

// A Coroutine runs a body on a goroutine. Throw and Close unwind it with
// runtime.Goexit, which runs the defers and which recover cannot see.
type Coroutine[T, R any] struct {
	body    func() error
	resumed chan resumption[R]
	stopped chan stop[T]

	last                      stop[T]
	started, closing, yielded bool
	// thrown is why the body is being unwound.
	thrown error
	// failure is the last error result that Close has cut off.
	failure error
	// end is what every call reports once the body is over.
	end error
}

// A resumption is what wakes the body.
type resumption[R any] struct {
	reply R
	err   error
}

// A stop is a suspension of the body, or its end.
type stop[T any] struct {
	item                 T
	err                  error
	waits, catches, over bool
	panicked             any
}

// New returns a coroutine that has run none of body.
func New[T, R any](body func() error) *Coroutine[T, R] {
	return &Coroutine[T, R]{body: body, resumed: make(chan resumption[R]), stopped: make(chan stop[T])}
}

func (c *Coroutine[T, R]) run() {
	var err error
	defer func() {
		c.stopped <- stop[T]{over: true, panicked: recover(), err: err}
	}()
	err = c.body()
}

func (c *Coroutine[T, R]) suspend(s stop[T]) (R, error) {
	if c.closing {
		c.yielded = true
		runtime.Goexit()
	}
	c.stopped <- s
	r := <-c.resumed
	if c.closing || r.err != nil && !s.catches {
		c.thrown = r.err
		runtime.Goexit()
	}
	return r.reply, r.err
}

func (c *Coroutine[T, R]) resume(r resumption[R]) (item T, err error) {
	if c.end != nil {
		return item, c.end
	}
	c.end = runtimelib.ErrRunning
	if c.started {
		c.resumed <- r
	} else {
		c.started = true
		go c.run()
	}
	c.last = <-c.stopped
	switch {
	case c.last.panicked != nil:
		panic(c.last.panicked)
	case !c.last.over:
		c.end = nil
		return c.last.item, c.last.err
	case c.thrown != nil:
		c.end = c.thrown
	case c.last.err != nil:
		c.end = c.last.err
	default:
		c.end = runtimelib.ErrStopIteration
	}
	return item, c.end
}

// Emit is a yield whose reply the body ignores.
func (c *Coroutine[T, R]) Emit(item T) { _, _ = c.suspend(stop[T]{item: item}) }

// Yield is a yield whose reply the body uses.
func (c *Coroutine[T, R]) Yield(item T) R {
	reply, _ := c.suspend(stop[T]{item: item, waits: true})
	return reply
}

// TryEmit is tryYield without receives.
func (c *Coroutine[T, R]) TryEmit(item T) error {
	_, err := c.suspend(stop[T]{item: item, catches: true})
	return err
}

// TryYield is tryYield with receives.
func (c *Coroutine[T, R]) TryYield(item T) (R, error) {
	return c.suspend(stop[T]{item: item, waits: true, catches: true})
}

// Receive is receive.
func (c *Coroutine[T, R]) Receive() (R, error) {
	return c.suspend(stop[T]{err: runtimelib.ErrNeedInput, waits: true, catches: true})
}

// Pause is pause.
func (c *Coroutine[T, R]) Pause(cause ...error) {
	_, _ = c.suspend(stop[T]{err: &runtimelib.StatusError{Status: runtimelib.ErrPaused, Cause: errors.Join(cause...)}})
}

// Next runs to the next suspension.
func (c *Coroutine[T, R]) Next() (item T, err error) {
	if c.end == nil && c.last.waits {
		return item, runtimelib.ErrNeedInput
	}
	return c.resume(resumption[R]{})
}

// Send gives the body the reply that it waits for.
func (c *Coroutine[T, R]) Send(reply R) (item T, err error) {
	if c.end == nil && !c.last.waits {
		return item, runtimelib.ErrNotWaiting
	}
	return c.resume(resumption[R]{reply: reply})
}

// Pending returns the item that awaits its reply.
func (c *Coroutine[T, R]) Pending() (T, bool) {
	return c.last.item, c.last.waits && c.last.err == nil
}

// Throw resumes the body with an error.
func (c *Coroutine[T, R]) Throw(err error) (T, error) {
	if c.end == nil && !c.started {
		c.end = err
	}
	return c.resume(resumption[R]{err: err})
}

// Close unwinds the body.
func (c *Coroutine[T, R]) Close() error {
	if c.end != nil {
		return nil
	}
	if !c.started {
		c.end = runtimelib.ErrStopIteration
		return nil
	}
	c.closing = true
	_, _ = c.resume(resumption[R]{})
	c.end = runtimelib.ErrStopIteration
	switch {
	case c.yielded && c.failure != nil:
		return &runtimelib.StatusError{Status: runtimelib.ErrYieldOnClose, Cause: c.failure}
	case c.yielded:
		return runtimelib.ErrYieldOnClose
	}
	return c.failure
}

// Returned is told the error result of a body, once its defers have run.
func (c *Coroutine[T, R]) Returned(err error) {
	if c.closing && err != nil {
		c.failure = err
	}
}

// All ranges over a generator that declares no error.
func (c *Coroutine[T, R]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for item, err := range c.AllWithErrors() {
			if err != nil {
				panic(err)
			}
			if !yield(item) {
				return
			}
		}
	}
}

// AllWithErrors ranges over a generator that declares an error.
func (c *Coroutine[T, R]) AllWithErrors() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for {
			item, err := c.Next()
			if errors.Is(err, runtimelib.ErrStopIteration) || !yield(item, err) || c.end != nil {
				return
			}
		}
	}
}
