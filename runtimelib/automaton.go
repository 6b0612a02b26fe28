package runtimelib

import (
	"math/bits"
	"unicode/utf8"
)

// An Automaton is a lexer's rules as tables, for generated code. They are
// strings so that they are constants, and hold little-endian numbers. State 0
// matches nothing.
type Automaton struct {
	Classes, MaxToken int
	// ASCII has the class of each byte below 128.
	ASCII string
	// Wide has, for each range of the other runes, its first in four bytes and
	// its class in two.
	Wide string
	// Next has two bytes for each state and class.
	Next string
	// Outcomes has two for each state: one more than the rule that it accepts,
	// doubled, and 1 added if no input leads on from it.
	Outcomes string
}

func entryAt(table string, at int) int { return int(table[at]) | int(table[at+1])<<8 }

func (a *Automaton) next(state, class int) int { return entryAt(a.Next, 2*(state*a.Classes+class)) }

// rangeBytes is the size of an entry of Wide.
const rangeBytes = 6

// takesWide reports whether any rune past ASCII leads on from state.
func (a *Automaton) takesWide(state int) bool {
	for at := 0; at < len(a.Wide); at += rangeBytes {
		if a.next(state, entryAt(a.Wide, at+4)) != 0 {
			return true
		}
	}
	return false
}

// class returns that of the rune that rest starts with, and its size.
func (a *Automaton) class(rest []byte) (class, size int) {
	r, size := utf8.DecodeRune(rest)
	if r < utf8.RuneSelf {
		return int(a.ASCII[r]), size
	}
	low, high := 0, len(a.Wide)/rangeBytes
	for high-low > 1 {
		middle := (low + high) / 2
		if first := entryAt(a.Wide, middle*rangeBytes) | entryAt(a.Wide, middle*rangeBytes+2)<<16; first <= int(r) {
			low = middle
		} else {
			high = middle
		}
	}
	return entryAt(a.Wide, low*rangeBytes+4), size
}

// Step returns the state after the first rune of rest, and the rune's size. The
// state is negative if the rune is cut short.
func (a *Automaton) Step(state int, rest []byte) (next, size int) {
	if !utf8.FullRune(rest) {
		return -1, 0
	}
	class, size := a.class(rest)
	return a.next(state, class), size
}

// FirstByte returns the index of the first byte of a Word that has a bit set.
func FirstByte(word uint64) int { return bits.TrailingZeros64(word) >> 3 }
