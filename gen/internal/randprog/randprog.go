// Package randprog writes seeded random programs for package difftest.
//
// A program depends on nothing that the Go spec leaves open:
//
//   - An expression either reads variables that may change or calls functions
//     that may change them, never both.
//   - What may panic stands alone in its statement. Other indexes are masked.
//   - A range over a map only sums, and yields the same item on each pass.
//   - Every slice has four elements, and no capacity that append chose.
//
// Loops and recursion have small bounds. The builder adds up the steps that the
// program may take, and stops nesting when they pass a budget. Programs yield
// digests of their variables, so that a wrong value shows.
package randprog

import (
	"fmt"
	"go/format"
	"math/rand/v2"
	"strconv"
	"strings"
)

// A Program is a Go file of package cases, or a spec. It holds one case, named
// Case and the seed, which takes one int. Its other top-level names end in the
// seed too, so that programs can share a package.
type Program struct {
	// Name is a file name.
	Name, Text string
}

// seedMark stands for the seed in top-level names until the program is whole.
const seedMark = "§"

// Generate returns the same program for the same arguments. The features must
// hold a form.
func Generate(seed uint64, features Features) Program {
	b := &builder{rand: rand.New(rand.NewPCG(seed, 0)), statementsLeft: 40}
	b.chooseFeatures(features)
	if b.has(MaxDepth) {
		if b.limits = "  maxDepth: " + pick(b, "2", "8", "8") + "\n"; b.has(Fuel) {
			b.limits += "  preempt: " + b.preempt() + "\n"
		}
	}
	b.scope = scope{weight: 1, budget: 300}
	b.declare(variable{name: "seed", kind: intKind, fixed: true})
	number := strconv.FormatUint(seed, 10)
	if b.has(Bodies) {
		return Program{"seed" + number + ".yaml", strings.ReplaceAll(b.spec(), seedMark, number)}
	}
	return Program{"seed" + number + ".go", gofmt(strings.ReplaceAll(b.goFile(), seedMark, number))}
}

// chooseFeatures keeps one form, and drops features at random: the rest then
// meet more often, and the compiler's paths for simple code are taken too.
func (b *builder) chooseFeatures(allowed Features) {
	var allowedForms []Features
	dropped := pick(b, 0, 20, 50, 75)
	for f := Features(1); f < endOfFeatures; f <<= 1 {
		if allowed&f&forms != 0 {
			allowedForms = append(allowedForms, f)
		} else if f == Fuel || f == MaxDepth || !b.chance(dropped) {
			b.features |= allowed & f
		}
	}
	b.features |= pick(b, allowedForms...)
	if !b.has(Bodies) {
		b.features &^= State | Receives | TryYields | Delegation
	}
	if b.has(PlainFunctions) {
		b.features |= Traces
	}
}

// mainBody returns the statements of the case.
func (b *builder) mainBody() string {
	var list []string
	for range 2 + b.rand.IntN(3) {
		list = append(list, b.declaration())
	}
	if b.has(Panics|Defers|Closures) && b.chance(60) {
		list = append(list, b.deferRecover())
	}
	return lines(lines(list...), b.statements(5+b.rand.IntN(6)), b.yieldStatement(b.digest()), b.returns())
}

func (b *builder) goFile() string {
	header, main := "package cases\n", ""
	if b.has(Iterators) {
		b.returns = func() string { return "return" }
		header += `import "iter"`
		main = "iter.Seq[int] {\nreturn func(yield func(int) bool) " + braces(b.mainBody()) + "\n}"
	} else {
		main = b.intResult() + " " + braces(b.mainBody())
	}
	main = fmt.Sprintf("// difftest:args %d\nfunc Case§(seed int) %s", b.rand.IntN(100), main)
	if b.has(Fuel) {
		main = "// difftest:preempt " + b.preempt() + "\n" + main
	}
	for _, f := range b.helpers {
		main += fmt.Sprintf("\n\nfunc %s(%s) %s %s", f.name, f.params, f.results, braces(f.body))
	}
	return header + "\n\n" + main + "\n\n" + libraryFor(main)
}

func (b *builder) spec() string {
	var state []string
	for b.has(State) && len(state) < 3 && b.chance(70) {
		v := variable{name: b.unique(pick(b, "Field", "field")), kind: pick(b, intKind, intKind, arrayKind, recordKind)}
		state = append(state, v.name+" "+v.kind.goType)
		if v.kind == intKind && b.chance(50) {
			state[len(state)-1] += " = " + b.constant()
		}
		b.declare(v)
	}
	b.globals = len(b.variables)
	main := function{name: "Case§", params: "seed int"}
	switch b.rand.IntN(3) {
	case 0:
		b.returns = func() string { return "return" }
	case 1:
		main.results = b.intResult()
	default:
		main.results = "(int, error)"
		b.returns = func() string { return "return " + b.expr(1) + ", failure§(" + b.expr(1) + ")" }
	}
	main.body = b.mainBody()

	text := fmt.Sprintf("generators:\n  # difftest:args %d\n", b.rand.IntN(100))
	if b.has(Receives) {
		text += fmt.Sprintf("  # difftest:replies %s, %s, %s\n", b.constant(), b.constant(), b.constant())
	}
	text += b.generatorEntry(main)
	if len(state) > 0 {
		text += indent(blockScalar("state", lines(state...)), 4)
	}
	if len(b.helpers) > 0 {
		text += "    fragments:\n"
	}
	for _, f := range b.helpers {
		text += indent(f.entry(), 6)
	}
	for _, f := range b.delegates {
		text += b.generatorEntry(f)
	}
	if library := libraryFor(text); library != "" {
		text += blockScalar("declarations", library)
	}
	if strings.Contains(text, "errors.") {
		text = "imports: [errors]\n" + text
	}
	return text
}

func (b *builder) generatorEntry(f function) string {
	entry := f.entry() + "  yields: int\n"
	if b.has(Receives) {
		entry += "  receives: int\n"
	}
	if b.has(MaxDepth) {
		entry += b.limits
	} else if b.has(Fuel) {
		entry += "  preempt: " + b.preempt() + "\n"
	}
	return indent(entry, 2)
}

func (b *builder) preempt() string { return pick(b, "loops", "calls") }

// entry writes f as an item of a YAML list.
func (f function) entry() string {
	entry := fmt.Sprintf("- name: %s\n  params: (%s)\n", f.name, f.params)
	if f.results != "" {
		entry += "  returns: " + f.results + "\n"
	}
	// The mark is no letter to gofmt.
	const letter = "ǂ"
	body := strings.ReplaceAll(gofmt(strings.ReplaceAll(f.body, seedMark, letter)), letter, seedMark)
	return entry + indent(blockScalar("body", body), 2)
}

func blockScalar(key, text string) string {
	return key + ": |\n" + indent(strings.ReplaceAll(strings.TrimSpace(text), "\t", "    ")+"\n", 2)
}

func indent(text string, spaces int) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.Repeat(" ", spaces) + line)
	}
	return out.String()
}

// gofmt formats a file or a list of statements.
func gofmt(text string) string {
	formatted, err := format.Source([]byte(text))
	if err != nil {
		panic(fmt.Sprintf("randprog wrote bad syntax: %v\n%s", err, text))
	}
	return string(formatted)
}
