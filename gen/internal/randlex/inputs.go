package randlex

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// invalid has a stray byte, runes cut short, an overlong form and a surrogate.
var invalid = []string{"\xff", "\x80", "\xc3", "\xe4\xb8", "\xf0\x9f\x98", "\xc0\x80", "\xed\xa0\x80"}

// input returns matches of the rules, whole, cut short and damaged.
func (d dice) input(set RuleSet) (text []byte) {
	const longest = 150
	for range d.IntN(9) {
		match := d.match(nil, set.Rules[d.IntN(len(set.Rules))].parsed())
		switch at := d.IntN(len(match) + 1); d.IntN(10) {
		case 0, 1:
			match = match[:at]
		case 2:
			match = slices.Insert(match, at, []byte(d.pick(invalid...))...)
		case 3:
			match = slices.Insert(match, at, byte(d.IntN(256)))
		}
		text = append(text, match...)
	}
	return text[:min(len(text), longest)]
}

func (r Rule) parsed() *syntax.Regexp {
	re, err := syntax.Parse(r.Pattern, syntax.Perl)
	if err != nil {
		panic(err)
	}
	return re
}

// brokenRuns returns long matches with each possible byte put into them, where it
// falls within a word.
func (d dice) brokenRuns(oracle reference) (inputs [][]byte) {
	const long, attempts = 20, 50
	// A token that reaches the end of the input is scanned again, from the tables.
	const stoppers = "\x00\"f\xff"
	for i, rule := range oracle.Rules {
		re := rule.parsed()
		for range attempts {
			match := d.match(nil, re)
			if len(match) < long || len(oracle.patterns[i].Find(match)) < len(match) {
				continue
			}
			for c := range 256 {
				inputs = append(inputs, append(slices.Insert(slices.Clone(match), 3+d.IntN(8), byte(c)), stoppers...))
			}
			break
		}
	}
	return inputs
}

// match appends text that re matches.
func (d dice) match(text []byte, re *syntax.Regexp) []byte {
	times := 1
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			for re.Flags&syntax.FoldCase != 0 && d.oneIn(2) {
				r = unicode.SimpleFold(r)
			}
			text = utf8.AppendRune(text, r)
		}
	case syntax.OpCharClass:
		return d.member(text, re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return append(text, d.pick(letters...)...)
	case syntax.OpAlternate:
		return d.match(text, re.Sub[d.IntN(len(re.Sub))])
	case syntax.OpStar, syntax.OpPlus:
		times = d.IntN(3) + d.IntN(2)*d.IntN(30)
	case syntax.OpQuest:
		times = d.IntN(2)
	case syntax.OpRepeat:
		times = re.Min + d.IntN(2)
	default:
	}
	for range times {
		for _, sub := range re.Sub {
			text = d.match(text, sub)
		}
	}
	return text
}

// member appends a rune of ranges, most often ASCII, or now and then one just outside.
func (d dice) member(text []byte, ranges []rune) []byte {
	if len(ranges) == 0 {
		return text
	}
	at := 2 * d.IntN(len(ranges)/2)
	for at > 0 && ranges[at] >= utf8.RuneSelf && !d.oneIn(10) {
		at = 2 * d.IntN(at/2)
	}
	low, high := ranges[at], ranges[at+1]
	switch d.IntN(40) {
	case 0:
		return utf8.AppendRune(text, low-1)
	case 1:
		return utf8.AppendRune(text, high+1)
	case 2, 3, 4:
		return utf8.AppendRune(text, high)
	}
	return utf8.AppendRune(text, low+d.Int32N(min(high-low+1, 40)))
}
