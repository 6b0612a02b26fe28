package dfa

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Keywords beside a rule for names make a trie of states, each of which is a
// branch to mispredict in every name that starts like a keyword. So the code
// reads any name in the one state that loops, and then looks its text up:
//
//	if lengths[hash(first, last)]>>(pos-start)&1 != 0 {
//		switch string(in[start:pos]) { case "for", "if": goto rule2 }
//	}
//	goto rule3

const (
	// With fewer first letters than this, the trie is the faster.
	minKeywordStarts = 5
	// Case folding spells a keyword in so many ways that it keeps its trie.
	maxKeywords = 512
	// The weights of a word's ends in its hash spread pairs of letters over a byte.
	firstWeight, lastWeight = 9, 2
)

// keywords are the words that the looping state of names looks up, and their rules.
type keywords map[string]int

// foldKeywords returns the transitions of the code, which lead past the tries, and
// the keywords of each state that has any.
func (a *Automaton) foldKeywords() (next [][]int, found map[int]keywords) {
	next, found = slices.Clone(a.next), map[int]keywords{}
	// An entry that a token can come back to is not always at the start of the text.
	var entries []int
	for _, mode := range a.Modes {
		if !slices.ContainsFunc(a.next, func(row []int) bool { return slices.Contains(row, mode.entry) }) {
			entries, next[mode.entry] = append(entries, mode.entry), slices.Clone(a.next[mode.entry])
		}
	}
	for name, row := range a.next {
		if a.accepts[name] == noRule || !slices.Contains(row, name) || slices.ContainsFunc(row, func(to int) bool { return to != name && to != dead }) {
			continue
		}
		t := trie{Automaton: a, name: name, holds: map[int]bool{name: true}, words: keywords{}}
		var starts []*int
		for _, entry := range entries {
			for c := range rune(utf8.RuneSelf) {
				if to := &next[entry][a.alphabet.classOf(c)]; *to != name && t.has(*to) {
					starts = append(starts, to)
					t.collect(*to, string(c))
				}
			}
		}
		if len(starts) >= minKeywordStarts && !t.tooLarge() && t.agreesInEveryMode() {
			for _, to := range starts {
				*to = name
			}
			found[name] = t.words
		}
	}
	return next, found
}

// A trie is the states that read just what the state name does, and soon join it.
type trie struct {
	*Automaton
	name   int
	holds  map[int]bool
	words  keywords
	visits int
}

func (t *trie) has(state int) bool {
	if holds, known := t.holds[state]; known || t.accepts[state] == noRule {
		return holds
	}
	t.holds[state] = false // for a cycle
	for class, to := range t.next[state] {
		if t.next[t.name][class] == dead && to != dead || t.next[t.name][class] != dead && !t.has(to) {
			return false
		}
	}
	t.holds[state] = t.sameOnWide(state, t.name)
	return t.holds[state]
}

func (t *trie) tooLarge() bool {
	const lettersPerWord = 16
	return len(t.words) > maxKeywords || t.visits > lettersPerWord*maxKeywords
}

// collect notes the keywords that start with text, which leads to state.
func (t *trie) collect(state int, text string) {
	if state == dead || state == t.name || t.tooLarge() {
		return
	}
	if t.visits++; t.accepts[state] != t.accepts[t.name] {
		t.words[text] = t.accepts[state]
	}
	for c := range rune(utf8.RuneSelf) {
		t.collect(t.next[state][t.alphabet.classOf(c)], text+string(c))
	}
}

// agreesInEveryMode reports whether no mode has a keyword as a name, or as another keyword.
func (t *trie) agreesInEveryMode() bool {
	for word, rule := range t.words {
		for _, mode := range t.Modes {
			state := mode.entry
			for _, c := range word {
				state = t.next[state][t.alphabet.classOf(c)]
			}
			if (t.has(state) || t.accepts[state] == t.accepts[t.name]) && t.accepts[state] != rule {
				return false
			}
		}
	}
	return true
}

// filter returns a table with a bit for each keyword, by its first and last bytes
// and its length. Most names miss it, and are spared the search.
func (k keywords) filter() []byte {
	table := make([]byte, 256)
	for word := range k {
		table[word[0]*firstWeight+word[len(word)-1]*lastWeight] |= 1 << (len(word) & 7)
	}
	return table
}

// lookUp writes the jumps for a name that is a keyword.
func (w *writer) lookUp(k keywords) {
	byJump, jumps := map[string][]string{}, []string{}
	for _, word := range slices.Sorted(maps.Keys(k)) {
		jump := w.toRule(k[word])
		if byJump[jump] = append(byJump[jump], strconv.Quote(word)); len(byJump[jump]) == 1 {
			jumps = append(jumps, jump)
		}
	}
	w.line("if %+q[runtimelib.Byte($in, $start)*%d+runtimelib.Byte($in, $pos-1)*%d]>>(($pos-$start)&7)&1 != 0 {\nswitch string(runtimelib.Text($in, $start, $pos)) {",
		k.filter(), firstWeight, lastWeight)
	for _, jump := range jumps {
		w.line("case %s:\n%s", strings.Join(byJump[jump], ", "), jump)
	}
	w.line("}\n}")
}
