package features

import "cmp"

// These are the iterators that one would write by hand for each sequence. None can
// be saved, closed or thrown at, and none notices re-entry.

type writtenPlain struct {
	in      []int
	v, left int
}

func (w *writtenPlain) next() (int, bool) {
	for w.left == 0 {
		if len(w.in) == 0 {
			return 0, false
		}
		w.v, w.left, w.in = w.in[0], w.in[0]&3, w.in[1:]
	}
	w.left--
	return w.v, true
}

type writtenFragments struct {
	in            []int
	v             int
	started, more bool
}

func (w *writtenFragments) next() (int, bool) {
	switch {
	case w.more:
	case !w.started:
		w.v, w.started = len(w.in), true
	case len(w.in) == 0:
		return 0, false
	default:
		w.v, w.in = w.in[0], w.in[1:]
	}
	v := w.v
	if w.more = v >= 128; w.more {
		w.v >>= 7
		return v&127 | 128, true
	}
	return v, true
}

type writtenRecursion struct {
	in      []int
	waiting [][]int
}

func (w *writtenRecursion) next() (int, bool) {
	for len(w.in) == 0 {
		top := len(w.waiting) - 1
		if top < 0 {
			return 0, false
		}
		w.in, w.waiting = w.waiting[top], w.waiting[:top]
	}
	middle := len(w.in) / 2
	v := w.in[middle]
	w.in, w.waiting = w.in[:middle], append(w.waiting, w.in[middle+1:])
	return v, true
}

type writtenDelegation struct {
	in    []int
	inner writtenPlain
}

func (w *writtenDelegation) next() (int, bool) {
	for {
		if v, ok := w.inner.next(); ok || len(w.in) < 8 {
			return v, ok
		}
		w.inner, w.in = writtenPlain{in: w.in[:8]}, w.in[8:]
	}
}

type writtenForeign = writtenDelegation

type writtenPipeline struct {
	in    []int
	inner writtenPlain
}

func (w *writtenPipeline) next() (int, bool) {
	if w.in != nil {
		w.inner.in, w.in = w.in, nil
	}
	for {
		if v, ok := w.inner.next(); !ok || v&12 != 0 {
			return v >> 2, ok
		}
	}
}

type writtenDefers struct {
	in   []int
	left int
	open bool
}

func (w *writtenDefers) next() (int, bool) {
	if w.left == 0 {
		if w.open {
			closePage()
		}
		if w.open = len(w.in) >= 8; !w.open {
			return 0, false
		}
		w.left = 8
	}
	v := w.in[0]
	w.in, w.left = w.in[1:], w.left-1
	return v, true
}

type writtenGenerics[T cmp.Ordered] struct {
	in []T
	at int
}

func (w *writtenGenerics[T]) next() (v T, ok bool) {
	if w.at+1 >= len(w.in) {
		return v, false
	}
	w.at++
	return max(w.in[w.at-1], w.in[w.at]), true
}

// writtenFuel cannot pause.
type writtenFuel struct {
	in []int
	at int
}

func (w *writtenFuel) next() (int, bool) {
	if w.at >= len(w.in) {
		return 0, false
	}
	w.at++
	return digitSum(w.in[w.at-1]), true
}

type writtenSend struct {
	in []int
	at int
}

func (w *writtenSend) send(reply int) (int, bool) {
	if w.at >= len(w.in) {
		return 0, false
	}
	w.at++
	return w.in[w.at-1] ^ reply, true
}
