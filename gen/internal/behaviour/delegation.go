package behaviour

import (
	"iter"

	"github.com/duffgen/duffgen/gen/internal/behaviour/far"
)

// tidy has no defer, but runs code when it is closed.
func tidy(log *far.Log) iter.Seq[int] {
	return func(yield func(int) bool) {
		yield(1)
		log.Add("closed")
	}
}

// An imitation has the methods of a generator, and can be closed after a panic.
type imitation struct{ log *far.Log }

func (*imitation) Next() (int, error)           { panic("next") }
func (*imitation) Throw(err error) (int, error) { return 0, err }
func (*imitation) Release()                     {}
func (*imitation) Point() string                { return "" }
func (*imitation) Outcome()                     {}

func (i *imitation) Close() error {
	i.log.Add("closed")
	return nil
}
