package randprog

import (
	"fmt"
	"strings"
)

// A jump is a break, continue or goto that is legal in the current scope.
type jump struct {
	verb string
	// label is nil for the innermost statement.
	label *label
}

type label struct {
	name string
	used bool
}

func (l *label) before(statement string) string {
	if !l.used {
		return statement
	}
	return l.name + ":\n" + statement
}

func (b *builder) jump() string {
	j := pick(b, b.jumps...)
	text := j.verb
	if j.label != nil {
		j.label.used = true
		text += " " + j.label.name
	}
	return b.fill("if $c ") + braces(text)
}

// breakable writes a statement that break, and any other verbs, may name.
func (b *builder) breakable(write func() string, verbs ...string) string {
	l := &label{name: b.unique("label")}
	return l.before(b.nested(func() string {
		for _, verb := range append(verbs, "break") {
			b.jumps = append(b.jumps, &jump{verb: verb}, &jump{verb, l})
		}
		return write()
	}))
}

func (b *builder) forwardGoto() string {
	l := &label{name: b.unique("ahead")}
	skipped := b.nested(func() string {
		b.jumps = append(b.jumps, &jump{"goto", l}, &jump{"goto", l})
		return braces(b.clause(), b.jump(), b.update())
	})
	return lines(skipped, l.before(b.yieldStatement(b.digest())))
}

func (b *builder) backwardGoto() string {
	passes, again := b.unique("passes"), b.unique("again")
	return b.nested(func() string {
		b.repeat(2)
		b.declare(variable{name: passes, kind: intKind, fixed: true})
		return braces(passes+" := 0", again+":", b.clause(), fmt.Sprintf("if %s++; %[1]s < 2 { goto %s }", passes, again))
	})
}

func (b *builder) repeat(passes int) {
	b.weight *= passes
	b.inLoop = true
}

func (b *builder) loop() string {
	table := b.mutable(mapKind)
	return b.oneOf(
		option{4, true, func() string { return b.breakable(b.countedLoop, "continue") }},
		option{2, true, b.whileLoop},
		option{7, true, func() string { return b.breakable(b.rangeLoop, "continue") }},
		option{3, table != "", func() string { return b.mapRange(table) }},
	)
}

// loopBody often lets the variables of a pass outlive it.
func (b *builder) loopBody(first ...string) string {
	return b.nested(func() string {
		list := lines(lines(first...), b.clause())
		if len(b.slots()) > 0 && b.chance(50) {
			list = lines(list, b.reassignClosure())
		}
		return braces(list)
	})
}

func (b *builder) countedLoop() string {
	counter := variable{name: b.freshName(), kind: intKind, fixed: true}
	start := b.fill(pick(b, "0", "$e & 1"))
	b.declare(counter)
	b.repeat(3)
	head := b.fill(counter.in("for @ := ")) + start + b.fill(counter.in(
		pick(b, "; @ < 3", "; @ < 2+$e&1", "; @ < 3 && ($c || $c)")+pick(b, "; @++ ", "; @++ ", "; @ += 1 + $e&1 ")))
	if b.chance(20) {
		return head + b.loopBody(b.fill(counter.in("@ += $e & 1")))
	}
	return head + b.loopBody()
}

func (b *builder) whileLoop() string {
	counter := variable{name: b.unique("passes"), kind: intKind, fixed: true}
	b.declare(counter)
	return lines(counter.in("@ := 0"), b.breakable(func() string {
		b.repeat(3)
		switch b.rand.IntN(3) {
		case 0:
			return "for " + b.loopBody(counter.in("if @++; @ > 2 { break }"))
		case 1:
			return b.fill(counter.in("for @ < 3 && ($c || $c) ")) + b.loopBody(counter.in("@++"))
		}
		post := counter.in("_ = @")
		if !b.silent {
			post = b.yieldCall(b.expr(1))
		}
		return counter.in("for ; @ < 2; ") + post + " " + b.loopBody(counter.in("@++"))
	}, "continue"))
}

// A rangeForm is something to range over.
type rangeForm struct {
	allowed bool
	pattern string
	passes  int
	// values are the kinds of the iteration variables.
	values []*kind
}

var runeKind = width("int32")

func (b *builder) rangeLoop() string {
	one, two := []*kind{intKind}, []*kind{intKind, intKind}
	array, slice := b.mutable(arrayKind), b.mutable(sliceKind)
	choices := []rangeForm{
		{true, "2", 2, one},
		{true, "$e&1 + 2", 3, one},
		{true, "([2]int{$e, $e})", 2, two},
		{b.has(Widths), "uint8($i)", 3, widthKinds[1:2]},
		{array != "", array, 5, two},
		{array != "" && b.has(Pointers), "&" + array, 5, two},
		{slice != "", slice, 4, two},
		{slice != "", slice + "[$i:]", 4, two},
		{b.has(Strings), "word§($e)", 3, []*kind{intKind, runeKind}},
		{b.has(RangeFuncs), "countdown§($i)", 3, one},
		{b.has(RangeFuncs), "tree§(2, $e)", 3, one},
		{b.has(RangeFuncs | Defers | Traces), "guarded§($e)", 2, two},
		{b.has(RangeFuncs | Generics), "each§($e, $e)", 2, two},
	}
	form := pick(b, choices...)
	for !form.allowed {
		form = pick(b, choices...)
	}
	over := "range " + b.fill(form.pattern) + " "
	b.repeat(form.passes)
	if outer := b.mutable(intKind); outer != "" && form.values[0] == intKind && b.chance(15) {
		return "for " + outer + " = " + over + b.loopBody()
	}
	var names, uses []string
	for _, k := range form.values[:pick(b, 0, 1, len(form.values), len(form.values))] {
		v := variable{name: b.freshName(), kind: k, fixed: b.chance(40)}
		names, uses = append(names, v.name), append(uses, b.declare(v))
	}
	if len(names) > 0 {
		over = strings.Join(names, ", ") + " := " + over
	}
	return "for " + over + b.loopBody(uses...)
}

// mapRange keeps its sum from all other code until every key is in it.
func (b *builder) mapRange(table string) string {
	sum := b.unique("total")
	pass := sum + " += (key + 1) * value"
	if !b.silent {
		b.steps += 3 * b.weight
		pass = lines(b.yieldCall("seed"), pass)
	}
	return lines(sum+" := 0", "for key, value := range "+table+" "+braces(pass), b.keep(sum))
}
