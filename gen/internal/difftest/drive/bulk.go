package drive

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/duffgen/duffgen/gen/internal/difftest/oracle"
	"github.com/duffgen/duffgen/runtimelib"
)

// fill compares batches with the calls of Next that each stands for. Side
// effects are compared batch by batch, so running ahead is a difference.
func (s *session) fill(size int, want []step) error {
	sliceType := s.g.MethodByName("Fill").Type().In(0)
	var merged []step
	for len(want) > 0 && s.fault == nil {
		room := size
		if !want[len(want)-1].ends() {
			room = min(size, len(want))
		}
		var items []string
		got := observe("Fill", func() (any, error) {
			dst := reflect.MakeSlice(sliceType, room, room)
			out := s.g.MethodByName("Fill").Call([]reflect.Value{dst})
			for i := range int(out[0].Int()) {
				items = append(items, fmt.Sprintf("%+v", dst.Index(i).Interface()))
			}
			return nil, errorOf(out[1])
		})
		count := len(items)
		switch {
		case got.panicked:
			count = min(room, len(want))
		case got.status != runtimelib.OK:
			count++
		case count == 0:
			return errors.New("no item and no error")
		}
		count = min(count, len(want))
		merged, want = append(merged, batchOf(want[:count])), want[count:]
		s.steps = append(s.steps, withItems(got, items))
		if got.ends() {
			break
		}
		s.suspended()
	}
	return s.differs(merged)
}

// batchOf is what one Fill shows of several calls of Next.
func batchOf(steps []step) step {
	batch := step{call: "Fill"}
	var items []string
	for _, st := range steps {
		batch.trace = append(batch.trace, st.trace...)
		batch.outcome, batch.status, batch.panicked = st.outcome, st.status, st.panicked
		if st.status != runtimelib.OK {
			break
		}
		items = append(items, st.outcome)
	}
	return withItems(batch, items)
}

func withItems(st step, items []string) step {
	switch {
	case st.panicked:
	case st.status == runtimelib.OK:
		st.outcome = fmt.Sprint(items)
	default:
		st.outcome = fmt.Sprint(items, " and ", st.outcome)
	}
	return st
}

// loop ranges over seq and breaks after limit items, recording each as a Next.
// After a break it returns what the break itself did.
func (s *session) loop(seq reflect.Value, limit int) (exit step, broke bool) {
	start := len(s.steps)
	exit = observe("Next", func() (any, error) {
		for item, err := range oracle.Items(seq) {
			s.steps = append(s.steps, stepOf("Next", item, err))
			if broke = len(s.steps)-start == limit; broke {
				break
			}
		}
		return nil, runtimelib.ErrStopIteration
	})
	endedByError := len(s.steps) > start && s.steps[len(s.steps)-1].status != runtimelib.OK
	if !broke && !endedByError || !broke && (exit.panicked || len(exit.trace) > 0) {
		s.steps = append(s.steps, exit)
	}
	return exit, broke
}

// all breaks out of All every so many items, and ranges again.
func (s *session) all(every int, want []step) error {
	for len(s.steps) < len(want) && s.fault == nil {
		exit, broke := s.loop(s.g.MethodByName("All").Call(nil)[0], min(every, len(want)-len(s.steps)))
		if broke && (exit.panicked || len(exit.trace) > 0) {
			return fmt.Errorf("a break after %d steps ran the body: %v", len(s.steps), exit)
		}
		if s.steps[len(s.steps)-1].ends() {
			break
		}
		s.suspended()
	}
	return s.differs(want)
}

// compareSeq breaks out of XSeq, which must do what Close does at that point.
// It ranges twice, since each loop is to get a fresh generator.
func (c *comparison) compareSeq(items int, want []step) error {
	closed := c.nativeRun(interruption{"Close", items})
	var seq reflect.Value
	for range 2 {
		// A body may write through its arguments, and then has no second run to compare.
		if args := c.machine.Args(); !seq.IsValid() || slices.ContainsFunc(args, mayBeShared) {
			seq = call(reflect.ValueOf(c.machine.Seq), args...)[0]
		}
		var s session
		exit, broke := s.loop(seq, items)
		if err := s.differs(want[:items]); err != nil {
			return err
		}
		if !broke || want[items-1].ends() {
			continue
		}
		wantClose := closed[items]
		samePanic := exit.panicked == wantClose.panicked && (!exit.panicked || exit.outcome == wantClose.outcome)
		closeFails := wantClose.status != runtimelib.OK && !wantClose.panicked
		if !slices.Equal(exit.trace, wantClose.trace) || !samePanic && !closeFails {
			exit.call = "break"
			return fmt.Errorf("the break differs from Close:\n\tnative:  %v\n\tmachine: %v", wantClose, exit)
		}
	}
	return nil
}

func mayBeShared(arg any) bool {
	switch arg.(type) {
	case int, string, bool, float64:
		return false
	default:
		return true
	}
}
