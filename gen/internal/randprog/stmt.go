package randprog

import "strings"

const maxDepth = 4

func (b *builder) statements(count int) string {
	var list []string
	for range count {
		list = append(list, b.statement())
	}
	return lines(list...)
}

// clause returns the statements of the current block.
func (b *builder) clause() string {
	b.depth++
	list := b.statements(1 + b.rand.IntN(3))
	if b.chance(35) {
		list = lines(list, b.yieldStatement(b.digest()))
	}
	return list
}

func (b *builder) block() string { return braces(b.nested(b.clause)) }

func (b *builder) statement() string {
	b.statementsLeft--
	b.steps += b.weight
	nests := b.statementsLeft > 0 && b.depth < maxDepth && b.affords(8)
	defers := b.has(Defers) && (!b.inLoop || b.has(DefersInLoops))
	calls := b.affordableCalls(func(callable) bool { return true })
	return b.oneOf(
		option{6, true, b.declaration},
		option{9, len(b.assignable()) > 0, b.assignment},
		option{4, true, b.update},
		option{3, true, func() string { return b.yieldStatement(b.expr(2)) }},
		option{3, true, func() string { return b.yieldStatement(b.digest()) }},
		option{2, b.has(Traces), func() string { return "trace(" + b.digest() + ")" }},
		option{2, b.has(TryYields) && !b.silent, b.tryYield},
		option{6, len(b.jumps) > 0, b.jump},
		option{1, b.depth > 0, func() string { return b.rarely(b.returns) }},
		option{2, b.has(Panics) && b.depth > 0, b.mayPanic},
		option{6, len(calls) > 0, func() string { return b.callStatement(pick(b, calls...)) }},
		option{3, len(calls) > 0, func() string { return b.keep(b.withCalls("$e + $e")) }},
		option{4, nests && len(b.slots()) > 0, b.reassignClosure},
		option{5, nests, b.ifChain},
		option{8, nests, b.loop},
		option{3, nests, b.valueSwitch},
		option{1, nests && b.has(TypeSwitches), b.typeSwitch},
		option{1, nests && b.has(Gotos), b.forwardGoto},
		option{1, nests && b.has(Gotos), b.backwardGoto},
		option{1, nests, b.block},
		option{8, nests, b.definition},
		option{3, nests && defers, b.deferStatement},
	)
}

func (b *builder) declaration() string {
	v := variable{name: b.freshName(), kind: b.anyKind()}
	text := b.oneOf(
		option{4, true, func() string { return v.name + " := " + b.value(v.kind) }},
		option{1, true, func() string { return "var " + v.name + " " + v.kind.goType + " = " + b.value(v.kind) }},
		option{1, v.kind.zeroable, func() string { return "var " + v.name + " " + v.kind.goType }},
	)
	return lines(text, b.declare(v))
}

// keep puts an int into a variable, which is not read on the way.
func (b *builder) keep(value string) string {
	if name := b.mutable(intKind); name != "" && b.chance(60) {
		return name + " = " + value
	}
	name := b.freshName()
	return lines(name+" := "+value, b.declare(variable{name: name, kind: intKind}))
}

func (b *builder) assignment() string {
	return b.fill(pick(b, "$t = $e", "$t += $e", "$t -= $e", "$t ^= $e", "$t *= $e | 1", "$t, $t = $e, $e", "$t, $t = split§($e)", "$t, _, $t = $e, $e, $k"))
}

func (b *builder) update() string {
	variables := b.visible(func(v variable) bool { return !v.fixed })
	if len(variables) == 0 {
		return b.declaration()
	}
	v := pick(b, variables...)
	if b.chance(40) {
		return v.name + " = " + b.value(v.kind)
	}
	return b.fill(v.in(pick(b, v.kind.updates...)))
}

func (b *builder) tryYield() string {
	b.steps += b.weight
	thrown := b.unique("thrown")
	if !b.has(Receives) {
		return lines(thrown+b.fill(" := tryYield($e)"), b.keep("code§("+thrown+")"))
	}
	reply := b.unique("reply")
	return lines(reply+", "+thrown+" := "+b.fill(pick(b, "tryYield($e)", "receive()")), b.keep(reply+" + code§("+thrown+")"))
}

// rarely guards a statement that would cut the run short.
func (b *builder) rarely(write func() string) string {
	return b.fill("if $e&3 == 1 ") + braces(write())
}

func (b *builder) mayPanic() string {
	array, operand := b.mutable(arrayKind), b.unique("operand")
	checked := func(use string) func() string {
		return func() string { return lines(operand+b.fill(" := $e"), b.keep(use)) }
	}
	return b.oneOf(
		option{3, true, func() string { return b.rarely(b.anyOf(1, "panic($e)", `panic("at $k")`)) }},
		option{1, true, checked("seed / (" + operand + " & 3)")},
		option{1, array != "", checked(array + "[" + operand + "&7]")},
	)
}

// header may declare a variable for an if, and start its condition.
func (b *builder) header() string {
	if !b.chance(25) {
		return ""
	}
	name, value := b.freshName(), b.expr(2)
	b.declare(variable{name: name, kind: intKind})
	return name + " := " + value + "; " + name + "&1 == 0 != "
}

func (b *builder) ifChain() string {
	return b.nested(func() string {
		text := "if " + b.header()
		if b.chance(25) {
			text += b.withCalls("$c")
		} else {
			text += b.condition(2)
		}
		text += " " + b.block()
		b.depth++
		return text + b.oneOf(
			option{2, true, func() string { return "" }},
			option{2, true, b.anyOf(0, " else $b")},
			option{1, b.depth < maxDepth, func() string { return " else " + b.ifChain() }},
		)
	})
}

func (b *builder) valueSwitch() string {
	return b.breakable(func() string {
		head, cases := "switch $i {", []string{"case $i:", "case $i, $i:", "case $k, $i:"}
		if b.chance(35) {
			head, cases = "switch {", []string{"case $c:", "case $c, $c:"}
		}
		list := []string{b.fill(head)}
		count := 2 + b.rand.IntN(2)
		defaultAt := b.rand.IntN(count + 1)
		for i := range count {
			label := "default:"
			if i != defaultAt {
				// The index makes each constant case differ.
				label = b.fill(strings.ReplaceAll(pick(b, cases...), "$k", string(rune('0'+i))))
			}
			list = append(list, label, b.nested(b.clause))
			if i < count-1 && b.chance(30) {
				list = append(list, "fallthrough")
			}
		}
		return lines(append(list, "}")...)
	})
}

func (b *builder) typeSwitch() string {
	return b.breakable(func() string {
		name := b.freshName()
		list := []string{"switch " + name + b.fill(" := box§($e).(type) {")}
		for _, k := range []*kind{intKind, pick(b, boolKind, widthKinds[0], stringKind)} {
			list = append(list, "case "+k.goType+":", b.nested(func() string {
				return lines(b.declare(variable{name: name, kind: k}), b.clause())
			}))
		}
		return lines(lines(list...), pick(b, "default:", "case uint8, float64:"), b.nested(func() string {
			b.declare(variable{name: name, kind: boxKind, fixed: true})
			return b.clause()
		}), "}")
	})
}
