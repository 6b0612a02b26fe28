package dfa

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A choice has the code for each byte that can come next. All of it jumps.
type choice = [256]string

// unreached is the action for a byte that cannot be the next.
const unreached = ""

// These start the actions that take the byte, and the rune that it begins.
const (
	takeByte = prefix + "pos++\n"
	takeRune = "switch " + prefix + "next, "
)

// maxTestsInARow is where a jump table overtakes tests, whose mispredictions cost less.
const maxTestsInARow = 20

// settle gives the bytes that are unreached the action that most others have, and
// returns that too.
func settle(actions choice) (settled choice, usual string) {
	counts := map[string]int{}
	for _, action := range actions {
		if action == unreached {
			continue
		}
		if counts[action]++; counts[action] > counts[usual] {
			usual = action
		}
	}
	for c, action := range actions {
		settled[c] = cmp.Or(action, usual)
	}
	return settled, usual
}

func always(action string) (actions choice) {
	for c := range actions {
		actions[c] = action
	}
	return actions
}

// branch writes the choice among actions by the byte that next reads.
func (w *writer) branch(next string, actions choice) {
	if actions, usual := settle(actions); actions == always(usual) {
		w.line("%s", usual)
		return
	}
	w.line("$c = " + next)
	actions, usual := settle(w.takeFirst(actions))
	var cases []string
	weights := map[string]int{}
	for c, action := range actions {
		if action != usual && !slices.Contains(cases, action) {
			cases = append(cases, action)
		}
		if action != w.jump("slow") {
			weights[action] += likelihood(c)
		}
	}
	slices.SortStableFunc(cases, func(a, b string) int { return weights[b] - weights[a] })
	if len(cases) == 2 && len(actionSpans(actions, cases[0])) > 1 && len(actionSpans(actions, cases[1])) == 1 {
		slices.Reverse(cases) // this test need not wait for a table
	}
	if len(cases) > maxTestsInARow {
		w.jumpTable(actions, cases)
	} else {
		w.tests(actions, cases)
	}
	w.line("%s", usual)
}

// likelihood is a rough weight for how often a byte turns up in text.
func likelihood(c int) int {
	switch {
	case c == ' ':
		return 60
	case strings.ContainsRune("\n\"(),:", rune(c)):
		return 16
	case strings.ContainsRune(".={}", rune(c)):
		return 6
	case c > ' ' && c < utf8.RuneSelf:
		return 2
	}
	return 0
}

// takeFirst takes the byte before the choice if every action would, so that the
// cases are plain jumps. The slow path starts the token again anyway.
func (w *writer) takeFirst(actions choice) choice {
	taken := actions
	for c, action := range actions {
		switch {
		case strings.HasPrefix(action, takeByte):
			taken[c] = action[len(takeByte):]
		case strings.HasPrefix(action, takeRune):
			taken[c] = prefix + "pos--\n" + action
		case action != unreached && action != w.jump("slow"):
			return actions
		}
	}
	w.WriteString(takeByte)
	return taken
}

func (w *writer) jumpTable(actions choice, cases []string) {
	w.line("switch $c {")
	for _, action := range cases {
		var bytes []string
		for c := range actions {
			if actions[c] == action {
				bytes = append(bytes, character(c))
			}
		}
		w.line("case %s:\n%s", strings.Join(bytes, ", "), action)
	}
	w.line("}")
}

// tests writes one test for each case, since several would be more branches to
// mispredict. Bytes that are not one range get a class, from a table.
func (w *writer) tests(actions choice, cases []string) {
	var tests []string
	table, classes := make([]byte, len(actions)), byte(0)
	for _, action := range cases {
		ranges := actionSpans(actions, action)
		if len(ranges) == 1 {
			tests = append(tests, ranges[0].test())
			continue
		}
		classes++
		for c := range table {
			if actions[c] == action {
				table[c] = classes
			}
		}
		tests = append(tests, prefix+"class == "+strconv.Itoa(int(classes)))
	}
	if classes > 0 {
		w.line("switch $class := %+q[$c]; {", table)
	} else {
		w.line("switch {")
	}
	for i, action := range cases {
		w.line("case %s:\n%s", tests[i], action)
	}
	w.line("}")
}

func actionSpans(actions choice, action string) []span {
	return spans(len(actions), func(c int) bool { return actions[c] == action })
}

// A span is the bytes from low to high.
type span struct{ low, high int }

func spans(limit int, has func(c int) bool) (list []span) {
	for c := range limit {
		if has(c) && c > 0 && has(c-1) {
			list[len(list)-1].high = c
		} else if has(c) {
			list = append(list, span{c, c})
		}
	}
	return list
}

func character(c int) string {
	if c >= utf8.RuneSelf {
		return fmt.Sprintf("%#x", c)
	}
	return strconv.QuoteRuneToASCII(rune(c))
}

func (s span) test() string {
	c := prefix + "c"
	switch {
	case s.low == s.high:
		return c + " == " + character(s.low)
	case s.low == 0:
		return c + " <= " + character(s.high)
	case s.high == 0xff:
		return c + " >= " + character(s.low)
	}
	return c + " >= " + character(s.low) + " && " + c + " <= " + character(s.high)
}
