package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// Strips. A counted loop with nothing else that suspends pays for many passes at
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
