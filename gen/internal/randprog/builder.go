package randprog

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// A builder writes one program. Its methods return Go text.
type builder struct {
	scope
	rand     *rand.Rand
	features Features

	statementsLeft, names int
	// steps estimates how long the function being written may run.
	steps int
	// globals counts the first variables, which a fragment sees too.
	globals            int
	helpers, delegates []function
	// limits are the maxDepth and preempt of every generator, so that delegates share one machine.
	limits string
}

// A scope is what holds at one place in the program.
type scope struct {
	variables []variable
	// blockStart is the index of the innermost block's first variable.
	blockStart int
	callables  []callable
	jumps      []*jump
	// returns writes a return statement of the enclosing function.
	returns func() string

	// weight is how often this place may run in one call of its function, and
	// budget is the number of steps past which that function stops nesting.
	weight, budget, depth int

	inLoop, inDelegate bool
	// silent code does not yield.
	silent bool
	// effectful expressions make calls, and so read only fixed variables.
	effectful bool
}

type variable struct {
	name string
	kind *kind
	// fixed variables are never assigned by random code.
	fixed bool
}

// nested runs write in a block of its own.
func (b *builder) nested(write func() string) string {
	outer := b.scope
	defer func() { b.scope = outer }()
	b.blockStart = len(b.variables)
	return write()
}

func (b *builder) has(f Features) bool { return b.features&f == f }

func (b *builder) chance(percent int) bool { return b.rand.IntN(100) < percent }

func pick[T any](b *builder, from ...T) T { return from[b.rand.IntN(len(from))] }

// An option is one way to write a construct.
type option struct {
	odds    int
	allowed bool
	write   func() string
}

func (b *builder) oneOf(options ...option) string {
	var urn []func() string
	for _, o := range options {
		if o.allowed {
			urn = append(urn, slices.Repeat([]func() string{o.write}, o.odds)...)
		}
	}
	return pick(b, urn...)()
}

// fill replaces each $ and a letter in a pattern with random code, in order.
func (b *builder) fill(pattern string) string { return b.fillAt(2, pattern) }

func (b *builder) fillAt(depth int, pattern string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(pattern, "$")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		switch after[0] {
		case 'e':
			out.WriteString(b.expr(depth))
		case 'c':
			out.WriteString(b.condition(depth))
		case 'k':
			out.WriteString(b.constant())
		case 'i':
			out.WriteString(b.expr(depth-1) + "&3")
		case 't':
			out.WriteString(b.target())
		case 'b':
			out.WriteString(b.block())
		default:
			panic("randprog has a bad pattern: " + pattern)
		}
		pattern = after[1:]
	}
}

// anyOf returns a writer that fills one of the patterns.
func (b *builder) anyOf(depth int, patterns ...string) func() string {
	return func() string { return b.fillAt(depth, pick(b, patterns...)) }
}

func (b *builder) unique(prefix string) string {
	b.names++
	return prefix + strconv.Itoa(b.names)
}

// No pattern uses these names, so a local may take them.
var (
	plainNames   = []string{"a", "b", "i", "j", "n", "x", "y", "z"}
	awkwardNames = []string{
		"g", "pc", "err", "ok", "v", "f", "dst", "state", "frame", "item", "runtimelib", "iter", "Next", "t1", "x_1", "x1",
		"len", "cap", "new", "nil", "true", "false", "min", "error", "fuel", "pause", "static", "größe",
	}
)

// freshName is new to the block, but often shadows.
func (b *builder) freshName() string {
	name := pick(b, plainNames...)
	if b.has(AwkwardNames) && b.chance(50) {
		name = pick(b, awkwardNames...)
	}
	if slices.ContainsFunc(b.variables[b.blockStart:], func(v variable) bool { return v.name == name }) {
		return b.unique("local")
	}
	return name
}

// declare returns a statement that keeps Go from calling v unused.
func (b *builder) declare(v variable) string {
	b.variables = append(b.variables, v)
	return "_ = " + v.name
}

// visible returns the variables that keep accepts and that are not shadowed.
func (b *builder) visible(keep func(variable) bool) []variable {
	var found []variable
	for i, v := range b.variables {
		if keep(v) && !slices.ContainsFunc(b.variables[i+1:], func(later variable) bool { return later.name == v.name }) {
			found = append(found, v)
		}
	}
	return found
}

// mutable returns the name of a variable of kind k that may be assigned, or "".
func (b *builder) mutable(k *kind) string {
	found := b.visible(func(v variable) bool { return v.kind == k && !v.fixed })
	if len(found) == 0 {
		return ""
	}
	return pick(b, found...).name
}

func (b *builder) affords(steps int) bool { return b.steps+b.weight*steps <= b.budget }

func lines(list ...string) string {
	return strings.Join(slices.DeleteFunc(list, func(s string) bool { return s == "" }), "\n")
}

func braces(list ...string) string { return "{\n" + lines(list...) + "\n}" }
