package dfa

import (
	"cmp"
	"encoding/binary"
	"unicode/utf8"

	"github.com/duffgen/duffgen/runtimelib"
)

// Tables returns the automaton as a scanner reads it.
func (a *Automaton) Tables() runtimelib.Automaton {
	var ascii, wide, next, accepts []byte
	for r := range rune(utf8.RuneSelf) {
		ascii = append(ascii, byte(a.alphabet.classOf(r)))
	}
	last := -1
	for i, start := range a.alphabet.starts {
		if class := a.alphabet.classes[i]; start >= utf8.RuneSelf && class != last {
			wide, last = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint32(wide, uint32(start)), uint16(class)), class
		}
	}
	for state, row := range a.next {
		for _, to := range row {
			next = binary.LittleEndian.AppendUint16(next, uint16(to))
		}
		outcome := uint16(a.accepts[state]+1) << 1
		if a.isFinal(state) {
			outcome |= 1
		}
		accepts = binary.LittleEndian.AppendUint16(accepts, outcome)
	}
	return runtimelib.Automaton{
		Classes: a.alphabet.size, MaxToken: cmp.Or(a.lexer.MaxToken, DefaultMaxToken),
		ASCII: string(ascii), Wide: string(wide), Next: string(next), Outcomes: string(accepts),
	}
}

// MaxDoomed bounds the states that a scanner knows at once to lead to no match:
// those that a scan can back out of, and the one that it backs up to.
func (a *Automaton) MaxDoomed() int {
	var work []int
	for state, rule := range a.accepts {
		if rule != noRule {
			work = append(work, state)
		}
	}
	past := map[int]bool{}
	for i := 0; i < len(work); i++ {
		for _, to := range a.next[work[i]] {
			if to != dead && a.accepts[to] == noRule && !past[to] {
				past[to], work = true, append(work, to)
			}
		}
	}
	return len(past) + 1
}
