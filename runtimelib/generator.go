// Package runtimelib is what generated machines call: their errors, the
// interfaces that they satisfy, and the snapshot codec.
//
// A generator is not safe for concurrent use. After its end it reports
// ErrStopIteration for ever, and after a failure that failure. Close may be
// repeated. Calling a generator from inside itself, or after a panic has left
// it, reports ErrRunning.
package runtimelib

// SupportsGenerated1 is named by generated code, so that it stops compiling
// beside a runtime that it does not fit.
const SupportsGenerated1 = true

// A Generator is any generated machine that yields T.
type Generator[T any] interface {
	// Next runs to the next yield.
	Next() (T, error)
	// Throw resumes the generator with an error in place of a reply.
	Throw(err error) (T, error)
	// Close abandons the work, running pending defers innermost first.
	Close() error
	// Release parks the work: it drops this copy and runs no defer.
	Release()
	// Point names the place where the generator is suspended.
	Point() string
}

// A Producer is a generator without receives.
type Producer[T any] interface {
	Generator[T]
	// Fill stores up to len(dst) items, with the conventions of io.Reader.
	Fill(dst []T) (int, error)
}

// A Coroutine is a generator whose yields take replies of type R.
type Coroutine[T, R any] interface {
	Generator[T]
	// Send resumes the generator with the reply that it waits for.
	Send(reply R) (T, error)
	// Pending returns the item that awaits its reply.
	Pending() (T, bool)
}

// A Savable is a generator without snapshot: false.
type Savable interface {
	MarshalBinary() ([]byte, error)
	AppendBinary(b []byte) ([]byte, error)
	UnmarshalBinary(data []byte) error
}

// A Pair is one item of an iter.Seq2.
type Pair[K, V any] struct {
	Key   K
	Value V
}

// Path joins the names of a point and of the calls around it, which are given
// innermost first. It leaves out those that are empty.
func Path(names []string) string {
	var path []byte
	for i := len(names) - 1; i >= 0; i-- {
		if names[i] != "" && len(path) > 0 {
			path = append(path, '/')
		}
		path = append(path, names[i]...)
	}
	return string(path)
}

// MustEnd panics with err unless it is the clean end of a generator. An
// iter.Seq has no other way to report it.
func MustEnd(err error) {
	if StatusOf(err) != ErrStopIteration {
		panic(err)
	}
}

// Inline calls step. The Go compiler allows a closure that is called once ten
// times the size that it allows a method, so a Next that is written as one is
// copied into its caller's loop, like a small hand-written iterator.
func Inline[T any](step func() (T, error)) (T, error) { return step() }

// Nest tells g, if it makes generators in turn, how many it is inside.
func Nest[G any](g G, depth int) G {
	if nested, ok := any(g).(interface{ DuffNest(depth int) }); ok {
		nested.DuffNest(depth)
	}
	return g
}
