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

// A wordTest passes over some of the bytes that a state loops on.
type wordTest struct {
	// stops is zero in each byte of a word before the first that is not passed.
	stops  string
	passes func(c int) bool
}

func sameByte(only int) wordTest {
	return wordTest{"$word ^ " + everyByte(only), func(c int) bool { return c == only }}
}

// isBlank reports whether state loops on white space and no more.
func isBlank(r row, state int) bool {
	return r[' '] == state && !slices.Contains(r[' '+1:utf8.RuneSelf], state)
}

// runTest returns the test for the run that state takes, if it is worth one.
func runTest(r row, state int) (test wordTest, ok bool) {
	stays := func(c int) bool { return r[c] == state }
	ascii := func(c int) bool { return c < utf8.RuneSelf && stays(c) }
	stay, leave := spans(utf8.RuneSelf, stays), spans(utf8.RuneSelf, func(c int) bool { return !stays(c) })
	tops := " & " + everyByte(utf8.RuneSelf)
	switch {
	case len(stay) == 0:
	case len(stay) == 1 && stay[0].low == stay[0].high:
		return sameByte(stay[0].low), true
	case len(leave) == 0 && stays(utf8.RuneSelf):
		return wordTest{"$word & 0", ascii}, true
	case len(leave) <= maxWordSpans && len(leave) > 0 && !slices.ContainsFunc(leave, func(s span) bool { return s.low != 0 && s.low != s.high }):
		if stays(utf8.RuneSelf) {
			return wordTest{"(" + among(leave) + ") &^ $word" + tops, stays}, true
		}
		return wordTest{"(" + among(leave) + " | $word)" + tops, ascii}, true
	case len(stay) == 1 && !stays(utf8.RuneSelf):
		return wordTest{"(($word - " + everyByte(stay[0].low) + ") | ($word + " + everyByte(utf8.RuneSelf-1-stay[0].high) + ") | $word)" + tops, ascii}, true
	case len(stay) <= maxWordSpans:
		// Bytes past ASCII stop the word, even if the state then takes them.
		return wordTest{"(^(" + within(stay) + ") | $word)" + tops, ascii}, true
	}
	return wordTest{}, false
}

// among marks the bytes in list, whose spans are single bytes or start at zero.
func among(list []span) string {
	var terms []string
	if len(list) > 1 && list[0] == (span{0, ' ' - 1}) && list[1].low < 2*' ' {
		// Flipping low bits only shuffles the control characters, and puts this byte next to them.
		terms, list = []string{"(($word ^ " + everyByte(list[1].low^' ') + ") - " + everyByte(' '+1) + ")"}, list[2:]
	}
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

// skipWords writes a loop that, on finding a byte that test does not pass, does
// what actions has for it.
func (w *writer) skipWords(test wordTest, actions choice) {
	for c := range actions {
		if test.passes(c) {
			actions[c] = unreached
		}
	}
	w.line("for $pos+8 <= len($in) {\n$word := runtimelib.Word($in, $pos)")
	w.line("if $stops := " + test.stops + "; $stops != 0 {\n$pos += runtimelib.FirstByte($stops)")
	w.branch("runtimelib.Byte($in, $pos)", actions)
	w.line("}\n$pos += 8\n}")
}

// skipRun writes what skips words on entering state, and returns its actions with
// what skips them after a byte.
func (w *writer) skipRun(state int, actions choice) choice {
	r, rule := w.row(state), w.accepts[state]
	afterByte := func(test wordTest, next choice) string {
		return takeByte + w.capture(func() { w.skipWords(test, next); w.line("%s", w.enter(state)) })
	}
	test, ok := runTest(r, state)
	switch {
	case isBlank(r, state):
		// Indentation is the only long white space.
		for _, blank := range []int{' ', '\t'} {
			if r[blank] == state {
				actions[blank] = afterByte(sameByte(blank), always(w.enter(state)))
			}
		}
	case !ok:
	case rule != noRule && !w.lexer.Rules[rule].Body.IsSet() || r[' '] == state && r['a'] == state:
		// Skipped text is too often one byte, and quoted text one escape after
		// another, to wait for a word before looking at the next byte.
		again := afterByte(test, actions)
		for c := range actions {
			if r[c] == state {
				actions[c] = again
			}
		}
	default:
		w.skipWords(test, actions)
	}
	return actions
}
