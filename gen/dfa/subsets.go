package dfa

import "encoding/binary"

// A numbering gives each distinct list a number, from zero.
type numbering struct {
	known map[string]int
	key   []byte
}

func (n *numbering) of(list []int) (number int, isNew bool) {
	if n.known == nil {
		n.known = map[string]int{}
	}
	n.key = n.key[:0]
	for _, v := range list {
		n.key = binary.AppendVarint(n.key, int64(v))
	}
	number, known := n.known[string(n.key)]
	if !known {
		number = len(n.known)
		n.known[string(n.key)] = number
	}
	return number, !known
}

// maxWork bounds the steps of the nfa that all the states may hold together.
const maxWork = 20_000_000

// determinise builds a state for each set of steps that the input can lead to,
// unless there are too many. shadows has, for each rule that loses somewhere, a
// rule that it loses to.
func (a *Automaton) determinise(n *nfa) (shadows map[int]int, ok bool) {
	var states numbering
	var subsets [][]int
	work := 0
	stateOf := func(from []int) int {
		subset := n.closure(from)
		state, isNew := states.of(subset)
		if work += len(subset); isNew {
			subsets = append(subsets, subset)
		}
		return state
	}
	stateOf(nil)
	for _, mode := range a.Modes {
		var starts []int
		for _, rule := range mode.rules {
			starts = append(starts, n.starts[rule])
		}
		mode.entry = stateOf(starts)
	}

	shadows = map[int]int{}
	for state := 0; state < len(subsets); state++ {
		if len(subsets) > MaxStates || len(subsets)*a.alphabet.size > MaxTransitions || work > maxWork {
			return nil, false
		}
		accepts, moves := noRule, make([][]int, a.alphabet.size)
		for _, at := range subsets[state] {
			switch s := n.steps[at]; {
			case s.set != noSet:
				for _, class := range a.alphabet.of[s.set] {
					moves[class] = append(moves[class], s.out[0])
				}
			case accepts == noRule:
				accepts = s.rule
			default:
				shadows[s.rule] = accepts
			}
		}
		next := make([]int, len(moves))
		for class, from := range moves {
			next[class] = stateOf(from)
		}
		a.next, a.accepts = append(a.next, next), append(a.accepts, accepts)
	}
	return shadows, true
}

// minimise merges the states that no input tells apart, by splitting groups
// until that changes nothing. The states stay in breadth-first order.
func (a *Automaton) minimise() {
	group, groups := a.accepts, 0
	for {
		var split numbering
		refined, signature := make([]int, len(group)), []int{}
		for state, next := range a.next {
			signature = append(signature[:0], group[state])
			for _, to := range next {
				signature = append(signature, group[to])
			}
			refined[state], _ = split.of(signature)
		}
		if group = refined; len(split.known) == groups {
			break
		}
		groups = len(split.known)
	}
	next, accepts := make([][]int, groups), make([]int, groups)
	for state, row := range a.next {
		for class, to := range row {
			row[class] = group[to]
		}
		next[group[state]], accepts[group[state]] = row, a.accepts[state]
	}
	a.next, a.accepts = next, accepts
	for _, mode := range a.Modes {
		mode.entry = group[mode.entry]
	}
}
