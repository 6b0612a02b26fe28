// Package cases holds small iterators that a naive state-machine
// transformation, or a naive snapshot codec, gets wrong.
//
// Each case is its own oracle: the native run gives the expected sequence. No
// case depends on anything that the Go spec leaves open (map order, the growth
// of append, the order of a variable read against a call), and none calls yield
// again after it has returned false.
package cases

import (
	"io"
	"iter"
	"math"
)

// CaseCallOrder: calls run left to right, and each suspended operand needs its
// own temporary, also past eight of them.
func CaseCallOrder() iter.Seq[int] {
	return func(yield func(int) bool) {
		n, stopped := 0, false
		tick := func() int { n++; return n }
		step := func() int {
			v := tick()
			if !stopped && !yield(v) {
				stopped = true
			}
			return v
		}
		a := [...]int{9: tick(), 0: step(), step(), tick(), step(), step(), step(), step(), step(), step(), 10: step(), step()}
		b := tick()*100 - step()*10 + tick()
		if stopped {
			return
		}
		for _, v := range a {
			if !yield(v) {
				return
			}
		}
		if !yield(b) {
			return
		}
	}
}

// CaseAssignmentPhases: left operands are evaluated once, before any store.
func CaseAssignmentPhases() iter.Seq[int] {
	return func(yield func(int) bool) {
		stopped := false
		echo := func(v int) int {
			if !stopped && !yield(v) {
				stopped = true
			}
			return v
		}
		s, i := []int{10, 20, 30}, 0
		i, s[i] = echo(2), echo(7)
		s[echo(1)] += echo(5)
		s[echo(2)]++
		s[0], s[1] = s[1], echo(s[0])
		if stopped {
			return
		}
		for _, v := range s {
			if !yield(v*10 + i) {
				return
			}
		}
	}
}

// CaseUntypedOperands: a hoisted operand keeps the type its context gave it.
func CaseUntypedOperands() iter.Seq[int] {
	return func(yield func(int) bool) {
		const huge = 1 << 100
		stopped := false
		echo := func(v uint8) uint8 {
			if !stopped && !yield(int(v)) {
				stopped = true
			}
			return v
		}
		for n := 6; n < 10; n++ {
			x := (1<<n)/4 + echo(huge>>98) // the 1 is a uint8, and shifts out
			if stopped {
				return
			}
			if !yield(int(x)) {
				return
			}
		}
	}
}

// CaseGoto: a loop with two entries, and a backward jump that declares afresh.
func CaseGoto() iter.Seq[int] {
	return func(yield func(int) bool) {
		var seen []*int
		n := 0
	again:
		x := n
		seen = append(seen, &x)
		if n%2 == 1 {
			goto second
		}
	first:
		x += 10
		if !yield(x) {
			return
		}
	second:
		x += 100
		if !yield(x) {
			return
		}
		if x < 200 {
			goto first
		}
		if n++; n < 3 {
			goto again
		}
		for _, p := range seen {
			if !yield(*p) {
				return
			}
		}
	}
}

// CaseShadowing: one name for several live variables; := reuses within a scope.
func CaseShadowing() iter.Seq[int] {
	return func(yield func(int) bool) {
		x := 1
		p := &x
		if x := x + 10; x < 0 {
			return
		} else if x := x * 2; x > 0 {
			{
				x := []int{x, x + 1}
				for _, x := range x {
					if !yield(x) {
						return
					}
				}
			}
			if !yield(x) {
				return
			}
		}
		x, y := x+1, x
		if !yield(*p*10 + y) {
			return
		}
		{
			x, y := y, x
			if !yield(x*100 + y*10 + *p) {
				return
			}
		}
	}
}

// CaseGeneratedNames: variables and labels that a generator would like to use.
func CaseGeneratedNames() iter.Seq[int] {
	return func(yield func(int) bool) {
		g, pc, state, err, runtimelib := 1, 2, 3, 4, 5
		frame, stack, fuel, pause, consume := 6, 7, 8, 9, 10
		Next, Close, dst, t0, _t0, x, X, x_1, π := 11, 12, 13, 14, 15, 16, 17, 18, 19
	resume:
		for iter := range 3 {
		L1:
			for x := range 3 {
				if x > iter {
					continue resume
				}
				if iter == 2 {
					break L1
				}
				if !yield(g + 2*pc + 3*state + 4*err + 5*runtimelib + x) {
					return
				}
				g, pc, state, err, runtimelib = pc, state, err, runtimelib, g
			}
		}
		for _, v := range [...]int{frame, stack, fuel, pause, consume, Next, Close, dst, t0, _t0, x, X, x_1, π} {
			if !yield(v) {
				return
			}
		}
	}
}

// CaseLocalTypes: types and constants of one name in two scopes, both live.
func CaseLocalTypes() iter.Seq[int] {
	return func(yield func(int) bool) {
		const n = 2
		type node struct{ a [n]int8 }
		x := node{[n]int8{127, -128}}
		for range n {
			const n = n + 1
			type node struct {
				_    int
				a    [n]uint16
				next *node
			}
			y := node{a: [n]uint16{2: 65535}, next: &node{}}
			if !yield(len(x.a)*10 + len(y.a)) {
				return
			}
			x.a[0]++
			if !yield(int(x.a[0]) + int(y.a[2]) + int(y.next.a[2])) {
				return
			}
		}
	}
}

// CaseLoopVarClosure: a closure made in the body captures this pass's variable,
// and one made in the post statement the next pass's.
func CaseLoopVarClosure() iter.Seq[int] {
	return func(yield func(int) bool) {
		var fs []func() int
		for i, first := 0, (func() int)(nil); i < 3; i, fs = i+1, append(fs, func() int { return -i }) {
			if first == nil {
				first = func() int { return i }
			}
			fs = append(fs, func() int { i += 10; return i })
			if !yield(i*100 + first()) {
				return
			}
		}
		for range 2 {
			for _, f := range fs {
				if !yield(f()) {
					return
				}
			}
		}
	}
}

// CaseRangeSliceHeader: the header is fixed, the elements are not, and the
// hidden copy still aliases after a restore.
func CaseRangeSliceHeader() iter.Seq[int] {
	return func(yield func(int) bool) {
		s := []int{1, 2, 3, 4}
		last := &s[3]
		var i, v int
		for i, v = range s {
			if !yield(v) {
				return
			}
			s = nil
			*last += 10
		}
		if !yield(i*1000 + v + len(s)) {
			return
		}
	}
}

// CaseRangeInt: the bound is read once and the counter is hidden.
func CaseRangeInt() iter.Seq[int] {
	return func(yield func(int) bool) {
		n := 3
		for i := range n {
			n, i = n-2, i+10
			if !yield(i) {
				return
			}
		}
		for range n {
			if !yield(-1) {
				return
			}
		}
		var b uint8
		for b = range 255 {
			if b < 253 {
				continue
			}
			if !yield(int(b)) {
				return
			}
		}
		if !yield(int(b)) {
			return
		}
	}
}

// CaseRangeMapNaN: NaN keys can be ranged over but never looked up.
//
//difftest:mayrefuse key
func CaseRangeMapNaN() iter.Seq[int] {
	return func(yield func(int) bool) {
		m := map[float64]int{1: 1}
		m[math.NaN()] = 10
		m[math.NaN()] = 100
		if !yield(len(m)) {
			return
		}
		n, sum := 0, 0
		for _, v := range m {
			n++
			if !yield(n) {
				return
			}
			sum += v
		}
		if !yield(sum) {
			return
		}
	}
}

// CaseRangeOverFunc: the iterator sees each exit, and a defer in the loop body
// belongs to the enclosing function.
func CaseRangeOverFunc() iter.Seq[int] {
	return func(yield func(int) bool) {
		log := 0
		count := func(body func(int) bool) {
			defer func() { log += 100 }()
			for i := range 3 {
				if !body(i) {
					log += 10
					return
				}
			}
		}
		run := func() bool {
		outer:
			for a := range count {
				defer func() { log *= 2 }()
				for b := range count {
					if !yield(log*100 + a*10 + b) {
						return false
					}
					if a == 2 {
						return true
					}
					if b == a {
						continue outer
					}
				}
			}
			return true
		}
		if !run() {
			return
		}
		if !yield(log) {
			return
		}
	}
}

// CaseSentinelError: a sentinel keeps its identity, also as a map key.
func CaseSentinelError() iter.Seq[int] {
	return func(yield func(int) bool) {
		codes := map[error]int{io.EOF: 1, io.ErrUnexpectedEOF: 2, nil: 3}
		for _, err := range []error{io.EOF, nil, io.ErrUnexpectedEOF} {
			if !yield(codes[err]) {
				return
			}
			if !yield(bit(err == io.EOF) + 2*bit(err == nil) + 4*codes[io.ErrUnexpectedEOF]) {
				return
			}
		}
	}
}

// CaseYieldInDefer: the machine suspends part way through its own defers.
func CaseYieldInDefer() iter.Seq[int] {
	return func(yield func(int) bool) {
		stopped, sum := false, 0
		for i := range 3 {
			defer func(v int) {
				if stopped {
					return
				}
				sum += v
				if !yield(sum) {
					stopped = true
					return
				}
				sum *= 2
			}(i + 1)
		}
		if !yield(0) {
			stopped = true
			return
		}
		sum = 100
	}
}

// CaseRecoverAcrossFrames: a panic raised after a resume unwinds explicit
// frames, stops at the right one, and its caller carries on.
func CaseRecoverAcrossFrames() iter.Seq[int] {
	return func(yield func(int) bool) {
		trail := 0
		var dive func(d int) bool
		dive = func(d int) (ok bool) {
			defer func() {
				trail = trail*10 + d
				if d == 2 {
					ok = recover() != nil
				}
			}()
			if !yield(d) {
				return false
			}
			if d == 4 {
				panic("bottom")
			}
			return dive(d+1) && yield(trail)
		}
		if !dive(0) {
			return
		}
		if !yield(trail) {
			return
		}
	}
}

// CaseYieldWhilePanicking: a panic in flight, holding a basic value, is part of
// the state; a second panic replaces the first.
//
//difftest:mayrefuse panic
func CaseYieldWhilePanicking() iter.Seq[int] {
	return func(yield func(int) bool) {
		got, stopped := 0, false
		for i := range 2 {
			func() {
				defer func() { got, _ = recover().(int) }()
				defer func() {
					if !yield(10 + i) {
						stopped = true
						return
					}
					if i == 1 {
						panic(99)
					}
				}()
				panic(42)
			}()
			if stopped {
				return
			}
			if !yield(got) {
				return
			}
		}
	}
}

// CasePanicSeesLatestLocals: x is live only along a panic's edge, and later is
// written with no suspension between the write and the panic.
func CasePanicSeesLatestLocals() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range 3 {
			x, ok := panicEdge(i, yield)
			if !ok {
				return
			}
			if !yield(x) {
				return
			}
		}
	}
}

func panicEdge(i int, yield func(int) bool) (x int, ok bool) {
	defer func() { _ = recover() }()
	x = 11
	if !yield(i) {
		return 0, false
	}
	ok = true
	_ = 1 / i
	x = 22
	_ = 1 / (i - 1)
	return 33, true
}

// CaseRecursiveClosures: mutual recursion through variables, one of which is
// reassigned while its old value is suspended.
func CaseRecursiveClosures() iter.Seq[int] {
	return func(yield func(int) bool) {
		var even, odd func(n int) bool
		even = func(n int) bool {
			if n == 0 {
				return true
			}
			mine := n * n
			return yield(n) && odd(n-1) && yield(mine)
		}
		odd = func(n int) bool {
			if n == 3 {
				odd = func(n int) bool { return yield(1000 + n) }
			}
			return even(n-1) && yield(-n)
		}
		if !even(6) {
			return
		}
		if !yield(0) {
			return
		}
	}
}

// CaseFrameAddresses: pointers into frames outlive stack growth, tail calls and
// the frames themselves.
func CaseFrameAddresses() iter.Seq[int] {
	return func(yield func(int) bool) {
		var all []*int
		var down func(n int, up *int) bool
		down = func(n int, up *int) bool {
			mine := n
			all = append(all, &mine)
			if n%8 == 0 && !yield(*up) {
				return false
			}
			*up += 100
			if n == 0 {
				return true
			}
			return down(n-1, &mine)
		}
		top := 0
		if !down(40, &top) || !down(1, &top) {
			return
		}
		sum := top
		for _, p := range all {
			sum += *p
		}
		if !yield(sum) {
			return
		}
	}
}

// CaseGenericHelper: one helper, three frame layouts.
func CaseGenericHelper() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !doubling[int8](50, yield) || !doubling[uint16](30000, yield) || !doubling(0.75, yield) {
			return
		}
	}
}

func doubling[T int8 | uint16 | float64](v T, yield func(int) bool) bool {
	for range 3 {
		if !yield(int(v)) {
			return false
		}
		v += v
	}
	return true
}

// CaseInteriorPointers: one address with three types, and pointers that are
// met before the object that holds them.
func CaseInteriorPointers() iter.Seq[int] {
	return func(yield func(int) bool) {
		type outer struct {
			cells [2]counter
			self  *int
		}
		var first *int
		var tail []counter
		o := &outer{}
		first, tail, o.self = &o.cells[0].n, o.cells[1:], &o.cells[1].n
		cell, pp := &o.cells[0], &first
		for i := range 4 {
			if !yield(*first*10000 + cell.n*100 + tail[0].n) {
				return
			}
			**pp += 1
			*o.self += 2
			if i == 1 {
				*pp = o.self
			}
			if i == 2 {
				*o = outer{self: &cell.n}
			}
		}
	}
}

// CaseCycles: through pointers, and through a slice and a map with no pointer.
func CaseCycles() iter.Seq[int] {
	return func(yield func(int) bool) {
		type list []list
		type table map[int]table
		a := &node{v: 1}
		a.left, a.right = &node{v: 1, left: a}, a
		s, m := make(list, 2), table{}
		s[0], m[0] = s, m
		for i, p := 1, a; i < 5; i, p = i+1, p.left {
			if !yield(p.v*10 + bit(p == a.right)) {
				return
			}
			p.v += i
			s[0][0][1], m[0][0][i] = make(list, i), nil
			if !yield(len(s[1])*10 + len(m)) {
				return
			}
		}
	}
}

// CasePointerKeys: keys with equal contents differ by identity alone.
//
//difftest:mayrefuse key
func CasePointerKeys() iter.Seq[int] {
	return func(yield func(int) bool) {
		cells := make([]int, 2)
		keys := []*int{&cells[0], &cells[1], new(int), nil}
		m := map[*int]int{}
		for i, k := range keys {
			m[k] = i + 1
		}
		for _, k := range keys {
			if !yield(m[k]*100 + m[&cells[1]]*10 + len(m)) {
				return
			}
		}
	}
}

// CaseAppendSharedCapacity: appends within capacity collide; a clipped one copies.
func CaseAppendSharedCapacity() iter.Seq[int] {
	return func(yield func(int) bool) {
		base := make([]int, 1, 4)
		clipped := base[:1:1]
		if !yield(cap(base)) {
			return
		}
		a := append(base, 1)
		if !yield(a[1]) {
			return
		}
		b, c := append(base, 2), append(clipped, 3)
		if !yield(a[1]) {
			return
		}
		b[0] = 9
		if !yield(clipped[0]*1000 + c[0]*100 + a[1]*10 + c[1]) {
			return
		}
	}
}

// CaseNilAndEmpty: nil against empty, and values that take no bytes.
func CaseNilAndEmpty() iter.Seq[int] {
	return func(yield func(int) bool) {
		ss := [][]byte{nil, {}, make([]byte, 0, 3)}
		ms := []map[int]int{nil, {}, nil}
		ps := []*struct{}{nil, {}, nil}
		fs := []func(){nil, func() {}, nil}
		units := make([]struct{}, 100000) // longer than the snapshot
		for i := range 3 {
			if !yield(len(units[i:])) {
				return
			}
			if !yield(cap(ss[i])*16 + bit(ss[i] == nil)*8 + bit(ms[i] == nil)*4 + bit(ps[i] == nil)*2 + bit(fs[i] == nil)) {
				return
			}
		}
	}
}

// CaseInvalidUTF8: strings are bytes, and a []byte made from one is a copy.
func CaseInvalidUTF8() iter.Seq[int] {
	return func(yield func(int) bool) {
		s := "\xff\x00é"[:3]
		m := map[string]int{"\xff": 1, "\xfe": 2, "\uFFFD": 3}
		b, surrogate := []byte(s), rune(0xD800)
		for i := range len(s) {
			if !yield(len(m)*10 + m[s[i:i+1]]) {
				return
			}
			b[i]++
			if !yield(int(s[i])<<8 + int(b[i]) + int(surrogate)) {
				return
			}
		}
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

type counter struct{ n int }

func (c *counter) add(n int) { c.n += n }

func (c *counter) self() *counter { return c }

func (c counter) record(to *[]int) { *to = append(*to, c.n) }

type node struct {
	v           int
	left, right *node
}

func (n *node) walk(yield func(int) bool) bool {
	if n == nil {
		return true
	}
	n.v += 10
	return n.left.walk(yield) && yield(n.v) && n.right.walk(yield)
}
