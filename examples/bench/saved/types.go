// Package saved times saving, restoring, cloning and migrating states of many
// shapes, each beside code that is written for that one shape.
package saved

import "time"

// A Job is a typical small state.
type Job struct {
	ID, Customer, Address string
	Cents                 int64
	Items                 []int
}

// A Node is a node of a binary tree.
type Node struct {
	Left, Right *Node
	Value       int
}

// A Refund is one of the things that an Event can be about.
type Refund struct {
	Order string
	Cents int64
}

// An Event has a time and an interface value.
type Event struct {
	At    time.Time
	About any
}

// A Cursor is a state that refers to nothing but strings.
type Cursor struct {
	Table, Key string
	Page       int
	Weights    [4]float64
}
