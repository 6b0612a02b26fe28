package cases

import (
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"
)

func CaseIntTypes() iter.Seq[int] {
	return func(yield func(int) bool) {
		type level int8
		for i := range level(127) {
			if i > 124 && !yield(int(i+2)) {
				return
			}
		}
		for i := range -3 {
			trace("not reached", i)
		}
		for i := range uint64(2) {
			if !yield(int((i - 1) >> 60)) {
				return
			}
		}
	}
}

func CaseSlice() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, v := range []int{5, 6, 7} {
			if !yield(i*10 + v) {
				return
			}
			i += 5
			trace(i)
		}
		var none []int
		for range none {
			yield(-1)
		}
	}
}

// CaseArrayIsCopied: writes to the array are not seen by the range.
func CaseArrayIsCopied() iter.Seq[int] {
	return func(yield func(int) bool) {
		a := [3]int{1, 2, 3}
		for i, v := range a {
			a[(i+1)%3] += 10
			if !yield(v) {
				return
			}
		}
		yield(a[0] + a[1] + a[2])
	}
}

func CaseArrayPointer() iter.Seq[int] {
	return func(yield func(int) bool) {
		a := [3]int{1, 2, 3}
		for i, v := range &a {
			a[(i+1)%3] += 10
			if !yield(v) {
				return
			}
		}
	}
}

// CaseNilArrayPointer: with a constant length and no value, the operand is not evaluated.
func CaseNilArrayPointer() iter.Seq[int] {
	return func(yield func(int) bool) {
		var p *[2]int
		for i := range p {
			if !yield(i) {
				return
			}
		}
		for i := range *p {
			if !yield(i) {
				return
			}
		}
		made := func() [2]int { trace("called"); return [2]int{} }
		for i := range made() {
			if !yield(i) {
				return
			}
		}
	}
}

func CaseString() iter.Seq[int] {
	return func(yield func(int) bool) {
		type name string
		s := name("aé\xff世\uFFFD\xe4\xb8")
		for i, r := range s {
			s = ""
			if !yield(i<<20 + int(r)) {
				return
			}
		}
		for i := range "é😀x" {
			if !yield(i) {
				return
			}
		}
	}
}

// CaseAssignsToOperands ranges into an element and a field.
func CaseAssignsToOperands() iter.Seq[int] {
	return func(yield func(int) bool) {
		var at struct{ i int }
		out := make([]int, 3)
		var last any
		for at.i, out[at.i] = range []int{7, 8, 9} {
			if !yield(out[0]*100 + out[1]*10 + out[2]) {
				return
			}
		}
		for _, last = range []int{1, 2} {
			if !yield(at.i) {
				return
			}
		}
		trace(last)
	}
}

// CaseMap shows nothing of the order.
func CaseMap() iter.Seq[int] {
	return func(yield func(int) bool) {
		m := map[string]int{"a": 1, "bb": 2, "ccc": 3}
		n, sum := 0, 0
		for k, v := range m {
			n++
			if !yield(n) {
				return
			}
			sum += len(k) * v
		}
		yield(sum)
	}
}

// CaseMapChanged: deleted entries are skipped and values are read late.
func CaseMapChanged() iter.Seq[int] {
	return func(yield func(int) bool) {
		m := map[int]int{1: 0, 2: 0, 3: 0, 4: 0}
		for k, v := range m {
			if !yield(v) {
				return
			}
			delete(m, 5-k)
			for other := range m {
				m[other] += 7
			}
		}
		yield(len(m))
	}
}

func CaseMapStructKeys() iter.Seq[int] {
	return func(yield func(int) bool) {
		type key struct {
			a int
			b string
		}
		sum := 0
		for k, v := range map[key]int{{1, "x"}: 2, {3, "y"}: 4, {3, "z"}: 5} {
			if !yield(0) {
				return
			}
			sum += k.a * v
		}
		yield(sum)
	}
}

//difftest:inprocess
func CaseChannel() iter.Seq[int] {
	return func(yield func(int) bool) {
		ch := make(chan int, 4)
		ch <- 1
		for v := range ch {
			if !yield(v) {
				return
			}
			if v < 4 {
				ch <- v + 1
			} else {
				close(ch)
			}
		}
	}
}

func countTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		defer trace("countTo ends", n)
		for i := range n {
			if !yield(i) {
				trace("countTo stopped", i)
				return
			}
		}
	}
}

func CaseFunc() iter.Seq[int] {
	return func(yield func(int) bool) {
	outer:
		for a := range countTo(4) {
			for b := range countTo(3) {
				switch {
				case a == 0 && b == 1:
					continue outer
				case a == 1 && b == 1:
					continue
				case a == 2 && b == 1:
					goto done
				}
				if !yield(a*10 + b) {
					return
				}
			}
		}
	done:
		trace("done")
	}
}

func CaseFuncWithoutValues() iter.Seq[int] {
	return func(yield func(int) bool) {
		thrice := func(body func() bool) { _ = body() && body() && body() }
		n := 0
		for range thrice {
			if n++; !yield(n) {
				return
			}
		}
	}
}

func CaseDeferInFuncRange() iter.Seq[int] {
	return func(yield func(int) bool) {
		defer trace("first deferred")
		for i := range countTo(3) {
			defer trace("deferred in the body", i)
			if !yield(i) {
				return
			}
		}
		yield(9)
	}
}

func CasePassesYieldOn() iter.Seq[int] {
	return func(yield func(int) bool) { countTo(3)(yield) }
}

func CaseReturnsOtherIterator() iter.Seq[int] { return countTo(3) }

func filtered[T any](seq iter.Seq[T], keep func(T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for v := range seq {
			if keep(v) && !yield(v) {
				return
			}
		}
	}
}

func mapped[T, U any](seq iter.Seq[T], f func(T) U) iter.Seq[U] {
	return func(yield func(U) bool) {
		seq(func(v T) bool { return yield(f(v)) })
	}
}

func CasePipeline() iter.Seq[string] {
	return mapped(filtered(countTo(7), func(v int) bool { return v%2 == 1 }), func(v int) string { return strings.Repeat("x", v) })
}

func CaseSlicesIterators() iter.Seq[int] {
	return func(yield func(int) bool) {
		s := []int{4, 5, 6}
		for v := range slices.Values(s) {
			if !yield(v) {
				return
			}
		}
		for i, v := range slices.Backward(s) {
			if !yield(i*10 + v) {
				return
			}
		}
		for chunk := range slices.Chunk(s, 2) {
			if !yield(len(chunk)*10 + chunk[0]) {
				return
			}
		}
	}
}

func CaseMapsKeys() iter.Seq[int] {
	return func(yield func(int) bool) {
		m := map[int]int{1: 10, 2: 20, 4: 40}
		sum := 0
		for k := range maps.Keys(m) {
			if !yield(0) {
				return
			}
			sum += k
		}
		for _, k := range slices.Sorted(maps.Keys(m)) {
			if !yield(sum + m[k]) {
				return
			}
		}
	}
}

//difftest:inprocess
func CaseForeignIterator() iter.Seq[string] {
	return func(yield func(string) bool) {
		defer trace("ends")
		for word := range strings.FieldsSeq("one two three") {
			if !yield(word) {
				return
			}
		}
	}
}

func CasePairs() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for i, name := range slices.All([]string{"a", "b"}) {
			if !yield(name, i) {
				return
			}
		}
		both := func() (string, int) { return "tuple", 9 }
		yield(both())
	}
}

func CaseSecondError() iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		defer trace("cleaned up")
		for i := range 2 {
			if !yield(i, nil) {
				return
			}
		}
		yield(0, errors.New("broken"))
	}
}
