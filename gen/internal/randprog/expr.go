package randprog

import "strconv"

func (b *builder) constant() string { return strconv.Itoa(1 + b.rand.IntN(pick(b, 5, 30, 1000))) }

// expr returns an int operand. It is never a constant, which might overflow a
// conversion or repeat a case.
func (b *builder) expr(depth int) string {
	if depth <= 0 {
		return b.read(depth)
	}
	depth--
	calls := b.affordableCalls(func(c callable) bool { return b.effectful && !c.reassignable })
	return b.oneOf(
		option{8, true, func() string { return b.read(depth + 1) }},
		option{6, true, b.anyOf(depth, "($e + $e)", "($e - $k)", "($e * $k)", "($e ^ $e)", "($e - $e)", "($e % $k)", "($e >> ($e & 3))", "(-$e)")},
		option{5, b.yieldHasValue(), func() string { return b.yieldExpr(b.expr(depth)) }},
		option{2, b.has(Traces), b.anyOf(depth, "see§($e)")},
		option{1, true, b.anyOf(depth, "bit§($c)", "mix§($e, $e, $e)", "max($e, $e)")},
		option{1, true, b.anyOf(depth, "([2]int{$e, $e})[$e&1]", "(record§{p: $e}).sum($e)")},
		option{1, b.has(Slices), b.anyOf(depth, "([]int{$e, $k, $e})[$e&1:][1]")},
		option{1, b.has(Widths), b.anyOf(depth, "int(int8($e))", "int(uint16($e) * uint16($e))")},
		option{1, b.has(Generics), b.anyOf(depth, "choose§($c, $e, $e)")},
		option{14, len(calls) > 0, func() string { return b.call(pick(b, calls...), b.expr(depth)) }},
	)
}

func (b *builder) read(depth int) string {
	readable := b.visible(func(v variable) bool {
		// An index is an expression too, so at the last level only plain ints will do.
		return (v.fixed || !b.effectful) && (depth >= 0 || v.kind == intKind)
	})
	v := pick(b, readable...)
	return b.fillAt(depth-1, v.in(pick(b, v.kind.reads...)))
}

func (b *builder) condition(depth int) string {
	flag := b.mutable(boolKind)
	return b.oneOf(
		option{5, true, b.anyOf(depth-1, "($e < $e)", "($e&1 == 0)", "($e%3 != 1)", "($e&3 >= $e&3)")},
		option{3, depth > 0, b.anyOf(depth-1, "($c && $c)", "($c || $c)", "($c && $c || $c)", "!$c")},
		option{1, flag != "" && !b.effectful, b.anyOf(0, flag)},
		option{2, b.has(Iterators) && !b.silent, func() string { return b.yieldCall(b.expr(depth - 1)) }},
		option{2, b.yieldHasValue(), func() string { return "(" + b.yieldExpr(b.expr(depth-1)) + "&1 == 1)" }},
	)
}

// withCalls writes a whole expression that may call what changes variables.
func (b *builder) withCalls(pattern string) string {
	return b.nested(func() string {
		b.effectful = true
		return b.fill(pattern)
	})
}

// digest mixes most of the variables in sight. Those left out may be dead.
func (b *builder) digest() string {
	digest := "seed"
	for _, v := range b.visible(func(v variable) bool { return v.name != "seed" && b.chance(75) }) {
		digest += " + " + b.constant() + "*" + v.in(v.kind.digest)
	}
	return digest
}

func (b *builder) yieldCall(item string) string {
	b.steps += b.weight
	if b.has(PlainFunctions) {
		return "see§(" + item + ")"
	}
	return "yield(" + item + ")"
}

// yieldHasValue says whether an int expression can suspend here.
func (b *builder) yieldHasValue() bool {
	return !b.silent && (!b.has(Bodies) || b.features&(Receives|TryYields|Closures) != 0)
}

func (b *builder) yieldExpr(item string) string {
	switch {
	case b.has(Iterators):
		return "bit§(" + b.yieldCall(item) + ")"
	case b.has(PlainFunctions), b.has(Receives):
		return b.yieldCall(item)
	case b.has(TryYields):
		b.steps += b.weight
		return "code§(tryYield(" + item + "))"
	}
	return "func(sent int) int { " + b.yieldCall("sent") + "; return sent + 1 }(" + item + ")"
}

// yieldStatement shows an item in whatever way is allowed here. An iterator
// sometimes goes on after false, which iter.Pull allows.
func (b *builder) yieldStatement(item string) string {
	switch {
	case b.silent && b.has(Traces):
		return "trace(" + item + ")"
	case b.silent:
		return "_ = " + item
	case b.has(Iterators) && b.chance(70):
		return "if !" + b.yieldCall(item) + " " + braces(b.returns())
	}
	return b.yieldCall(item)
}
