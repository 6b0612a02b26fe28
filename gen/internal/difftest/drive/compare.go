package drive

import (
	"fmt"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/runtimelib"
)

// A comparison is the work on one case.
type comparison struct {
	native  Native
	machine Machine
	// announce says what comes next, so that a crash or a hang can be placed.
	announce func(doing string)
	// snapshots are those of the uninterrupted run, and then of the runs on fuel.
	snapshots [][]byte
	fuelLeft  []int
	moves     map[Move]bool
}

func (c *comparison) nativeRun(in interruption) []step {
	s := session{g: c.native.open(), native: c.native}
	s.play(in)
	return s.steps
}

func (c *comparison) session(how carrier) *session {
	return &session{g: c.machine.open(), native: c.native, carry: how.carry, moves: c.moves}
}

// run returns the first difference.
func (c *comparison) run() error {
	c.announce("native run")
	want := c.nativeRun(interruption{})
	if err := c.compareSteps(interruption{}, want); err != nil {
		return err
	}
	if err := c.compareOnFuel(want); err != nil {
		return err
	}
	want = want[:suspensions(want)+1]

	methods := []string{"Close"}
	if c.native.New != nil {
		methods = append(methods, "Throw")
	}
	for _, method := range methods {
		for at := range want {
			in := interruption{method, at}
			c.announce(fmt.Sprintf("native run, %s after %d steps", method, at))
			if err := c.compareSteps(in, c.nativeRun(in)); err != nil {
				return fmt.Errorf("%s after %d steps, %w", method, at, err)
			}
		}
	}
	if c.machine.Seq == nil {
		return nil
	}
	if len(want) > maxSteps {
		want = want[:maxSteps]
	}
	return c.compareBulk(want)
}

// suspensions counts the steps before a run's end or Close.
func suspensions(steps []step) int {
	return slices.IndexFunc(steps, func(s step) bool { return s.ends() || s.call == "Close" })
}

func (c *comparison) compareSteps(in interruption, want []step) error {
	carriers := c.machine.carriers()
	if in != (interruption{}) {
		carriers = carriers[:min(2, len(carriers))]
	}
	for _, how := range carriers {
		c.announce(strings.TrimSpace(in.method + " " + how.name))
		s := c.session(how)
		s.play(in)
		if err := s.differs(want); err != nil {
			return fmt.Errorf("%s: %w", how.name, err)
		}
		if c.snapshots == nil {
			c.snapshots = s.snapshots
		}
	}
	return nil
}

// differs returns the first way in which the session departed from want.
func (s *session) differs(want []step) error {
	for i := range max(len(want), len(s.steps)) {
		if i >= len(s.steps) && s.fault != nil {
			break
		}
		if native, machine := stepAt(want, i), stepAt(s.steps, i); native != machine {
			var context strings.Builder
			for _, st := range want[max(0, i-3):i] {
				fmt.Fprintf(&context, "\n\tboth:    %v", st)
			}
			return fmt.Errorf("step %d differs:%s\n\tnative:  %s\n\tmachine: %s", i+1, &context, native, machine)
		}
	}
	return s.fault
}

func stepAt(steps []step, i int) string {
	if i >= len(steps) {
		return "(no such step)"
	}
	return steps[i].String()
}

// compareBulk checks Fill, All and XSeq against want, which is a run of Next.
func (c *comparison) compareBulk(want []step) error {
	check := func(name string, f func() error) error {
		c.announce(name)
		if err := f(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	}
	carriers := c.machine.carriers()
	for _, how := range carriers[:min(2, len(carriers))] {
		for _, size := range []int{1, 2, 3, 7, maxSteps} {
			if err := check(fmt.Sprintf("Fill by %d, %s", size, how.name), func() error { return c.session(how).fill(size, want) }); err != nil {
				return err
			}
			if err := check(fmt.Sprintf("All with a break every %d, %s", size, how.name), func() error { return c.session(how).all(size, want) }); err != nil {
				return err
			}
		}
	}
	for items := 1; items <= len(want); items++ {
		if err := check(fmt.Sprintf("Seq with a break after %d", items), func() error { return c.compareSeq(items, want) }); err != nil {
			return err
		}
		// Whether a loop goes on after a pause is not compared.
		if want[items-1].status != runtimelib.OK {
			break
		}
	}
	return nil
}
