package runtimelib

// An Unwind says why a machine is leaving its functions without a return.
// Throw, Close, a panic and runtime.Goexit all take this one way out.
type Unwind struct {
	// Kind is a set of Thrown, Closing, Exiting and Panicking; zero if all is well.
	Kind uint8
	// Err is what was thrown.
	Err error
	// Value is what the panic holds.
	Value any
}

// The bits of Unwind.Kind.
const (
	Thrown uint8 = 1 << iota
	Closing
	Exiting
	Panicking
	// escaping marks a Goexit, or a panic that no defer recovered, on its way
	// to the caller.
	escaping
)

// Throwing returns the Unwind of a thrown error.
func Throwing(err error) Unwind { return Unwind{Kind: Thrown, Err: err} }

// Merge returns what is under way once later has interrupted earlier. As in Go,
// a second panic replaces the first.
func Merge(earlier, later Unwind) Unwind {
	if later.Kind&Thrown != 0 {
		earlier.Err = later.Err
	}
	if later.Kind&Panicking != 0 {
		earlier.Value = later.Value
	}
	earlier.Kind |= later.Kind
	return earlier
}

// WithResult returns u as it leaves a generator whose error result is err.
// Under Close no caller will see the result, so Close reports it.
func WithResult(u Unwind, err error) Unwind {
	if u.Kind&Closing != 0 && err != nil {
		return Merge(u, Throwing(err))
	}
	return u
}

// CloseError returns what Close reports.
func CloseError(yielded bool, failure error) error {
	switch {
	case !yielded:
		return failure
	case failure == nil:
		return ErrYieldOnClose
	}
	return &StatusError{Status: ErrYieldOnClose, Cause: failure}
}

// Recover is the recover of a deferred function that can suspend. u is nil if
// the function was not deferred.
func Recover(u *Unwind) any {
	if u == nil {
		return nil
	}
	value := u.Value
	u.Kind, u.Value = u.Kind&^Panicking, nil
	return value
}

// Repanic runs raise, which defers a call and panics with the value of u, and
// returns what is left of u. The call sees a real panic, so it can be any Go.
func Repanic(u Unwind, raise func(value any)) (left Unwind) {
	left = u
	defer func() {
		if left.Value = recover(); left.Value == nil {
			left.Kind &^= Panicking
		}
	}()
	raise(u.Value)
	return left
}

// End takes an Unwind that has left the root function. It passes a panic on,
// and otherwise returns what was thrown, or else err.
func (u *Unwind) End(err error) error {
	ended := WithResult(*u, err)
	if ended.Kind&Panicking != 0 {
		*u = Unwind{Kind: escaping}
		panic(ended.Value)
	}
	if ended.Kind&Exiting != 0 {
		*u = Unwind{Kind: escaping}
		return ErrRunning
	}
	*u = Unwind{}
	if ended.Kind&Thrown != 0 {
		return ended.Err
	}
	return err
}

// Escaping reports whether End has passed on a panic or a Goexit.
func (u *Unwind) Escaping() bool { return u.Kind == escaping }

// tracedPanics bounds how many panics of one step keep their Go frames. A body
// may panic and recover in a loop, and those frames would grow without end.
const tracedPanics = 64

// Rescue runs a machine's defers after run has panicked with value, or called
// runtime.Goexit if value is nil. It is called from the deferred function that
// recovered, so a panic that goes on to the caller still shows where it began.
func Rescue[T any](u *Unwind, value any, run func() (T, error)) (T, error) {
	return rescue(u, value, run, 1)
}

// RescueInto is Rescue for a batch that holds filled items, and has room for another.
func RescueInto[T any](dst []T, filled int, u *Unwind, value any, run func() (T, error)) (int, error) {
	item, err := Rescue(u, value, run)
	if err != nil {
		return filled, err
	}
	dst[filled] = item
	return filled + 1, nil
}

func rescue[T any](u *Unwind, value any, run func() (T, error), depth int) (item T, err error) {
	exiting := value == nil
	for done := false; !done; {
		*u = Unwind{Kind: Panicking, Value: value}
		if value == nil {
			*u = Unwind{Kind: Exiting}
		}
		func() {
			defer func() {
				if done || u.Escaping() {
					return
				}
				if value = recover(); value == nil || depth < tracedPanics {
					item, err = rescue(u, value, run, depth+1)
					done = true
				}
			}()
			item, err = run()
			done = true
		}()
		// Goexit has no caller to take an item, so a defer that suspends is cut
		// short, as under Close.
		if status := StatusOf(err); done && exiting && (status == OK || status == ErrPaused || status == ErrNeedInput) {
			done, value = false, nil
		}
	}
	return item, err
}

// Paused returns what Next reports for pause(causes...).
func Paused(causes ...error) error {
	var cause error
	for _, next := range causes {
		if cause == nil {
			cause = next
		} else if next != nil {
			cause = joined{cause, next}
		}
	}
	switch StatusOf(cause) {
	case OK:
		return ErrPaused
	case ErrPaused:
		return cause
	default:
		return &StatusError{Status: ErrPaused, Cause: cause}
	}
}

type joined [2]error

func (j joined) Error() string   { return j[0].Error() + "\n" + j[1].Error() }
func (j joined) Unwrap() []error { return j[:] }

// Failure returns err as a generator's failure. An error that callers would
// take for an end or a pause, such as one passed on from a nested generator,
// keeps only its text.
func Failure(err error) error {
	if looksAlive(err) {
		return &StatusError{Status: Failed, Detail: err.Error()}
	}
	return err
}

func looksAlive(err error) bool {
	switch StatusOf(err) {
	case ErrStopIteration, ErrPaused, ErrNeedInput, ErrNotWaiting:
		return true
	default:
	}
	switch err := err.(type) {
	case interface{ Unwrap() error }:
		return looksAlive(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, cause := range err.Unwrap() {
			if looksAlive(cause) {
				return true
			}
		}
	}
	return false
}

// Grow makes room for one more frame, unless the stack already holds limit.
//
//go:noinline
func Grow[F any](stack *[]F, limit int) bool {
	depth := len(*stack)
	if depth >= limit {
		return false
	}
	*stack = append(make([]F, 0, min(max(2*depth, 16), limit)), *stack...)
	return true
}

// Push adds to a stack of pending defers. Unlike append, it gives the same
// capacity, and so the same snapshot, on every architecture.
func Push[T any](stack []T, v T) []T {
	if len(stack) == cap(stack) {
		stack = append(make([]T, 0, max(2*len(stack), 4)), stack...)
	}
	return append(stack, v)
}

// Pop is the inverse of Push.
func Pop[T any](stack []T) (rest []T, top T) {
	last := len(stack) - 1
	top, stack[last] = stack[last], top
	return stack[:last], top
}
