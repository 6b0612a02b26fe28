package drive

import (
	"bytes"
	"fmt"

	"github.com/duffgen/duffgen/gen/internal/difftest/tracelog"
	"github.com/duffgen/duffgen/runtimelib"
)

// A carrier is a way to get a machine from one step to the next.
type carrier struct {
	name  string
	carry func(*session) error
}

func (m Machine) carriers() []carrier {
	all := []carrier{{name: "plain"}}
	if m.Restore != nil {
		all = append(all,
			carrier{"restored at every suspension", m.viaRestore},
			carrier{"unmarshalled into itself at every suspension", viaUnmarshal},
			carrier{"rewritten by its schema at every suspension", viaSchema},
			carrier{"cloned at every suspension", viaClone})
	}
	return all
}

func (m Machine) viaRestore(s *session) error {
	return roundTrip(s, func(data []byte) error {
		g, err := m.restore(data)
		if err == nil {
			s.g = g
		}
		return err
	})
}

func viaUnmarshal(s *session) error {
	return roundTrip(s, s.g.Interface().(runtimelib.Savable).UnmarshalBinary)
}

func roundTrip(s *session, load func([]byte) error) error {
	type machine interface {
		runtimelib.Savable
		Point() string
	}
	before := s.g.Interface().(machine)
	point := before.Point()
	saved, err := before.MarshalBinary()
	if err != nil {
		return fmt.Errorf("saving at %q: %w", point, err)
	}
	s.snapshots = append(s.snapshots, saved)

	// The buffer is wiped afterwards: a machine must not keep pointing into it.
	buffer := bytes.Clone(saved)
	if err := load(buffer); err != nil {
		return fmt.Errorf("restoring %x at %q: %w", saved, point, err)
	}
	clear(buffer)

	after := s.g.Interface().(machine)
	if after.Point() != point {
		return fmt.Errorf("saved at %q, restored at %q", point, after.Point())
	}
	const prefix = "prefix"
	again, err := after.AppendBinary([]byte(prefix))
	if err != nil {
		return fmt.Errorf("saving again at %q: %w", point, err)
	}
	if want := append([]byte(prefix), saved...); !bytes.Equal(again, want) {
		return fmt.Errorf("save, restore, save at %q gives other bytes:\n\tfirst:  %x\n\tsecond: %x", point, want, again)
	}
	return nil
}

// viaClone moves the original on, which the clone must not notice.
func viaClone(s *session) error {
	out := s.g.MethodByName("Clone").Call(nil)
	if err := errorOf(out[1]); err != nil {
		return fmt.Errorf("cloning: %w", err)
	}
	if trace := tracelog.Take(); len(trace) > 0 {
		return fmt.Errorf("cloning traced %q", trace)
	}
	original := session{g: s.g}
	original.invoke("Next")
	original.invoke("Close")
	s.g = out[0]
	return nil
}
