// Package features times each feature of a body through each way of consuming it,
// beside the same sequence as a plain iter.Seq and as an iterator written by hand.
package features

import (
	"cmp"
	"iter"
)

// PagesClosed counts the deferred calls, so that they are not optimised away.
var PagesClosed int

func closePage() { PagesClosed++ }

func pushedPlain(in []int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, v := range in {
			for range v & 3 {
				if !yield(v) {
					return
				}
			}
		}
	}
}

func pushVarint(v int, yield func(int) bool) bool {
	for ; v >= 128; v >>= 7 {
		if !yield(v&127 | 128) {
			return false
		}
	}
	return yield(v)
}

func pushedFragments(in []int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if !pushVarint(len(in), yield) {
			return
		}
		for _, v := range in {
			if !pushVarint(v, yield) {
				return
			}
		}
	}
}

func pushBisection(in []int, yield func(int) bool) bool {
	middle := len(in) / 2
	return len(in) == 0 || yield(in[middle]) && pushBisection(in[:middle], yield) && pushBisection(in[middle+1:], yield)
}

func pushedRecursion(in []int) iter.Seq[int] {
	return func(yield func(int) bool) { pushBisection(in, yield) }
}

func pushedDelegation(in []int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; len(in) >= 8; in = in[8:] {
			for v := range pushedPlain(in[:8]) {
				if !yield(v) {
					return
				}
			}
		}
	}
}

func pushedForeign(in []int) iter.Seq[int] { return pushedDelegation(in) }

func pushedPipeline(in []int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for v := range pushedPlain(in) {
			if v&12 != 0 && !yield(v>>2) {
				return
			}
		}
	}
}

func pushPage(part []int, yield func(int) bool) bool {
	defer closePage()
	for _, v := range part {
		if !yield(v) {
			return false
		}
	}
	return true
}

func pushedDefers(in []int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for len(in) >= 8 && pushPage(in[:8], yield) {
			in = in[8:]
		}
	}
}

func pushedGenerics[T cmp.Ordered](in []T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := 1; i < len(in) && yield(max(in[i-1], in[i])); i++ {
		}
	}
}

func digitSum(v int) (sum int) {
	for ; v > 0; v /= 10 {
		sum += v % 10
	}
	return sum
}

func pushedFuel(in []int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, v := range in {
			if !yield(digitSum(v)) {
				return
			}
		}
	}
}

// pushedSend finds its replies in *reply.
func pushedSend(in []int, reply *int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, v := range in {
			if !yield(v ^ *reply) {
				return
			}
		}
	}
}
