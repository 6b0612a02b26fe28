package driver

import (
	"errors"
	"time"

	"github.com/duffgen/duffgen/runtimelib"
)

// Without --fuel, steps serve only to notice Ctrl-C. A unit may stand for any
// amount of work, so they are sized by the clock.
const (
	stepTime    = 20 * time.Millisecond
	maxStepFuel = 1 << 20
)

// A stepper keeps a generator with preempt in fuel. Yields do not end a step.
type stepper struct {
	*session
	g           runtimelib.Preemptible
	size        int
	steps       int64
	began, last time.Time
}

// newStepper fuels the first step. It returns nil for a generator without preempt.
func (s *session) newStepper(generator any) (*stepper, error) {
	g, ok := generator.(runtimelib.Preemptible)
	switch {
	case !ok && s.fuel > 0:
		return nil, usagef("%s does not run on fuel: give it preempt: loops, or leave out --fuel", s.Name)
	case !ok:
		return nil, nil
	}
	now := time.Now()
	st := &stepper{session: s, g: g, size: max(s.fuel, 1), began: now, last: now}
	g.SetFuel(st.size)
	return st, nil
}

// endsStep reports whether the run goes on after a pause. One with a cause is
// the body's own, even if the fuel ran out with it.
func (st *stepper) endsStep(pause error) bool { return st != nil && errors.Unwrap(pause) == nil }

// next fuels another step.
func (st *stepper) next() error {
	now := time.Now()
	switch {
	case st.fuel > 0 && st.statePath != "":
		if err := st.save(st.g.(runtimelib.Savable)); err != nil {
			return err
		}
	case st.fuel > 0:
	case now.Sub(st.last) < stepTime:
		st.size = min(2*st.size, maxStepFuel)
	default:
		st.size = max(st.size/2, 1)
	}
	st.steps, st.last = st.steps+1, now
	st.progress.show(now, st.Name, st.steps, now.Sub(st.began))
	st.g.SetFuel(st.size)
	return nil
}
