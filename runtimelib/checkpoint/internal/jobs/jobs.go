// Package jobs holds the generators that the tests of checkpoint run.
package jobs

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

// A Probe lets a test steer a generator, and see what it has run.
type Probe struct {
	// Before is called before each item.
	Before func(i int) error
	// Open counts the copies that hold a resource, and Deferred the defers that ran.
	Open, Deferred int
}
