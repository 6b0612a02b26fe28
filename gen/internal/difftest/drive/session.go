package drive

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/duffgen/duffgen/gen/internal/difftest/tracelog"
	"github.com/duffgen/duffgen/runtimelib"
)

// maxSteps is where an endless generator is closed.
const maxSteps = 300

// errThrown is a sentinel that every snapshot knows, so it keeps its identity.
var errThrown = io.ErrClosedPipe

// A step is all that can be seen of one call.
type step struct {
	call    string
	trace   []string
	outcome string
	// status is Failed for a panic too.
	status   runtimelib.Status
	panicked bool
}

func (s step) String() string {
	if len(s.trace) == 0 {
		return s.call + " -> " + s.outcome
	}
	return fmt.Sprintf("%s -> %s, tracing [%s]", s.call, s.outcome, strings.Join(s.trace, " | "))
}

// ends reports whether the generator can go no further.
func (s step) ends() bool {
	switch s.status {
	case runtimelib.OK, runtimelib.ErrPaused, runtimelib.ErrNeedInput, runtimelib.ErrNotWaiting:
		return false
	default:
		return true
	}
}

// stepOf describes what a call returned, with the side effects up to now.
func stepOf(name string, item any, err error) step {
	s := step{call: name, trace: tracelog.Take(), status: runtimelib.StatusOf(err)}
	switch cause := errors.Unwrap(err); {
	case err == nil:
		s.outcome = fmt.Sprintf("%+v", item)
	case s.status == runtimelib.Failed:
		s.outcome = fmt.Sprintf("error %q (is the thrown one: %t)", err, errors.Is(err, errThrown))
	case s.status == runtimelib.ErrPaused && cause != nil:
		s.outcome = fmt.Sprintf("%v: %v", s.status, cause)
	default:
		s.outcome = s.status.Error()
	}
	return s
}

// observe turns a panic of f into a step.
func observe(name string, f func() (any, error)) (s step) {
	defer func() {
		if p := recover(); p != nil {
			s = step{call: name, trace: tracelog.Take(), outcome: fmt.Sprint("panic: ", p), status: runtimelib.Failed, panicked: true}
		}
	}()
	item, err := f()
	return stepOf(name, item, err)
}

// An interruption is a Close or a Throw in place of one step of a run.
type interruption struct {
	method string
	at     int
}

// A session drives one generator, native or compiled, and keeps the transcript.
type session struct {
	g      reflect.Value
	native Native
	// carry, if set, replaces g by a copy at each suspension.
	carry func(*session) error
	// fuel, if set, is given to each call, and its pauses are left out of the transcript.
	fuel     int
	fuelLeft []int

	steps     []step
	snapshots [][]byte
	// moves, of a machine, collects those that it makes.
	moves map[Move]bool
	// fault is a breach of the contract that needs no native run to be seen.
	fault error
}

func (s *session) invoke(method string, args ...any) step {
	name := method
	if len(args) > 0 {
		name = fmt.Sprintf("%s(%v)", method, args[0])
	}
	st := observe(name, func() (any, error) {
		if s.fuel > 0 {
			return s.callOnFuel(method, args...)
		}
		return s.call(method, args...)
	})
	s.steps = append(s.steps, st)
	return st
}

func (s *session) call(method string, args ...any) (any, error) {
	from := s.point()
	out := call(s.g.MethodByName(method), args...)
	err := errorOf(out[len(out)-1])
	s.moved(method, from, err)
	return out[0].Interface(), err
}

func (s *session) has(method string) bool { return s.g.MethodByName(method).IsValid() }

// note adds what a method that does not advance the generator says to the last step.
func (s *session) note(method string) {
	var values []any
	for _, v := range s.g.MethodByName(method).Call(nil) {
		values = append(values, v.Interface())
	}
	if len(values) == 0 || method == "Pending" && values[1] == false {
		return
	}
	s.steps[len(s.steps)-1].outcome += fmt.Sprintf(", %s %+v", method, values)
}

func (s *session) suspended() {
	if s.carry == nil || s.fault != nil {
		return
	}
	st := observe("copying", func() (any, error) { s.fault = s.carry(s); return nil, nil })
	if st.panicked || len(st.trace) > 0 {
		s.fault = errors.New(st.String())
	}
	if s.fault != nil {
		s.fault = fmt.Errorf("after %d steps: %w", len(s.steps), s.fault)
	}
}

// play runs the generator to its end, and past it. One with receives gets Next
// and Send in turn, so that it always advances and both refusals are seen.
func (s *session) play(in interruption) {
	receives := s.native.Receives
	s.suspended()
	for i := 0; s.fault == nil; i++ {
		var st step
		switch {
		case i == maxSteps || in == (interruption{"Close", i}):
			if st = s.invoke("Close"); st.status == runtimelib.OK {
				s.invoke("Close")
				s.invoke("Next")
			}
			s.refusesToSave()
			return
		case in == (interruption{"Throw", i}):
			st = s.invoke("Throw", errThrown)
		case receives && i%2 == 1:
			st = s.invoke("Send", s.reply(i/2))
		default:
			st = s.invoke("Next")
		}
		if st.ends() {
			s.pastTheEnd(st)
			return
		}
		s.suspended()
		if receives {
			s.note("Pending")
		}
	}
}

func (s *session) pastTheEnd(last step) {
	if last.status != runtimelib.ErrStopIteration {
		s.invoke("Next")
		s.refusesToSave()
		return
	}
	for range 2 {
		s.suspended()
		s.invoke("Next")
		if s.has("Result") {
			s.note("Result")
		}
	}
}

func (s *session) refusesToSave() {
	if g, ok := s.g.Interface().(runtimelib.Savable); ok && s.fault == nil {
		if _, err := g.MarshalBinary(); !errors.Is(err, runtimelib.ErrNotSuspended) {
			s.fault = fmt.Errorf("saving a failed or closed generator: want ErrNotSuspended, got %v", err) //nolint:errorlint // err may be nil
		}
	}
}

func (s *session) reply(n int) any {
	if len(s.native.Replies) > 0 {
		return s.native.Replies[n%len(s.native.Replies)]
	}
	switch t := s.g.MethodByName("Send").Type().In(0); {
	case t.Kind() == reflect.String:
		return fmt.Sprint("r", n)
	case t.Kind() == reflect.Bool:
		return n%3 != 1
	case reflect.TypeFor[int]().ConvertibleTo(t):
		return (n*5 + 3) % 7
	default:
		return nil
	}
}
