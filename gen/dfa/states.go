package dfa

import (
	"fmt"
	"slices"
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
		r[c] = w.coded[state][w.alphabet.classOf(c)]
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
	if len(w.keywords[state]) > 0 {
		return w.jump(fmt.Sprint("name", state))
	}
	return w.toRule(w.accepts[state])
}

func (w *writer) state(state int) {
	w.line("$state%d:", state)
	if text, end := w.spelling(state); len(text) > 1 {
		w.line("if $pos+%d > len($in) || string(runtimelib.Text($in, $pos, $pos+%[1]d)) != %q {\n%s\n}", len(text), text, w.jump("slow"))
		w.line("$pos += %d\n%s", len(text), w.enter(end))
		return
	}
	w.skipRepeat(state)
	actions := w.skipRun(state, w.actions(state))
	w.line("if uint($pos) >= uint(len($in)) {\n%s\n}", w.cutShort(state))
	w.branch("$in[$pos]", actions)
	if words := w.keywords[state]; len(words) > 0 {
		w.line("$name%d:", state)
		w.lookUp(words)
		w.line("%s", w.toRule(w.accepts[state]))
	}
}

// cutShort returns the jump for the end of the input at hand. Only a deep state is
// worth coming back to, rather than starting the token again.
func (w *writer) cutShort(state int) string {
	if !w.deep[state] {
		return w.jump("short")
	}
	w.resumable = append(w.resumable, state)
	return fmt.Sprintf("%sstopped = %d\n%s", prefix, state, w.jump("tabled"))
}

// deepStates marks those on or after a cycle, which a token may take any length to reach.
func (a *Automaton) deepStates() []bool {
	deep, ways := make([]bool, len(a.next)), make([]int, len(a.next))
	for state, row := range a.next {
		deep[state] = true
		for _, to := range row {
			ways[to]++
		}
	}
	var peel func(state int)
	peel = func(state int) {
		if ways[state] > 0 || !deep[state] {
			return
		}
		deep[state] = false
		for _, to := range a.next[state] {
			ways[to]--
			peel(to)
		}
	}
	for _, mode := range a.Modes {
		peel(mode.entry)
	}
	return deep
}

// actions returns the code for each byte that can follow in state.
func (w *writer) actions(state int) (actions choice) {
	r := w.row(state)
	base, hasBase := w.resembled(state, r)
	known := map[int]string{}
	for c, to := range r {
		if hasBase && base.row[c] == to {
			actions[c] = w.enter(base.state)
			continue
		}
		if known[to] == "" {
			known[to] = w.action(state, to)
		}
		actions[c] = known[to]
	}
	return actions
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
		return takeByte + w.enter(to)
	}
	targets := w.wideTargets(state)
	if !slices.Contains(targets, state) && !slices.ContainsFunc(w.Modes, func(m *Mode) bool { return m.entry == state }) {
		return w.jump("slow")
	}
	return w.capture(func() {
		w.line(takeRune+"$size := $wide(%d, runtimelib.Text($in, $pos, len($in))); $next {", state)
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
		if w.sameOnWide(state, other) && differences <= fewBytes && slices.Contains(theirs[:], other) && !slices.Contains(r[:], state) {
			return base{other, theirs}, true
		}
	}
	return base{}, false
}

// sameOnWide reports whether each rune past ASCII leads from both states to the same.
func (a *Automaton) sameOnWide(state, other int) bool {
	return !slices.ContainsFunc(a.alphabet.classes[a.alphabet.interval(utf8.RuneSelf):], func(class int) bool {
		return a.next[state][class] != a.next[other][class]
	})
}
