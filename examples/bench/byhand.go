package bench

import "errors"

// The lowered types are what a compiler can aim for; the written ones are what
// a person would write, with no point and no guard.

var (
	errStop    = errors.New("stop iteration")
	errRunning = errors.New("already running")
)

const (
	start uint8 = iota
	atInner
	atOuter
	finished
	running
)

// loweredNested loads its variables on resume and stores them at a yield. Marking it
// running on entry catches re-entry and use after a panic with no defer.
type loweredNested struct {
	point   uint8
	n, i, j int
}

func (g *loweredNested) Next() (int, error) {
	var n, i, j int
	point := g.point
	g.point = running
	switch point {
	case start:
		n = g.n
		goto outer
	case atInner:
		i, j = g.i, g.j
		goto nextInner
	case atOuter:
		n, i = g.n, g.i
		goto nextOuter
	case running:
		return 0, errRunning
	default:
		g.point = finished
		return 0, errStop
	}
outer:
	if i >= n {
		g.point = finished
		return 0, errStop
	}
	j = 0
inner:
	if j >= i&7 {
		g.point, g.i = atOuter, i
		return i, nil
	}
	if (i^j)&1 == 0 {
		g.point, g.i, g.j = atInner, i, j
		return i + j, nil
	}
nextInner:
	j++
	goto inner
nextOuter:
	i++
	goto outer
}

// loweredWalk pushes only what is live across the call, and nothing for the tail call.
type loweredWalk struct {
	point uint8
	n     *Node
	stack []*Node
}

func (g *loweredWalk) Next() (int, error) {
	n, stack := g.n, g.stack
	switch g.point {
	case start:
	case atInner:
		n = n.Right
	default:
		return 0, errStop
	}
	for ; n != nil; n = n.Left {
		stack = append(stack, n)
	}
	if len(stack) == 0 {
		g.point = finished
		return 0, errStop
	}
	top := len(stack) - 1
	g.point, g.n, g.stack = atInner, stack[top], stack[:top]
	return g.n.Value, nil
}

type loweredFibonacci struct {
	point uint8
	a, b  int
}

func (g *loweredFibonacci) Next() (int, error) {
	var a, b int
	point := g.point
	g.point = running
	switch point {
	case start:
		a, b = 0, 1
	case atInner:
		a, b = g.b, g.a+g.b
	case running:
		return 0, errRunning
	default:
		g.point = finished
		return 0, errStop
	}
	g.point, g.a, g.b = atInner, a, b
	return a, nil
}

type writtenNested struct{ n, i, j int }

func (g *writtenNested) Next() (int, bool) {
	i := g.i
	if i >= g.n {
		return 0, false
	}
	for j := g.j; j < i&7; j++ {
		if (i^j)&1 == 0 {
			g.j = j + 1
			return i + j, true
		}
	}
	g.i, g.j = i+1, 0
	return i, true
}

type writtenFibonacci struct{ a, b int }

func (g *writtenFibonacci) Next() (int, bool) {
	a := g.a
	g.a, g.b = g.b, a+g.b
	return a, true
}
