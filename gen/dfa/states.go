package dfa

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxCodedStates bounds the states that are written as code, and so the time
// that Go takes to compile it. The rest, the deepest, are left to the tables.
const maxCodedStates = 1000

// mixed stands for the bytes past ASCII where what follows depends on the rune.
const mixed = -1

// A row is where each byte leads from a state. A byte past ASCII leads to the
// state itself if every rune does: it then makes no difference where runes end.
type row [256]int

func (w *writer) row(state int) (r row) {
	for c := range rune(utf8.RuneSelf) {
		r[c] = w.next[state][w.alphabet.classOf(c)]
	}
	wide := w.wideTargets(state)
	if len(wide) > 1 || wide[0] != state && wide[0] != dead {
		wide[0] = mixed
	}
	for c := utf8.RuneSelf; c < len(r); c++ {
		r[c] = wide[0]
	}
	return r
}

func (w *writer) wideTargets(state int) (targets []int) {
	for _, class := range w.alphabet.classes[w.alphabet.interval(utf8.RuneSelf):] {
		if to := w.next[state][class]; !slices.Contains(targets, to) {
			targets = append(targets, to)
		}
	}
	return targets
}

// enter returns the jump to a state.
func (w *writer) enter(state int) string {
	switch {
	case w.isFinal(state):
		return w.leave(state)
	case state > maxCodedStates:
		return w.jump("slow")
	}
	label := fmt.Sprint("state", state)
	if !w.wanted[label] {
		w.queue = append(w.queue, state)
	}
	return w.jump(label)
}

// leave returns the jump that ends a token at a state.
func (w *writer) leave(state int) string {
	if w.accepts[state] == noRule {
		return w.jump("slow")
	}
	return w.toRule(w.accepts[state])
}

func (w *writer) state(state int) {
	r := w.row(state)
	w.line("$state%d:", state)
	if text, end := w.spelling(state); len(text) > 1 {
		w.line("if len($in)-$pos < %d || string($in[$pos:$pos+%[1]d]) != %q {\n%s\n}", len(text), text, w.jump("slow"))
		w.line("$pos += %d\n%s", len(text), w.enter(end))
		return
	}
	// Skipped text is too often one space, and quoted text one escape after
	// another, to wait for a word before looking at the next byte.
	byteFirst := w.accepts[state] != noRule && !w.lexer.Rules[w.accepts[state]].Body.IsSet() || r[' '] == state && r['a'] == state
	stops, tested := wordTest(r, state), fmt.Sprint("test", state)
	if stops != "" && !byteFirst {
		w.skipWords(stops, w.jump(tested))
	}
	w.line("if uint($pos) >= uint(len($in)) {\n%s\n}", w.jump("short"))
	if w.line("$c = $in[$pos]"); stops != "" {
		w.line("$%s:", tested)
	}

	base, hasBase := w.resembled(state, r)
	var actions [256]string
	known := map[int]string{}
	for c, to := range r {
		if known[to] == "" && (!hasBase || base.row[c] != to) {
			known[to] = w.action(state, to)
			if to == state && stops != "" && byteFirst {
				known[to] = w.capture(func() { w.line("$pos++"); w.skipWords(stops, w.jump(tested)); w.line("%s", w.enter(state)) })
			}
		}
		if actions[c] = known[to]; hasBase && base.row[c] == to {
			actions[c] = w.enter(base.state)
		}
	}
	w.branch(actions)
}

func (w *writer) capture(write func()) string {
	before := w.take()
	write()
	text := w.take()
	w.WriteString(before)
	return text
}

func (w *writer) action(state, to int) string {
	switch {
	case to == dead:
		return w.leave(state)
	case to != mixed:
		return prefix + "pos++\n" + w.enter(to)
	}
	targets := w.wideTargets(state)
	if !slices.Contains(targets, state) && !slices.ContainsFunc(w.Modes, func(m *Mode) bool { return m.entry == state }) {
		return w.jump("slow")
	}
	return w.capture(func() {
		w.line("switch $next, $size := $wide(%d, $in[$pos:]); $next {", state)
		for _, to := range targets {
			if to == dead {
				w.line("case %d:\n%s", to, w.leave(state))
			} else {
				w.line("case %d:\n$pos += $size\n%s", to, w.enter(to))
			}
		}
		w.line("}\n%s", w.jump("slow"))
	})
}

// spelling returns the only text that leads on from state, up to the first
// state that accepts or has a choice.
func (w *writer) spelling(state int) (text string, end int) {
	const longest = 16
	for ; len(text) < longest && w.accepts[state] == noRule; state = end {
		r := w.row(state)
		c := slices.IndexFunc(r[:], func(to int) bool { return to != dead })
		if c >= utf8.RuneSelf || slices.ContainsFunc(r[c+1:], func(to int) bool { return to != dead }) {
			break
		}
		text, end = text+string(rune(c)), r[c]
	}
	return text, state
}

type base struct {
	state int
	row   row
}

// resembled returns a state that loops on itself and differs from this one in a
// few bytes only, as a name does from the start of a keyword. This one can then
// test those bytes, and leave the rest to it.
func (w *writer) resembled(state int, r row) (base, bool) {
	const fewBytes = 8
	for _, other := range slices.Compact(slices.Sorted(slices.Values(r[:]))) {
		if other <= dead || other == state || w.accepts[other] != w.accepts[state] {
			continue
		}
		theirs, differences := w.row(other), 0
		for c := range r {
			if r[c] != theirs[c] {
				differences++
			}
		}
		alike := !slices.ContainsFunc(w.alphabet.classes[w.alphabet.interval(utf8.RuneSelf):], func(class int) bool {
			return w.next[state][class] != w.next[other][class]
		})
		if alike && differences <= fewBytes && slices.Contains(theirs[:], other) && !slices.Contains(r[:], state) {
			return base{other, theirs}, true
		}
	}
	return base{}, false
}

// branch writes the choice among actions by the next byte.
func (w *writer) branch(actions [256]string) {
	const fewTests = 5
	var distinct []string
	var table []byte
	counts := map[string]int{}
	for _, action := range actions {
		if counts[action]++; counts[action] == 1 {
			distinct = append(distinct, action)
		}
		table = append(table, byte(slices.Index(distinct, action)))
	}
	usual := slices.MaxFunc(distinct, func(a, b string) int { return counts[a] - counts[b] })
	tests, total := map[string][]string{}, 0
	for _, action := range distinct {
		for _, span := range spans(len(actions), func(c int) bool { return actions[c] == action && action != usual }) {
			tests[action], total = append(tests[action], span.test()), total+1
		}
	}
	// Several tests for one action would be branches to mispredict.
	byTable := total > fewTests || total > len(tests)
	slow := w.jump("slow")
	order := slices.Clone(distinct)
	if at := slices.Index(order, slow); at >= 0 {
		order = append(slices.Delete(order, at, at+1), slow)
	}
	if byTable {
		w.line("switch %+q[$c] {", table)
	} else if total > 0 {
		w.line("switch {")
	}
	for _, action := range order {
		if action != usual && byTable {
			w.line("case %d:\n%s", slices.Index(distinct, action), action)
		} else if action != usual {
			w.line("case %s:\n%s", strings.Join(tests[action], " || "), action)
		}
	}
	if total > 0 {
		w.line("}")
	}
	w.line("%s", usual)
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
