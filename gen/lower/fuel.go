package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
)

// Fuel. A unit is spent before the work that it pays for, so any positive fuel
// makes progress and none is owed:
//
//	SPEND   =>   for fuel <= 0 { SUSPEND }
//	             fuel--
//
// A counted loop with nothing else that suspends pays for a strip of passes at
// once, and gets back what it does not use. It pauses just where it would have:
//
//	for ; i < n; i++ {          for i < n {
//		SPEND                       for fuel <= 0 { SUSPEND }
//		if found(i) {               passes := Strip(n-i, fuel)
//			return i                stop := i + passes
//		}                           fuel -= passes
//	}                               for ; i < stop; i++ {
//	                                    if found(i) {
//	                                        fuel += stop - i - 1
//	                                        return i

// refuel emits the wait for fuel.
func (h *hoister) refuel(at *ir.Expr) {
	loop := &ir.Stmt{Kind: ir.Loop, Name: "refuel", Args: []*ir.Expr{h.mayPause(h.isEmpty())}}
	loop.Body = h.collect(func() { h.outOfFuel(at) })
	h.emit(loop)
}

func (h *hoister) spend(at *ir.Expr) {
	h.refuel(at)
	h.emit(&ir.Stmt{Kind: ir.Assign, Tok: token.DEC, Lhs: []*ir.Expr{ir.Ref(h.Fuel)}})
}

func (l *lowering) isEmpty() *ir.Expr { return ir.Binary(ir.Ref(l.Fuel), token.LEQ, ir.Int(0)) }

// mayPause returns cond, but false once a Go iterator is stopping: it then has
// to run to its end, since a snapshot does not say that it is.
func (l *lowering) mayPause(cond *ir.Expr) *ir.Expr {
	if l.gen.Form != load.Iterator && l.gen.Form != load.Push {
		return cond
	}
	if cond.Const != nil {
		return ir.Not(ir.Ref(l.stopping()))
	}
	return ir.Binary(cond, token.LAND, ir.Not(ir.Ref(l.stopping())))
}

// fuelIntrinsic emits e if it is one, and reports whether it is.
func (h *hoister) fuelIntrinsic(e *ir.Expr, into []*ir.Expr) bool {
	switch e.Intrinsic {
	case ir.Spend:
		h.spend(e)
	case ir.Refuel:
		h.refuel(e)
	case ir.FuelLeft:
		h.emit(ir.Set(into[0], ir.Ref(h.Fuel)))
	case ir.SetFuel:
		h.emit(ir.Set(ir.Ref(h.Fuel), h.runtime.Call("Spend", e.Args[0], ir.Int(0))).At(e.Pos))
	case ir.Consume:
		h.emit(ir.Set(ir.Ref(h.Fuel), h.runtime.Call("Spend", ir.Ref(h.Fuel), e.Args[0])).At(e.Pos))
		h.emit(ir.When(h.mayPause(h.isEmpty()), h.collect(func() { h.outOfFuel(e) })...))
	default:
		return false
	}
	return true
}

func isSpend(s *ir.Stmt) bool { return s.Kind == ir.Eval && s.Args[0].Intrinsic == ir.Spend }

func (l *lowering) strips() {
	if !l.Optimise || l.Fuel == nil || l.recovers() {
		return
	}
	known := l.facts()
	for _, f := range l.machineFuncs() {
		split := ir.Containing(f.Body, (*ir.Stmt).Suspends)
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Kind == ir.Loop && len(s.Body) > 0 && isSpend(s.Body[0]) && isCounted(s, known) &&
				!slices.ContainsFunc(s.Body[1:], func(s *ir.Stmt) bool { return split[s] }) {
				l.strip(f, s)
			}
		})
	}
}

// recovers reports whether the machine may carry on after a panic, which leaves
// a strip without getting back the passes that it paid for.
func (l *lowering) recovers() (found bool) {
	l.eachExpr(func(f *ir.Func, e *ir.Expr) { found = found || f.Recovers || isRecover(e) })
	return found
}

// isCounted reports whether loop steps a counter by one towards a bound, and
// changes neither in its body.
func isCounted(loop *ir.Stmt, known *facts) bool {
	if len(loop.Args) != 1 || len(loop.Post) != 1 || loop.Post[0].Kind != ir.Assign || loop.Args[0].Op != ir.OpBinary {
		return false
	}
	cond, post := loop.Args[0], loop.Post[0]
	counter := cond.Args[0].Var
	up, down := cond.Tok == token.LSS || cond.Tok == token.LEQ, cond.Tok == token.GTR || cond.Tok == token.GEQ
	if counter == nil || post.Lhs[0].Var != counter || (!up || post.Tok != token.INC) && (!down || post.Tok != token.DEC) {
		return false
	}
	// A narrower counter could take as many passes as it has values.
	if inclusive := cond.Tok == token.LEQ || cond.Tok == token.GEQ; !ir.Is(counter.Type, types.IsInteger) || inclusive && counter.Type != ir.IntType {
		return false
	}
	written := map[*ir.Var]bool{}
	ir.Walk(loop.Body, func(s *ir.Stmt) {
		for _, lhs := range s.Lhs {
			written[lhs.Root()] = true
		}
	})
	var fixed func(e *ir.Expr) bool
	fixed = func(e *ir.Expr) bool {
		switch {
		case e.Const != nil:
			return true
		case e.Op == ir.OpVar:
			return !written[e.Var] && (known.plain(e.Var) || known.stable(e.Var))
		case e.Op == ir.OpBuiltin && e.Text == "len":
			_, slice := ir.Core(e.Args[0].Type).(*types.Slice)
			return (slice || ir.Is(e.Args[0].Type, types.IsString)) && fixed(e.Args[0])
		}
		return e.Op == ir.OpBinary && (e.Tok == token.ADD || e.Tok == token.SUB || e.Tok == token.MUL) && fixed(e.Args[0]) && fixed(e.Args[1])
	}
	return known.plain(counter) && fixed(cond.Args[0]) && fixed(cond.Args[1]) &&
		!cond.Args[1].Any(func(e *ir.Expr) bool { return e.Var == counter })
}

func (l *lowering) strip(f *ir.Func, loop *ir.Stmt) {
	cond := loop.Args[0]
	counter, up := cond.Args[0].Var, loop.Post[0].Tok == token.INC
	passes, stop := f.Temp("passes", ir.IntType), f.Temp("stop", counter.Type)
	// distance is how many passes lie between the counter and end.
	distance := func(end *ir.Expr, t types.Type) *ir.Expr {
		if end.Const != nil {
			end = ir.CallOf(l.runtime.Member("Value", counter.Type), end)
		}
		from, to := asType(t, ir.Ref(counter)), asType(t, end)
		if up {
			return ir.Binary(to, token.SUB, from)
		}
		return ir.Binary(from, token.SUB, to)
	}
	remaining, step, test := distance(cond.Args[1].Clone(), types.Typ[types.Uint64]), token.SUB, cond.Tok
	if test == token.LEQ || test == token.GEQ {
		remaining, test = l.runtime.Call("Inclusive", remaining), token.NEQ
	}
	if up {
		step = token.ADD
	}
	adjust := func(tok token.Token, amount *ir.Expr) *ir.Stmt {
		return &ir.Stmt{Kind: ir.Assign, Tok: tok, Lhs: []*ir.Expr{ir.Ref(l.Fuel)}, Args: []*ir.Expr{amount}}
	}

	inner := &ir.Stmt{Kind: ir.Loop, Pos: loop.Pos, Name: "strip", Entered: true, Args: []*ir.Expr{ir.Binary(ir.Ref(counter), test, ir.Ref(stop))}, Post: loop.Post}
	inside := map[*ir.Stmt]bool{}
	ir.Walk(loop.Body, func(s *ir.Stmt) { inside[s] = true })
	inner.Body = ir.Rewrite(loop.Body[1:], func(s *ir.Stmt) []*ir.Stmt {
		if s.Kind == ir.Continue && s.Target == loop {
			s.Target = inner
		} else if s.Kind == ir.Return || s.Target != nil && !inside[s.Target] {
			return []*ir.Stmt{adjust(token.ADD_ASSIGN, ir.Binary(distance(ir.Ref(stop), ir.IntType), token.SUB, ir.Int(1))), s}
		}
		return []*ir.Stmt{s}
	})
	loop.Body[0].Args[0].Intrinsic = ir.Refuel
	loop.Post, loop.Body = nil, []*ir.Stmt{
		loop.Body[0],
		ir.Let(passes, l.runtime.Call("Strip", remaining, ir.Ref(l.Fuel))),
		ir.Let(stop, ir.Binary(ir.Ref(counter), step, asType(counter.Type, ir.Ref(passes)))),
		adjust(token.SUB_ASSIGN, ir.Ref(passes)),
		inner,
	}
}

// asType converts x unless it has type t, since linters flag needless conversions.
func asType(t types.Type, x *ir.Expr) *ir.Expr {
	if types.Identical(t, x.Type) {
		return x
	}
	return ir.Convert(t, x)
}

// noteOverruns lists the calls during which a step cannot pause.
func (l *lowering) noteOverruns() {
	if l.Fuel == nil {
		return
	}
	for _, f := range l.machineFuncs() {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			// The call that makes an iterator is listed below, if it is not ours.
			if s.Kind == ir.Range && !f.Opaque && ir.SignatureOf(s.Args[0].Type) != nil && s.Args[0].Op != ir.OpCall {
				l.Overruns = append(l.Overruns, ir.Overrun{Pos: s.Args[0].Pos, Callee: l.describe(s.Args[0])})
			}
		})
	}
	l.eachExpr(func(f *ir.Func, e *ir.Expr) {
		if !f.Suspends || f.Opaque || e.Op != ir.OpCall || e.Call.Charged || !e.Call.Foreign || l.pkg.InPrelude(f.Pos) {
			return
		}
		fun := e.Args[0]
		if fn, ok := fun.Obj.(*types.Func); ok && (fn.Pkg() == l.runtime.Package || l.pkg.Funcs[fn.Origin()] != nil && !l.isOpaque(fn)) {
			return // it has no loop to pause in
		}
		l.Overruns = append(l.Overruns, ir.Overrun{Pos: e.Pos, Callee: l.describe(fun)})
	})
}

func (l *lowering) isOpaque(fn *types.Func) bool {
	for _, callee := range l.gen.Source.Callees {
		if callee.Name.Value == load.FuncName(fn) {
			return !callee.Preempt.Fuelled()
		}
	}
	return l.pkg.ShowsLocalTypes(fn.Origin())
}
