package cases

import (
	"errors"
	"fmt"
	"iter"
)

type tree struct {
	left, right *tree
	value       int
}

func grow(low, high int) *tree {
	if low > high {
		return nil
	}
	mid := (low + high) / 2
	return &tree{grow(low, mid-1), grow(mid+1, high), mid}
}

func (t *tree) inOrder(yield func(int) bool) bool {
	return t == nil || t.left.inOrder(yield) && yield(t.value) && t.right.inOrder(yield)
}

func (t *tree) postOrder(yield func(int) bool) bool {
	if t == nil {
		return true
	}
	if !t.left.postOrder(yield) || !t.right.postOrder(yield) {
		return false
	}
	return yield(t.value)
}

func (t *tree) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		if t == nil {
			return
		}
		for v := range t.left.all() {
			if !yield(v) {
				return
			}
		}
		if !yield(t.value) {
			return
		}
		for v := range t.right.all() {
			if !yield(v) {
				return
			}
		}
	}
}

func CaseInOrder() iter.Seq[int] {
	return func(yield func(int) bool) { grow(1, 10).inOrder(yield) }
}

// CaseNestedResume ends each frame, five deep, with a yield.
func CaseNestedResume() iter.Seq[int] {
	return func(yield func(int) bool) { trace(grow(1, 31).postOrder(yield)) }
}

func CaseRecursiveSeq() iter.Seq[int] {
	return func(yield func(int) bool) {
		for v := range grow(1, 10).all() {
			if v == 8 || !yield(v*v) {
				break
			}
		}
		trace("left the loop")
	}
}

func ping(n int, yield func(int) bool) bool { return n == 0 || yield(n) && pong(int8(n-1), yield) }

func pong(n int8, emit func(int) bool) bool {
	defer trace("pong", n)
	return ping(int(n), emit) && emit(int(-n))
}

func CaseMutualRecursion() iter.Seq[int] {
	return func(yield func(int) bool) { ping(4, yield) }
}

type span struct{ from, to int }

func (s span) each(yield func(int) bool) bool {
	for ; s.from < s.to; s.from++ {
		if !yield(s.from) {
			return false
		}
	}
	return true
}

func (s *span) drain(yield func(int) bool) bool {
	for ; s.from < s.to; s.from++ {
		if !yield(s.from) {
			return false
		}
	}
	return true
}

// CaseMethodValues: a value receiver is copied when the method value is made.
func CaseMethodValues() iter.Seq[int] {
	return func(yield func(int) bool) {
		s := span{0, 2}
		each, drain := s.each, s.drain
		s.to = 3
		if each(yield) && drain(yield) && span.each(span{7, 9}, yield) {
			yield(s.from)
		}
	}
}

func CasePromotedMethods() iter.Seq[int] {
	return func(yield func(int) bool) {
		outer := struct {
			name string
			span
			*tree
		}{"x", span{1, 3}, grow(5, 7)}
		if outer.each(yield) && outer.drain(yield) && outer.inOrder(yield) {
			yield(outer.from)
		}
	}
}

type source interface {
	each(yield func(int) bool) bool
}

type sequence []source

func (s sequence) each(yield func(int) bool) bool {
	for _, part := range s {
		if !part.each(yield) {
			return false
		}
	}
	return true
}

type single int

func (s *single) each(yield func(int) bool) bool { return yield(int(*s)) }

func CaseInterfaceMethods() iter.Seq[int] {
	return func(yield func(int) bool) {
		one := single(42)
		var all source = sequence{span{0, 2}, sequence{&one, &span{5, 7}}, sequence{}}
		trace(all.each(yield))
	}
}

type stack[T any] struct{ items []T }

func (s *stack[T]) popAll(yield func(T) bool) bool {
	for len(s.items) > 0 {
		var zero T
		top := s.items[len(s.items)-1]
		s.items[len(s.items)-1] = zero
		s.items = s.items[:len(s.items)-1]
		if !yield(top) {
			return false
		}
	}
	return true
}

func CaseGenericMethod() iter.Seq[string] {
	return func(yield func(string) bool) {
		words, numbers := stack[string]{[]string{"a", "b"}}, stack[int]{[]int{1, 2}}
		_ = words.popAll(yield) && numbers.popAll(func(n int) bool { return yield(fmt.Sprint("#", n)) })
	}
}

type sink struct {
	emit func(int) bool
	sent int
}

func (s *sink) put(values ...int) bool {
	for _, v := range values {
		if s.sent++; !s.emit(v*10 + s.sent) {
			return false
		}
	}
	return true
}

func CaseYieldInField() iter.Seq[int] {
	return func(yield func(int) bool) {
		s := sink{emit: yield}
		_ = s.put() && s.put(1, 2) && s.put([]int{3, 4}...)
	}
}

func CaseClosureSharesLocals() iter.Seq[int] {
	return func(yield func(int) bool) {
		n := 0
		bump := func() int { n += 10; return n }
		for range 3 {
			n++
			if !yield(bump()) || !yield(n) {
				return
			}
		}
	}
}

func CaseClosureFactory() iter.Seq[int] {
	return func(yield func(int) bool) {
		counter := func(step int) func() bool {
			total := 0
			return func() bool { total += step; return yield(total) }
		}
		a, b := counter(1), counter(100)
		_ = a() && b() && a() && b() && a()
	}
}

func double(n int) int { return 2 * n }

func negate(n int) int { return -n }

func CaseNamedFunctionValues() iter.Seq[int] {
	return func(yield func(int) bool) {
		f, other := double, negate
		for i := range 4 {
			if !yield(f(i)) {
				return
			}
			f, other = other, f
		}
	}
}

func divide(a, b int, yield func(int) bool) (quotient, rest int, ok bool) {
	defer func() { rest *= 10 }()
	quotient = a / b
	if ok = yield(quotient); !ok {
		return
	}
	rest = a % b
	ok = yield(rest)
	return
}

func CaseNamedResults() iter.Seq[int] {
	return func(yield func(int) bool) {
		q, r, ok := divide(17, 5, yield)
		trace(q, r, ok)
		if ok {
			trace(divide(r, q+1, yield))
		}
	}
}

// CaseDeferArguments: they are evaluated at the defer statement, the receiver too.
func CaseDeferArguments() iter.Seq[int] {
	return func(yield func(int) bool) {
		s := span{0, 1}
		for i := range 3 {
			defer trace("argument", i, s.to)
			if i != 1 {
				defer func() { trace("captured", i, s.to) }()
			}
			defer s.report()
			s.to *= 2
			if !yield(i) {
				return
			}
		}
	}
}

func (s span) report() { trace("receiver", s.to) }

func CaseDeferBuiltins() iter.Seq[int] {
	return func(yield func(int) bool) {
		m := map[int]int{1: 1, 2: 2}
		defer func() { trace(m) }()
		defer delete(m, 1)
		if yield(len(m)) {
			m[3] = 3
		}
	}
}

func safeDivide(a, b int) (n int, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("recovered: %v", p)
		}
	}()
	return a / b, nil
}

func CaseRecoverInNativeHelper() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := -1; i < 2; i++ {
			n, err := safeDivide(6, i)
			if !yield(n) {
				return
			}
			trace(err)
		}
	}
}

func swallow() { trace("swallowed", recover()) }

func CaseRecoverInNamedDefer() iter.Seq[int] {
	return func(yield func(int) bool) {
		defer trace("outermost")
		defer swallow()
		if yield(1) {
			panic("boom")
		}
	}
}

// CaseRecoverTooDeep: only the deferred function itself can recover.
func CaseRecoverTooDeep() iter.Seq[int] {
	return func(yield func(int) bool) {
		defer func() { swallow() }()
		if yield(1) {
			panic(errors.New("boom"))
		}
	}
}

func CasePanicRunsDefers() iter.Seq[int] {
	return func(yield func(int) bool) {
		stage := "fresh"
		defer func() { trace(stage) }()
		defer func() {
			if stage == "second" {
				panic("replaced")
			}
		}()
		stage = "first"
		if yield(1) {
			stage = "second"
			var m map[int]int
			m[0] = 1
		}
	}
}

func CasePanicUnderClose() iter.Seq[int] {
	return func(yield func(int) bool) {
		defer trace("deferred")
		if !yield(1) {
			panic("stopped early")
		}
	}
}

func CaseNilFunction() iter.Seq[int] {
	return func(yield func(int) bool) {
		step := func(n int) bool { return yield(n) }
		if step(1) {
			step = nil
			step(2)
		}
	}
}

// A return assigns the named results, which a pointer or a closure sees afterwards.
func CaseResultsOutliveTheCall() iter.Seq[int] {
	return func(yield func(int) bool) {
		var pointer *int
		var view []int
		var read func() int
		addressed := func(n int) (_ bool, result int) {
			pointer = &result
			return yield(n), n + 1
		}
		sliced := func(n int) (result [2]int, ok bool) {
			view = result[:]
			return [2]int{n, 2 * n}, yield(n)
		}
		captured := func(n int) (a, b int, ok bool) {
			a, read = n, func() int { return 100*a + b }
			ok = yield(read())
			return b, a, ok
		}
		if ok, _ := addressed(3); !ok || !yield(*pointer) {
			return
		}
		if _, ok := sliced(5); !ok || !yield(view[1]) {
			return
		}
		if _, _, ok := captured(7); ok {
			yield(read())
		}
	}
}

func CaseBareReturnOfBlankResults() iter.Seq[int] {
	return func(yield func(int) bool) {
		step := func(n int) (_ int, ok bool) {
			ok = yield(n)
			return
		}
		if n, ok := step(1); ok {
			yield(n)
		}
	}
}
