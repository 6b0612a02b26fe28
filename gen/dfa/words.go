package dfa

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A state that loops on itself skips eight bytes at a time. The top bit of
// byte + (0x80 - n) says whether the byte is at least n, and that of byte - n
// whether it is less. Only the first byte that stops the run matters, so what it
// carries into the bytes after it does no harm.

// maxWordSpans is how many ranges of bytes are worth testing in a word.
const maxWordSpans = 5

func everyByte(c int) string { return fmt.Sprintf("%#016x", uint64(c)*0x0101010101010101) }

// wordTest returns an expression that is zero if all the bytes of a word stay in
// state, and otherwise in those before the first that may not. It is empty if
// the state is not worth it.
func wordTest(r row, state int) string {
	stays := func(c int) bool { return r[c] == state }
	stay, leave := spans(utf8.RuneSelf, stays), spans(utf8.RuneSelf, func(c int) bool { return !stays(c) })
	tops := " & " + everyByte(utf8.RuneSelf)
	switch {
	case len(stay) == 0:
		return ""
	case stay[len(stay)-1] == span{' ', ' '}:
		return "$word ^ " + everyByte(' ') // indentation is the only long white space
	case len(stay) == 1 && stay[0].low == stay[0].high:
		return "$word ^ " + everyByte(stay[0].low)
	case len(leave) == 0 && stays(utf8.RuneSelf):
		return "$word & 0"
	case len(leave) <= maxWordSpans && len(leave) > 0 && !slices.ContainsFunc(leave, func(s span) bool { return s.low != 0 && s.low != s.high }):
		if stays(utf8.RuneSelf) {
			return "(" + among(leave) + ") &^ $word" + tops
		}
		return "(" + among(leave) + " | $word)" + tops
	case len(stay) == 1 && !stays(utf8.RuneSelf):
		return "(($word - " + everyByte(stay[0].low) + ") | ($word + " + everyByte(utf8.RuneSelf-1-stay[0].high) + ") | $word)" + tops
	case len(stay) <= maxWordSpans:
		// Bytes past ASCII stop the word, even if the state then takes them.
		return "(^(" + within(stay) + ") | $word)" + tops
	}
	return ""
}

// among marks the bytes in list, whose spans are single bytes or start at zero.
func among(list []span) string {
	var terms []string
	for _, s := range list {
		if s.low == 0 {
			terms = append(terms, "($word - "+everyByte(s.high+1)+")")
		} else {
			terms = append(terms, "(($word ^ "+everyByte(s.low)+") - "+everyByte(1)+")")
		}
	}
	return strings.Join(terms, " | ")
}

// within marks the bytes in list. It tests a range of letters and its other
// case at once.
func within(list []span) string {
	const caseBit = 'a' - 'A'
	var terms []string
	for _, s := range list {
		word := "$word"
		if s.low/caseBit == s.high/caseBit && slices.Contains(list, span{s.low ^ caseBit, s.high ^ caseBit}) {
			if s.low&caseBit == 0 {
				continue
			}
			word = "($word | " + everyByte(caseBit) + ")"
		}
		terms = append(terms, "("+word+" + "+everyByte(utf8.RuneSelf-s.low)+") &^ ("+word+" + "+everyByte(utf8.RuneSelf-1-s.high)+")")
	}
	return strings.Join(terms, " | ")
}

// skipWords writes a loop that, on finding a byte that may end the run, leaves
// it in c and jumps.
func (w *writer) skipWords(stops, found string) {
	w.line("for $pos+8 <= len($in) {\n$word := runtimelib.Word($in, $pos)")
	w.line("if $stops := "+stops+"; $stops != 0 {\n$pos += runtimelib.FirstByte($stops)\n$c = byte($word >> (8 * runtimelib.FirstByte($stops) & 63))\n%s\n}\n$pos += 8\n}", found)
}
