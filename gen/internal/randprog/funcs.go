package randprog

import (
	"fmt"
	"slices"
	"strings"
)

// A function is a literal, a fragment, a function of the package or a generator.
type function struct{ name, params, results, body string }

func (f function) literal() string {
	return "func(" + f.params + ") " + f.results + " " + braces(f.body)
}

// A callable takes an int and returns one, and may change any variable.
type callable struct {
	// before and after surround the argument.
	before, after string
	// value, unless empty, is the callable as a func(int) int.
	value                string
	steps                int
	yields, reassignable bool
}

func funcValue(value string, steps int, yields bool) callable {
	return callable{before: value + "(", after: ")", value: value, steps: steps, yields: yields}
}

func (b *builder) affordableCalls(keep func(callable) bool) []callable {
	return slices.DeleteFunc(slices.Clone(b.callables), func(c callable) bool {
		return !keep(c) || c.yields && b.silent || !b.affords(c.steps)
	})
}

func (b *builder) call(c callable, argument string) string {
	b.steps += b.weight * c.steps
	if c.value != "" && b.has(Generics) && b.chance(20) {
		return "apply§(" + c.value + ", " + argument + ")"
	}
	return c.before + argument + c.after
}

func (b *builder) callStatement(c callable) string {
	call := b.call(c, b.expr(2))
	if b.chance(20) {
		return "_ = " + call
	}
	return b.keep(call)
}

// intResult sets the scope up to return an int, and returns the result list.
func (b *builder) intResult() string {
	if b.chance(50) {
		b.returns = b.anyOf(1, "return $e")
		return "int"
	}
	result := b.unique("result")
	b.declare(variable{name: result, kind: intKind})
	b.returns = b.anyOf(1, "return $e", "return")
	return "(" + result + " int)"
}

// inFunction runs write in the scope of a new function, and returns the steps
// that a call of it may take.
func (b *builder) inFunction(budget int, write func()) (steps int) {
	outer, outerSteps := b.scope, b.steps
	b.blockStart, b.jumps, b.inLoop = len(b.variables), nil, false
	b.weight, b.budget, b.steps = 1, budget, 1
	write()
	steps = b.steps
	b.scope, b.steps = outer, outerSteps
	return steps
}

// A home is where a function is declared.
type home int

const (
	local home = iota
	helper
	delegate
)

// A signature is what the members of a group of functions have in common.
type signature struct {
	home home
	// params and arguments come before the function's own.
	params, arguments string
}

func (b *builder) signatureAt(h home) signature {
	switch {
	case h == local, h == helper && b.has(Bodies):
		return signature{home: h}
	case b.has(Iterators):
		return signature{h, "yield func(int) bool, seed int, ", "yield, seed, "}
	}
	return signature{h, "seed int, ", "seed, "}
}

// callOf passes depth, which is empty or ends in a comma, before the argument.
func (s signature) callOf(name, depth string) callable {
	if s.home == delegate {
		return callable{before: "yieldFrom(New" + name + "(" + s.arguments + depth, after: "))"}
	}
	return callable{before: name + "(" + s.arguments + depth, after: ")"}
}

// intFunction writes a function from int to int. Unless next is nil it takes a
// depth too, and calls next while that lasts, at most twice.
func (b *builder) intFunction(s signature, budget int, next *callable) (f function, steps int) {
	steps = b.inFunction(budget, func() {
		if s.home != local {
			seen := 1
			if b.inDelegate = s.home == delegate; !b.inDelegate {
				seen = max(seen, b.globals)
			}
			b.variables, b.blockStart, b.callables = slices.Clone(b.variables[:seen]), seen, nil
		}
		f.params = s.params
		if next != nil {
			f.params += "depth, "
			b.declare(variable{name: "depth", kind: intKind, fixed: true})
		}
		param := variable{name: b.freshName(), kind: intKind, fixed: b.chance(30)}
		if s.home == delegate {
			// The oracle writes a generator's params beside its own code.
			param.name = b.unique("param")
		}
		b.declare(param)
		f.params += param.name + " int"
		f.results = b.intResult()
		if b.has(Panics|Defers|Closures) && b.chance(30) {
			f.body = b.deferRecover()
		}
		if next == nil {
			f.body = lines(f.body, b.clause(), b.returns())
			return
		}
		f.body = lines(f.body, "if depth <= 0 "+braces(b.returns()), b.clause())
		if b.chance(60) {
			f.body = lines(f.body, b.callStatement(*next), b.yieldStatement(b.digest()))
		}
		f.body = lines(f.body, "return "+b.call(*next, b.expr(1))+pick(b, "", "", " + depth"))
	})
	return f, steps
}

// definition makes something callable, and calls it.
func (b *builder) definition() string {
	record := b.mutable(recordKind)
	known := len(b.callables)
	text := b.oneOf(
		option{1, true, b.declaration},
		option{4, b.has(Closures), func() string { return b.functions(local) }},
		option{5, b.has(Helpers) && !b.inDelegate, func() string { return b.functions(helper) }},
		option{2, b.has(Delegation) && !b.silent, func() string { return b.functions(delegate) }},
		option{1, b.has(Closures), b.immediateClosure},
		option{3, b.has(Closures | StoredClosures), b.storedClosure},
		option{3, b.has(MethodValues) && record != "", func() string { return b.bind(record+pick(b, ".sum", ".add"), 1, false) }},
		option{1, b.has(ReturnedClosures), func() string { return b.bind(b.fill("accumulator§($e)"), 1, false) }},
		option{1, b.has(Closures | ReturnedClosures), func() string {
			f, steps := b.intFunction(signature{}, 10, nil)
			return b.bind("twice§("+f.literal()+")", 2*steps, !b.silent)
		}},
	)
	if len(b.callables) == known {
		return text
	}
	return lines(text, b.update(), b.callStatement(b.callables[known]))
}

func (b *builder) bind(value string, steps int, yields bool) string {
	name := b.unique("fn")
	b.callables = append(b.callables, funcValue(name, steps, yields))
	return name + " := " + value
}

func (b *builder) immediateClosure() string {
	f, steps := b.intFunction(signature{}, 20, nil)
	return b.callStatement(funcValue(f.literal(), steps, !b.silent))
}

// functions declares one function, or a ring in which each calls the next.
func (b *builder) functions(h home) string {
	s := b.signatureAt(h)
	newName := func() string {
		if h == local {
			return b.unique("fn")
		}
		return b.unique(map[home]string{helper: "helper", delegate: "Delegate"}[h]) + "of§"
	}
	names := []string{newName()}
	recursive := b.has(Recursion) && b.affords(60) && b.chance(45)
	if recursive && b.chance(40) {
		names = append(names, newName())
	}
	entry, calls, budget := s.callOf(names[0], ""), 1, min(40, b.budget/b.weight)
	if recursive {
		depth := 2 + b.rand.IntN(2)
		entry, calls, budget = s.callOf(names[0], fmt.Sprint(depth, ", ")), 1<<depth, 10
	} else if h == local {
		entry.value = names[0]
	}
	entry.yields = !b.silent

	var forward, assigned []string
	for i, name := range names {
		var next *callable
		if recursive {
			next = new(s.callOf(names[(i+1)%len(names)], "depth-1, "))
		}
		f, steps := b.intFunction(s, budget, next)
		f.name, entry.steps = name, max(entry.steps, calls*steps)
		switch {
		case h == helper:
			b.helpers = append(b.helpers, f)
		case h == delegate:
			b.delegates = append(b.delegates, f)
		case recursive:
			forward, assigned = append(forward, "var "+name+" func(int, int) int"), append(assigned, name+" = "+f.literal())
		default:
			assigned = append(assigned, name+" := "+f.literal())
		}
	}
	b.callables = append(b.callables, entry)
	return lines(append(forward, assigned...)...)
}

// slotSteps is the budget of a closure that is stored where another may replace it.
const slotSteps = 8

// slotClosure calls nothing from outside, so no assignment can tie a loop.
func (b *builder) slotClosure() string {
	return b.nested(func() string {
		b.callables = nil
		f, _ := b.intFunction(signature{}, slotSteps, nil)
		return f.literal()
	})
}

func (b *builder) slots() []callable {
	return slices.DeleteFunc(slices.Clone(b.callables), func(c callable) bool { return !c.reassignable })
}

func (b *builder) storedClosure() string {
	name, value := b.unique("fn"), b.slotClosure()
	places := []string{name}
	switch b.rand.IntN(3) {
	case 0:
		value, places = "[]func(int) int{"+value+", "+b.slotClosure()+"}", []string{name + "[0]", name + "[1]"}
	case 1:
		value, places = "holder§{run: "+value+"}", []string{name + ".run"}
	}
	for _, place := range places {
		c := funcValue(place, slotSteps, !b.silent)
		c.reassignable = true
		b.callables = append(b.callables, c)
	}
	return name + " := " + value
}

// reassignClosure first calls the closure that it replaces, which in a loop
// holds the variables of the pass before.
func (b *builder) reassignClosure() string {
	slot := pick(b, b.slots()...)
	var call string
	if !slot.yields || !b.silent {
		call = b.callStatement(slot)
	}
	return lines(call, slot.value+" = "+b.slotClosure())
}

func (b *builder) deferStatement() string {
	silent := b.silent || b.has(Panics) && !b.has(YieldsWhilePanicking)
	calls := b.affordableCalls(func(c callable) bool {
		return (!silent || !c.yields) && !strings.HasPrefix(c.before, "yieldFrom")
	})
	return b.oneOf(
		option{1, true, b.anyOf(1, "defer mix§($e, $e, $k)")},
		option{2, b.has(Traces), b.anyOf(2, `defer trace("deferred", $e)`)},
		option{2, !silent, func() string { return "defer " + b.yieldCall(b.expr(2)) }},
		option{4, len(calls) > 0, func() string { return "defer " + b.call(pick(b, calls...), b.expr(2)) }},
		option{2, b.has(Closures | Panics), b.deferRecover},
		option{6, b.has(Closures), func() string {
			return b.deferLiteral(func() string {
				b.silent = silent
				return lines(b.clause(), b.yieldStatement(b.digest()))
			})
		}},
	)
}

func (b *builder) deferRecover() string {
	return b.deferLiteral(func() string {
		if b.has(Traces) {
			return b.fill("if report§(recover()) $b")
		}
		return b.fill("if caught§(recover()) $b")
	})
}

func (b *builder) deferLiteral(write func() string) string {
	var body string
	steps := b.inFunction(12, func() {
		b.returns = func() string { return "return" }
		body = write()
	})
	b.steps += b.weight * steps
	return "defer func() " + braces(body) + "()"
}
