package dfa

import (
	"fmt"
	"slices"
	"strings"
)

// repeat returns the states in a row, from state on, that each take the same bytes
// and have one way on; those bytes, as 1 in a table; and the state after them.
func (w *writer) repeat(state int) (passed []int, takes [256]byte, end int) {
	const longest = 8
	for len(passed) < longest && w.accepts[state] == noRule {
		r := w.row(state)
		next, these := slices.Max(r[:]), [256]byte{}
		for c, to := range r {
			if to == next {
				these[c] = 1
			}
		}
		forks := slices.ContainsFunc(r[:], func(to int) bool { return to != dead && to != next })
		if forks || next == state || next == dead || len(passed) > 0 && these != takes {
			break
		}
		passed, takes, state = append(passed, state), these, next
	}
	return passed, takes, state
}

// skipRepeat writes one test for a counted repeat, such as the digits of \u00e9.
// If that fails, the states take the bytes one by one.
func (w *writer) skipRepeat(state int) {
	const shortest = 3
	passed, takes, end := w.repeat(state)
	if len(passed) < shortest || w.inRepeat[state] {
		return
	}
	var terms []string
	for i, inner := range passed {
		w.inRepeat[inner] = true
		terms = append(terms, strings.Replace(fmt.Sprintf("$takes[runtimelib.Byte($in, $pos+%d)]", i), "+0", "", 1))
	}
	w.line("if $takes := %+q; $pos+%d <= len($in) && "+strings.Join(terms, "&")+" != 0 {", takes[:], len(passed))
	w.line("$pos += %d\n%s\n}", len(passed), w.enter(end))
}
