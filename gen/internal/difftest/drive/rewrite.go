package drive

import (
	"errors"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

// schemas are those of a machine and of all that it nests.
type schemas struct{ graph.Library }

var schemasOf = map[any]*schemas{}

func (*schemas) Nests(*format.Schema) bool { return true }

func (*schemas) Zero(*graph.Type) ([]byte, error) { return nil, errors.New("a saved value was lost") }

// viaSchema restores what the reader and writer that know only schemas make of
// a snapshot. Its bytes may differ, in which table names a type.
func viaSchema(s *session) error {
	if _, ok := s.g.Interface().(runtimelib.Nestable); !ok {
		return nil // the harness's own tests write machines with no schema
	}
	return roundTrip(s, func(data []byte) error {
		known, err := schemasFor(s.g.Interface().(runtimelib.Nestable).DuffCodec())
		if err != nil {
			return err
		}
		g, err := graph.Read(data, &known.Library)
		if err != nil {
			return err
		}
		if data, err = graph.Write(g, known); err != nil {
			return err
		}
		return s.g.Interface().(runtimelib.Savable).UnmarshalBinary(data)
	})
}

func schemasFor(m runtimelib.Machine) (*schemas, error) {
	if known := schemasOf[m.Generator()]; known != nil {
		return known, nil
	}
	known := new(schemas)
	for _, nested := range m.Nested() {
		s, err := format.Parse(nested.Generator().(interface{ DuffSchema() string }).DuffSchema())
		if err != nil {
			return nil, err
		}
		known.Add(s)
	}
	schemasOf[m.Generator()] = known
	return known, nil
}
