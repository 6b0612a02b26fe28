// Package graph reads any snapshot into an object graph, by schemas alone, and
// writes one back. Both take linear time, and no stack for the graph's depth.
//
// Reading charges the snapshot limit with the least that a restore could
// allocate. The graph itself is larger: it takes a Value for each value that has
// bytes in the snapshot, and a word for each that is left out as zero; runs of
// numbers stay packed. It has a budget of its own, which BudgetFactor gives.
package graph

import "github.com/duffgen/duffgen/runtimelib"

// A fault unwinds a walk over a graph.
type fault struct{ err error }

// Fail ends the work under the nearest Catch.
func Fail(status runtimelib.Status, detail string) {
	Check(&runtimelib.StatusError{Status: status, Detail: detail})
}

// Check is Fail for an error that may be nil.
func Check(err error) {
	if err != nil {
		panic(fault{err})
	}
}

// Catch runs work, and returns what it failed with. Other panics pass.
func Catch(work func()) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case fault:
			err = p.err
		default:
			panic(p)
		}
	}()
	work()
	return nil
}

func require(ok bool, otherwise string) {
	if !ok {
		Fail(runtimelib.ErrCorrupt, otherwise)
	}
}
