package drive

import (
	"fmt"

	"github.com/duffgen/duffgen/runtimelib"
)

// compareOnFuel checks that running out of fuel changes nothing else. want is
// the uninterrupted native run.
func (c *comparison) compareOnFuel(want []step) error {
	if _, ok := c.machine.open().Interface().(runtimelib.Preemptible); !ok {
		return nil
	}
	carriers := c.machine.carriers()
	for _, fuel := range []int{1, 2, 7, 1 << 20} {
		for _, how := range carriers[:min(2, len(carriers))] {
			name := fmt.Sprintf("on fuel %d, %s", fuel, how.name)
			c.announce(name)
			s := c.session(how)
			s.fuel = fuel
			s.play(interruption{})
			if err := s.differs(want); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			c.snapshots, c.fuelLeft = append(c.snapshots, s.snapshots...), append(c.fuelLeft, s.fuelLeft...)
		}
	}
	return nil
}

// callOnFuel calls a method, and then Next for as long as the machine pauses.
func (s *session) callOnFuel(method string, args ...any) (any, error) {
	for ; ; method, args = "Next", nil {
		tank, _ := s.g.Interface().(runtimelib.Preemptible)
		tank.SetFuel(s.fuel)
		item, err := s.call(method, args...)
		if runtimelib.StatusOf(err) != runtimelib.ErrPaused {
			s.fuelLeft = append(s.fuelLeft, tank.Fuel())
			return item, err
		}
		if tank.Fuel() != 0 {
			return nil, fmt.Errorf("it paused with %d fuel left", tank.Fuel())
		}
		if s.carry != nil {
			if err := s.carry(s); err != nil {
				return nil, fmt.Errorf("copying at a pause: %w", err)
			}
		}
	}
}
