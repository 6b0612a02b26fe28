package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// Hoisting. A suspension becomes a statement, and its value a variable. So does
// each call that Go makes before it. What is left reads variables, and is
// evaluated last, as the standard compiler does:
//
//	s[i()] += x * yield(1)        t1 := i()
//	                              t2 = SUSPEND 1
//	                              s[t1] += x * t2
//
// The right side of && and || runs only if it is reached:
//
//	p != nil && yield(*p) > 0     t1 = p != nil
//	                              if t1 { t2 = SUSPEND *p; t1 = t2 > 0 }
//
// A loop's condition moves into its body, and a switch whose cases suspend
// first works out which clause it wants.

func (l *lowering) hoist() {
	known := l.facts()
	for _, f := range l.machineFuncs() {
		h := &hoister{lowering: l, known: known, f: f, suspending: map[*ir.Expr]bool{}}
		ir.Walk(f.Body, func(s *ir.Stmt) {
			for _, e := range s.Operands() {
				h.mark(e)
			}
		})
		f.Body = h.list(f.Body)
		split := ir.Containing(f.Body, func(s *ir.Stmt) bool { return s.Kind == ir.Call || s.Kind == ir.Suspend })
		for s := range split {
			s.Unbind(func(*ir.Var) bool { return true })
		}
	}
}

type hoister struct {
	*lowering
	known *facts
	f     *ir.Func
	// suspending holds the expressions that suspend, or have an operand that does.
	suspending map[*ir.Expr]bool
	out        []*ir.Stmt
}

func (h *hoister) mark(e *ir.Expr) bool {
	suspends := e.Suspends()
	for _, arg := range e.Args {
		suspends = h.mark(arg) || suspends
	}
	if suspends {
		h.suspending[e] = true
	}
	return suspends
}

func (h *hoister) suspends(e *ir.Expr) bool { return h.suspending[e] }

func (h *hoister) emit(list ...*ir.Stmt) { h.out = append(h.out, list...) }

// collect returns what build emits.
func (h *hoister) collect(build func()) []*ir.Stmt {
	outer := h.out
	h.out = nil
	build()
	inner := h.out
	h.out = outer
	return inner
}

func (h *hoister) list(list []*ir.Stmt) []*ir.Stmt {
	return h.collect(func() {
		for _, s := range list {
			s.Lists(func(list *[]*ir.Stmt) { *list = h.list(*list) })
			if slices.ContainsFunc(s.Operands(), h.suspends) {
				h.stmt(s)
			} else if s.Kind == ir.Eval {
				h.emit(h.nativeCall(s.Args[0], nil).At(s.Pos))
			} else {
				h.emit(s)
			}
		}
	})
}

// stmt emits s, which has an operand that suspends.
func (h *hoister) stmt(s *ir.Stmt) {
	switch {
	case s.Kind == ir.Eval && s.Args[0].Suspends():
		h.suspension(s.Args[0], nil)
		return
	case s.Kind == ir.Assign && s.Tok == token.ASSIGN && len(s.Args) == 1 && s.Args[0].Suspends():
		h.assign(s)
		return
	case s.Kind == ir.Return && len(s.Args) == 1 && h.shortCircuits(s.Args[0]):
		h.returnLogical(s)
		return
	case s.Kind == ir.If && len(s.Else) == 0:
		h.when(s.Args[0], s.Body)
		return
	case s.Kind == ir.Loop:
		cond := s.Args[0]
		s.Args, s.Body = nil, append(h.collect(func() { h.leaveUnless(cond, s) }), s.Body...)
	case s.Kind == ir.Switch:
		h.switchStmt(s)
	case s.Kind == ir.Select:
		h.selectStmt(s)
	default:
		operands := h.operands(slices.Concat(s.Lhs, s.Args))
		s.Lhs, s.Args = operands[:len(s.Lhs):len(s.Lhs)], operands[len(s.Lhs):]
	}
	h.emit(s)
}

// assign emits an assignment of the results of one suspension.
func (h *hoister) assign(s *ir.Stmt) {
	results := ir.Values(s.Args[0].Type)
	rest := &ir.Stmt{Kind: ir.Assign, Pos: s.Pos, Tok: token.ASSIGN}
	into := make([]*ir.Expr, len(s.Lhs))
	for i, lhs := range s.Lhs {
		fresh := slices.Contains(s.Vars, lhs.Var)
		if into[i] = lhs; lhs.Op == ir.OpBlank || fresh && h.known.plain(lhs.Var) && types.Identical(lhs.Type, results[i]) {
			continue
		}
		temp := tempFor(h.f, s.Args[0], results[i])
		into[i], rest.Lhs, rest.Args = ir.Ref(temp), append(rest.Lhs, h.settle(lhs)...), append(rest.Args, ir.Ref(temp))
		if fresh {
			rest.Vars = append(rest.Vars, lhs.Var)
		}
	}
	if h.suspension(s.Args[0], into); len(rest.Lhs) > 0 {
		h.emit(rest)
	}
}

func isLogical(e *ir.Expr) bool {
	return e.Op == ir.OpBinary && (e.Tok == token.LAND || e.Tok == token.LOR)
}

func (h *hoister) shortCircuits(e *ir.Expr) bool { return isLogical(e) && h.suspends(e.Args[1]) }

// returnLogical keeps the last call of a && b() in tail position.
func (h *hoister) returnLogical(s *ir.Stmt) {
	e := s.Args[0]
	decided := func() *ir.Stmt {
		value := ir.Bool(e.Tok == token.LOR)
		if !types.Identical(types.Default(e.Type), ir.BoolType) {
			value = ir.Convert(e.Type, value)
		}
		return ir.Returning(value)
	}
	var test func(left *ir.Expr)
	test = func(left *ir.Expr) {
		if h.shortCircuits(left) && left.Tok == e.Tok {
			test(left.Args[0])
			test(left.Args[1])
		} else if cond := h.value(left); e.Tok == token.LOR {
			h.emit(ir.When(cond, decided()))
		} else {
			h.emit(ir.When(ir.Not(cond), decided()))
		}
	}
	test(e.Args[0])
	s.Args[0] = e.Args[1]
	h.stmt(s)
}

func (h *hoister) when(cond *ir.Expr, body []*ir.Stmt) {
	if h.shortCircuits(cond) && cond.Tok == token.LAND {
		h.when(cond.Args[0], h.collect(func() { h.when(cond.Args[1], body) }))
		return
	}
	test := ir.When(h.value(cond), body...)
	h.emit(test.At(cond.Pos))
}

func (h *hoister) leaveUnless(cond *ir.Expr, loop *ir.Stmt) {
	if h.shortCircuits(cond) && cond.Tok == token.LAND {
		h.leaveUnless(cond.Args[0], loop)
		h.leaveUnless(cond.Args[1], loop)
		return
	}
	test := ir.When(ir.Not(h.value(cond)), ir.Jump(ir.Break, loop))
	h.emit(test.At(cond.Pos))
}

func (h *hoister) switchStmt(s *ir.Stmt) {
	s.Args = h.operands(s.Args)
	if !slices.ContainsFunc(s.Cases, func(c *ir.Case) bool { return slices.ContainsFunc(c.Args, h.suspends) }) {
		return
	}
	var tag *ir.Expr
	if len(s.Args) > 0 {
		tag = h.temps(s.Args[0])[0]
	}
	clause, chosen := h.f.Temp("clause", ir.IntType), ir.NewLabel("chosen")
	for i, c := range s.Cases {
		for _, value := range c.Args {
			cond := h.value(value)
			if tag != nil {
				cond = ir.Binary(tag.Clone(), token.EQL, cond)
			}
			h.emit(ir.When(cond, ir.Set(ir.Ref(clause), ir.Int(i)), ir.Jump(ir.Goto, chosen)).At(value.Pos))
		}
		if len(c.Args) > 0 {
			c.Args = []*ir.Expr{ir.Int(i)}
		}
	}
	h.emit(ir.Set(ir.Ref(clause), ir.Int(-1)), chosen)
	s.Args = []*ir.Expr{ir.Ref(clause)}
}

// selectStmt evaluates every channel and every value sent, in order.
func (h *hoister) selectStmt(s *ir.Stmt) {
	for _, c := range s.Cases {
		operands := c.Args
		if len(operands) == 1 {
			operands = operands[0].Args
		}
		for i, e := range operands {
			if e.Const == nil && e.Op != ir.OpZero {
				operands[i] = h.temps(h.value(e))[0]
			}
		}
	}
}

// value emits the suspensions of e, and returns what is left of it.
func (h *hoister) value(e *ir.Expr) *ir.Expr { return h.values(e)[0] }

func (h *hoister) values(e *ir.Expr) []*ir.Expr {
	switch {
	case !h.suspends(e):
	case h.shortCircuits(e):
		result := h.f.Temp("holds", e.Type)
		result.Pos = e.Pos
		first := ir.Set(ir.Ref(result), h.value(e.Args[0]))
		reached := ir.Ref(result)
		if e.Tok == token.LOR {
			reached = ir.Not(reached)
		}
		h.emit(first, ir.When(reached, h.collect(func() {
			second := ir.Set(ir.Ref(result), h.value(e.Args[1]))
			h.emit(second)
		})...))
		return []*ir.Expr{ir.Ref(result)}
	case e.Intrinsic == ir.Offer:
		h.suspension(e, nil)
		return []*ir.Expr{ir.Not(ir.Ref(h.stopping()))}
	case e.Suspends():
		var results []*ir.Var
		for _, t := range ir.Values(e.Type) {
			results = append(results, tempFor(h.f, e, t))
		}
		h.suspension(e, ir.Refs(results))
		return ir.Refs(results)
	default:
		if isMapLiteral(e) {
			h.earlierEntries(e.Args)
		}
		e.Args = h.operands(e.Args)
		delete(h.suspending, e)
	}
	return []*ir.Expr{e}
}

func isMapLiteral(e *ir.Expr) bool {
	if e.Op != ir.OpComposite {
		return false
	}
	_, isMap := ir.Core(e.Type).(*types.Map)
	return isMap
}

// earlierEntries evaluates the entries of a map literal that a suspension
// follows, since the standard compiler finishes each before it starts the next.
func (h *hoister) earlierEntries(entries []*ir.Expr) {
	for _, entry := range entries[:max(h.lastSuspending(entries), 0)] {
		entry.Args = h.operands(entry.Args)
		delete(h.suspending, entry)
		for j, e := range entry.Args {
			if !isFixed(e) && !e.Elided {
				entry.Args[j] = h.temps(e)[0]
			}
		}
	}
}

// lastSuspending returns an index of list, or -1.
func (h *hoister) lastSuspending(list []*ir.Expr) int {
	last := len(list) - 1
	for last >= 0 && !h.suspends(list[last]) {
		last--
	}
	return last
}

// operands emits all that Go evaluates in list up to its last suspension.
func (h *hoister) operands(list []*ir.Expr) (left []*ir.Expr) {
	last := h.lastSuspending(list)
	for i, e := range list {
		if i < last {
			left = append(left, h.settle(e)...)
		} else {
			left = append(left, h.values(e)...)
		}
	}
	return left
}

// settle emits every call in e, since a suspension follows.
func (h *hoister) settle(e *ir.Expr) []*ir.Expr {
	if e.Const != nil {
		return []*ir.Expr{e}
	}
	if !isOrdered(e) {
		var args []*ir.Expr
		for _, arg := range e.Args {
			args = append(args, h.settle(arg)...)
		}
		e.Args = args
		delete(h.suspending, e)
		return []*ir.Expr{e}
	}
	left := h.values(e)
	if left[0].Op == ir.OpVar {
		return left
	}
	return h.temps(left[0])
}

// isOrdered reports whether the standard compiler evaluates e in its turn among
// the calls, rather than after them.
func isOrdered(e *ir.Expr) bool {
	switch e.Op {
	case ir.OpCall, ir.OpIntrinsic, ir.OpReceive, ir.OpSlice, ir.OpAssert:
		return true
	case ir.OpBuiltin:
		return e.Const == nil
	case ir.OpComposite:
		return isMapLiteral(e)
	case ir.OpConvert:
		_, toSlice := ir.Core(e.Type).(*types.Slice)
		return toSlice && ir.Is(e.Args[0].Type, types.IsString)
	}
	return isLogical(e)
}

// temps evaluates e now.
func (h *hoister) temps(e *ir.Expr) []*ir.Expr {
	var vars []*ir.Var
	for _, t := range ir.Values(e.Type) {
		vars = append(vars, tempFor(h.f, e, t))
	}
	e.Elided = false
	h.emit(ir.Define(vars, e))
	return ir.Refs(vars)
}
