package dfa

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"sort"
	"unicode"
	"unicode/utf8"
)

// An nfa is the programs of all the rules, end to end.
type nfa struct {
	steps  []step
	starts []int // by rule
	// sets are the distinct sets of runes that steps read, as low, high pairs.
	sets     [][]rune
	setIndex map[string]int
	// visited marks the steps that the latest closure has met.
	visited []int
	visits  int
}

const noSet = -1

// A step reads a rune of set, or accepts rule, or only leads on.
type step struct {
	set, rule int
	out       []int
}

func (n *nfa) add(rule int, program *syntax.Prog) {
	base := len(n.steps)
	n.starts[rule] = base + program.Start
	for _, inst := range program.Inst {
		s := step{set: noSet, rule: noRule, out: []int{base + int(inst.Out)}}
		switch inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			s.out = append(s.out, base+int(inst.Arg))
		case syntax.InstMatch:
			s.rule, s.out = rule, nil
		case syntax.InstFail:
			s.out = nil
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			s.set = n.intern(runesOf(inst))
		default:
		}
		n.steps, n.visited = append(n.steps, s), append(n.visited, 0)
	}
}

func runesOf(inst syntax.Inst) []rune {
	if len(inst.Rune) != 1 {
		return inst.Rune
	}
	first := inst.Rune[0]
	ranges := []rune{first, first}
	for r := unicode.SimpleFold(first); r != first && syntax.Flags(inst.Arg)&syntax.FoldCase != 0; r = unicode.SimpleFold(r) {
		ranges = append(ranges, r, r)
	}
	return ranges
}

func (n *nfa) intern(ranges []rune) int {
	if n.setIndex == nil {
		n.setIndex = map[string]int{}
	}
	key := fmt.Sprint(ranges)
	if _, ok := n.setIndex[key]; !ok {
		n.setIndex[key], n.sets = len(n.sets), append(n.sets, ranges)
	}
	return n.setIndex[key]
}

// closure returns, sorted, the steps that read or accept and that from leads to
// without reading.
func (n *nfa) closure(from []int) (reached []int) {
	n.visits++
	for work := slices.Clone(from); len(work) > 0; {
		at := work[len(work)-1]
		if work = work[:len(work)-1]; n.visited[at] == n.visits {
			continue
		}
		n.visited[at] = n.visits
		if s := n.steps[at]; s.set != noSet || s.rule != noRule {
			reached = append(reached, at)
		} else {
			work = append(work, s.out...)
		}
	}
	slices.Sort(reached)
	return reached
}

// An alphabet divides the runes into classes that no rule tells apart. Those of
// ASCII come first.
type alphabet struct {
	// starts are where the intervals begin, and classes says which each is in.
	starts  []rune
	classes []int
	size    int
	// of has the classes in each set of the nfa.
	of [][]int
}

func newAlphabet(n *nfa) alphabet {
	a := alphabet{starts: []rune{0, utf8.RuneSelf}, of: make([][]int, len(n.sets))}
	for _, ranges := range n.sets {
		for pair := range slices.Chunk(ranges, 2) {
			if a.starts = append(a.starts, pair[0]); pair[1] < unicode.MaxRune {
				a.starts = append(a.starts, pair[1]+1)
			}
		}
	}
	slices.Sort(a.starts)
	a.starts = slices.Compact(a.starts)
	within := make([][]int, len(a.starts))
	for set, ranges := range n.sets {
		for pair := range slices.Chunk(ranges, 2) {
			for i := a.interval(pair[0]); i < len(a.starts) && a.starts[i] <= pair[1]; i++ {
				within[i] = append(within[i], set)
			}
		}
	}
	var classes numbering
	for _, sets := range within {
		class, isNew := classes.of(sets)
		if a.classes = append(a.classes, class); isNew {
			for _, set := range sets {
				a.of[set] = append(a.of[set], class)
			}
		}
	}
	a.size = len(classes.known)
	return a
}

func (a alphabet) interval(r rune) int {
	return sort.Search(len(a.starts), func(i int) bool { return a.starts[i] > r }) - 1
}

func (a alphabet) classOf(r rune) int { return a.classes[a.interval(r)] }
