// Package randlex makes seeded rule sets and inputs, and compares the lexers that
// are compiled from them with a reference built on regexp.
package randlex

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// A RuleSet describes a lexer. Mode 0 is the initial one.
type RuleSet struct {
	Seed     uint64
	Rules    []Rule
	MaxToken int
}

// A Rule with no pattern is for the end of the input.
type Rule struct {
	Pattern string
	Modes   []int
	// Begin is the mode that follows, or stay.
	Begin   int
	Skipped bool
}

const stay = -1

// runs has a class for each way of testing a word, and for each reason not to.
var runs = []string{
	`[ \t\n]`, `x`, `(?s:.)`, `[^"\\\x00-\x1f]`, `[^"\n\x{80}-\x{10FFFF}]`, `[0-9]`, `[A-Za-z0-9_]`, `[^a-f]`,
	`[acegikmoq]`, `[α-ω]`, `\pL`, `[\x00-\x7f]`, `[\x00-\x09\x20-\x29]`, `[^\x00\x7f]`, `[\x00-/]`, `[p-\x7f]`,
	`[^\x00-\x1f?]`, `[^\x00-\x1f!#\x{80}-\x{10FFFF}]`, `[^\x00-\x1f@]`,
}

var (
	letters = []string{"a", "a", "a", "b", "b", "c", "k", "s", "0", " ", "\n", `"`, `\`, "$", "%", "`", "\x00", "é", "σ", "世", "😀", "\ufffd"}
	classes = []string{`.`, `[ab]`, `[^a]`, `\d`, `\w`, `\s`, `\S`, `\p{Greek}`, `\PL`, `\p{Lu}`, `[[:punct:]]`, `[é-世]`, `[^\x{FFFD}]`}
)

type dice struct{ *rand.Rand }

func (d dice) pick(list ...string) string { return list[d.IntN(len(list))] }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) word() string {
	var word string
	for range 1 + d.IntN(4) {
		word += d.pick(letters...)
	}
	return regexp.QuoteMeta(word)
}

func (d dice) class() string {
	if d.oneIn(2) {
		return d.pick(d.pick(classes...), d.pick(runs...))
	}
	class := d.pick("[", "[", "[^")
	for range 1 + d.IntN(4) {
		low := d.IntN(128)
		class += fmt.Sprintf(`\x%02x-\x%02x`, low, min(low+d.IntN(2)*d.IntN(30), 127))
	}
	return d.pick("", "", "(?i)") + class + "]"
}

func (d dice) pattern(depth int) string {
	if depth == 0 {
		return d.pick(d.word(), d.pick("a", "b", "ab"), "(?i:"+d.word()+")", "(?:"+d.class()+")")
	}
	switch d.IntN(5) {
	case 0:
		return "(?:" + d.pattern(depth-1) + "|" + d.pattern(depth-1) + ")"
	case 1:
		return "(?:" + d.pattern(depth-1) + ")" + d.pick("*", "+", "?", "{2}", "{1,3}", "{4}")
	case 2:
		return "(?:" + d.class() + d.pick("*", "+") + ")" + d.pattern(0)
	}
	return d.pattern(depth-1) + d.pattern(d.IntN(depth))
}

// keywords returns, now and then, rules for many words and one for names.
func (d dice) keywords() (patterns []string) {
	if !d.oneIn(3) {
		return nil
	}
	for range 1 + d.IntN(4) {
		var words []string
		for range 3 + d.IntN(8) {
			word := string(rune('d' + d.IntN(20)))
			for range d.IntN(3) + d.IntN(2)*d.IntN(9) {
				word += d.pick("d", "e", "k", "f")
			}
			words = append(words, word)
		}
		patterns = append(patterns, d.pick("", "", "", "", "(?i)")+strings.Join(words, "|"))
	}
	return append(patterns, d.pick(`d"[^"]*"`, `e+!`, `fe\.`), d.pick(`[d-z]+`, `[A-Za-z_]\w*`, `\pL[\pL\d]*`, `[^\x00-@]+`))
}

// Generate returns the rule set of a seed. It leaves out each rule with which the
// set would not be valid.
func Generate(seed uint64, valid func(RuleSet) bool) RuleSet {
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	set, modes := RuleSet{Seed: seed}, 1
	if d.oneIn(4) {
		set.MaxToken = 1 + d.IntN(40)
	}
	add := func(pattern string, in ...int) {
		rule := Rule{Pattern: pattern, Modes: in, Begin: stay, Skipped: pattern != "" && d.oneIn(5)}
		if !rule.Skipped && modes > 1 && d.oneIn(3) {
			rule.Begin = d.IntN(modes)
		}
		if set.Rules = append(set.Rules, rule); !valid(set) {
			set.Rules = set.Rules[:len(set.Rules)-1]
		}
	}
	stem, run := d.word(), runs[seed%uint64(len(runs))]
	add(stem, 0)
	add(d.pick("", "#")+run+"+", 0)
	modes += d.IntN(3)
	for mode := 1; mode < modes; mode++ {
		set.Rules[(mode-1)%len(set.Rules)].Skipped, set.Rules[(mode-1)%len(set.Rules)].Begin = false, mode
		add(d.word(), mode)
	}
	for _, pattern := range d.keywords() {
		add(pattern, d.Perm(modes)[:1+d.IntN(modes)]...)
	}
	for range 2 + d.IntN(5) {
		pattern := d.pick(d.pattern(1), d.pattern(2), d.pattern(3), stem+d.pattern(1), "(?:"+stem+")+"+d.word(), `[a-z]+`)
		if mode := d.IntN(modes); mode > 0 && d.oneIn(2) {
			add(pattern, 0, mode)
		} else {
			add(pattern, mode)
		}
	}
	for mode := range modes {
		if !d.oneIn(4) {
			add(`(?s).`, mode)
		}
		if d.oneIn(3) {
			add("", mode)
		}
	}
	return set
}

// Name is that of the lexer.
func (set RuleSet) Name() string { return fmt.Sprint("L", set.Seed) }

func modeName(mode int) string { return [...]string{"initial", "second", "third"}[mode] }

// YAML returns the set as an item of lexers. Its package declares Token.
func (set RuleSet) YAML() string {
	var out strings.Builder
	fmt.Fprintf(&out, "  - name: %s\n    yields: Token\n    maxToken: %d\n    rules:\n", set.Name(), cmp.Or(set.MaxToken, 1<<20))
	for i, rule := range set.Rules {
		var modes []string
		for _, mode := range rule.Modes {
			modes = append(modes, modeName(mode))
		}
		fmt.Fprintf(&out, "      - in: [%s]\n", strings.Join(modes, ", "))
		if rule.Pattern == "" {
			out.WriteString("        end: true\n")
		} else {
			fmt.Fprintf(&out, "        match: %+q\n", rule.Pattern)
		}
		if !rule.Skipped {
			fmt.Fprintf(&out, "        body: |\n          yield(Token{Rule: %d, Text: text, Offset: offset})\n", i)
		}
		if rule.Begin != stay {
			fmt.Fprintf(&out, "          begin(%s)\n", modeName(rule.Begin))
		}
	}
	return out.String()
}
