package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/internal/scc"
	"github.com/duffgen/duffgen/templates"
)

// Each of n optional yields in a row leads to all those after it, so transitions
// could number n²/2. Code that leads to more than maxShared points therefore
// becomes a join, and those that lead to the code lead to the join instead.
const maxShared = 8

// A target is the end of a transition.
type target struct {
	*point
	unwinding bool
}

const joinKind = "join"

// connect returns the transitions, and adds the joins that they need to the points.
func (b *builder) connect() (transitions []templates.Transition) {
	var roots []*step
	for _, p := range b.points {
		roots = append(roots, p.resumes...)
	}
	targets := map[*point][]target{}
	scc.Visit(roots, func(s *step) []*step { return s.next }, func(loop []*step) {
		var reach []target
		for _, s := range loop {
			if reach = appendReach(reach, s.next); s.stops != nil {
				reach = append(reach, target{s.stops, s.unwound})
			}
		}
		if reach = distinct(reach); len(reach) > maxShared {
			join := newJoin()
			targets[join], reach = reach, []target{{join, loop[0].unwound}}
		}
		for _, s := range loop {
			s.reach = reach
		}
	})
	for _, p := range b.points {
		targets[p] = distinct(appendReach(nil, p.resumes))
	}

	b.joinAlike(targets)

	// A join that only one point or join leads to saves nothing.
	uses := map[*point]int{}
	for _, list := range targets {
		for _, t := range list {
			uses[t.point]++
		}
	}
	order := map[*point]int{}
	for i, p := range b.points {
		order[p] = i
	}
	for i := 0; i < len(b.points); i++ {
		from := b.points[i]
		var list []target
		for work := targets[from]; len(work) > 0; work = work[1:] {
			t := work[0]
			if t.Kind == joinKind && uses[t.point] == 1 {
				work = append(work, targets[t.point]...)
				continue
			}
			if _, listed := order[t.point]; !listed {
				order[t.point], b.points = len(b.points), append(b.points, t.point)
			}
			list = append(list, t)
		}
		list = distinct(list)
		slices.SortFunc(list, func(s, t target) int { return cmp.Compare(order[s.point], order[t.point]) })
		for _, t := range list {
			transitions = append(transitions, templates.Transition{From: from.Point, To: t.Point, Unwinding: t.unwinding})
		}
	}
	return transitions
}

// joinAlike gives a join to points that all have the same targets, as those of a
// lexer do, where that at least halves their transitions.
func (b *builder) joinAlike(targets map[*point][]target) {
	alike := map[string][]*point{}
	for _, p := range b.points {
		var keys []string
		for _, t := range targets[p] {
			keys = append(keys, fmt.Sprintf("%p%t", t.point, t.unwinding))
		}
		slices.Sort(keys)
		key := strings.Join(keys, " ")
		alike[key] = append(alike[key], p)
	}
	for _, group := range alike {
		if shared := targets[group[0]]; len(group)*len(shared) >= 2*(len(group)+len(shared)) {
			join := newJoin()
			targets[join] = shared
			for _, p := range group {
				targets[p] = []target{{point: join}}
			}
		}
	}
}

func newJoin() *point { return &point{Point: &templates.Point{Kind: joinKind}} }

func appendReach(list []target, steps []*step) []target {
	for _, s := range steps {
		list = append(list, s.reach...)
	}
	return list
}

// distinct keeps one target for each point. It takes an unwinding only if they all do.
func distinct(list []target) (kept []target) {
	index := map[*point]int{}
	for _, t := range list {
		if at, seen := index[t.point]; seen {
			kept[at].unwinding = kept[at].unwinding && t.unwinding
		} else {
			index[t.point], kept = len(kept), append(kept, t)
		}
	}
	return kept
}
