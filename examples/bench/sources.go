package bench

import "iter"

// PlainNested is the nested loop as an ordinary iterator.
func PlainNested(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n; i++ {
			for j := 0; j < i&7; j++ {
				if (i^j)&1 == 0 && !yield(i+j) {
					return
				}
			}
			if !yield(i) {
				return
			}
		}
	}
}

// PlainFibonacci yields the Fibonacci numbers for ever, wrapping around.
func PlainFibonacci() iter.Seq[int] {
	return func(yield func(int) bool) {
		for a, b := 0, 1; yield(a); a, b = b, a+b {
		}
	}
}

// PlainDeferred is PlainFibonacci with a pending defer.
func PlainDeferred() iter.Seq[int] {
	return func(yield func(int) bool) {
		defer cleanUp()
		for a, b := 0, 1; yield(a); a, b = b, a+b {
		}
	}
}

// CleanUps counts the deferred calls, so that they are not optimised away.
var CleanUps int

func cleanUp() { CleanUps++ }

// PlainTotal yields the running total of the replies, which it finds in *reply.
func PlainTotal(reply *int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for total := 0; yield(total); total += *reply {
		}
	}
}

// Node is a binary tree.
type Node struct {
	Left, Right *Node
	Value       int
}

// Walk visits the tree in order, by plain recursion.
func (n *Node) Walk(yield func(int) bool) bool {
	return n == nil || n.Left.Walk(yield) && yield(n.Value) && n.Right.Walk(yield)
}

// All visits the tree in order, with an iterator per node.
func (n *Node) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		if n == nil {
			return
		}
		for v := range n.Left.All() {
			if !yield(v) {
				return
			}
		}
		if !yield(n.Value) {
			return
		}
		for v := range n.Right.All() {
			if !yield(v) {
				return
			}
		}
	}
}
