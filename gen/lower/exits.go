package lower

import (
	"go/token"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// Exits. Return, panic, Throw and Close leave a function by one path. The last
// three set the machine's unwinding register and go to the function's landing,
// which returns; the caller sees the register and goes to its own.
//
// A function with defers first moves the register into a variable, so that the
// deferred calls run, and suspend, like any other code:
//
//	defer release(n)          n2, armed = n, true
//	...                       ...
//	return x                  result = x
//	                      exit:
//	                          if armed { armed = false; release(n2) }
//	                          if pending.Kind != 0 { unwinding = pending }
//	                          return result
//	                      landing:
//	                          pending = Merge(pending, unwinding)
//	                          goto exit
//
// A deferred function that suspends is handed the address of pending, which is
// what its recover looks at. Any other sees a real panic: see ir.Rescue.

func (l *lowering) exits() {
	defers := l.collectDefers()
	l.noteIdleDefers(defers)
	unwinds := len(defers) > 0
	l.eachExpr(func(_ *ir.Func, e *ir.Expr) {
		switch e.Intrinsic {
		case ir.TryYield, ir.TryReceive, ir.TryPause, ir.Throw:
			unwinds = true
		}
	})
	if unwinds || slices.ContainsFunc(l.Funcs, func(f *ir.Func) bool { return f.Catches }) {
		l.Unwinding, l.Guarded = l.Register("unwinding", l.runtime.Type("Unwind")), len(defers) > 0
	}
	known := l.facts()
	for _, f := range l.machineFuncs() {
		l.redirectRecover(f, defers[f])
		if l.exit(f, defers[f], known); f.Catches {
			l.failAsGenerator(f)
		}
	}
}

func (l *lowering) exit(f *ir.Func, deferred *deferred, known *facts) {
	// From here on the results are ordinary variables, and returns explicit.
	results, zeros := f.Results, []*ir.Expr{}
	f.Results = nil
	// A pointer or a closure can outlive the call, and see what return assigned.
	observed := slices.ContainsFunc(results, func(v *ir.Var) bool {
		return known.addressed[v] || !v.Hidden && slices.ContainsFunc(known.users[v], func(user *ir.Func) bool { return user != f })
	})
	var prologue []*ir.Stmt
	for _, v := range results {
		f.Results, zeros = append(f.Results, f.Temp("result", v.Type)), append(zeros, ir.Zero(v.Type))
		if v.Name == "" || v.Name == "_" {
			v.Name, v.Hidden = "result", true
		}
		if !v.Hidden || deferred != nil || observed || f.Catches || len(known.users[v]) > 0 {
			prologue = append(prologue, ir.Var0(v))
		}
	}
	exit := ir.NewLabel("exit")
	body := ir.Rewrite(append(f.Body, ir.Returning()), func(s *ir.Stmt) []*ir.Stmt {
		switch {
		case s.Kind != ir.Return:
		case deferred == nil && len(s.Args) == 0:
			s.Args = ir.Refs(results)
		case deferred != nil && len(s.Args) == 0:
			return []*ir.Stmt{ir.Jump(ir.Goto, exit)}
		case deferred != nil:
			return append(setResults(results, s), ir.Jump(ir.Goto, exit))
		case observed, f.Catches && len(s.Args) != len(results):
			return append(setResults(results, s), ir.Returning(ir.Refs(results)...).At(s.Pos))
		}
		return []*ir.Stmt{s}
	})
	f.Body = append(prologue, body...)
	if l.Unwinding == nil {
		return
	}

	f.Landing = ir.NewLabel("unwind")
	var catch []*ir.Stmt
	if f.Catches {
		caught := f.Temp("thrown", ir.ErrorType)
		values := ir.Refs(results) // as a generator's own, they stay as its defers leave them
		for i := range values {
			if deferred == nil {
				values[i] = zeros[i].Clone()
			}
		}
		values[len(values)-1] = ir.Ref(caught)
		take := l.catch(ir.Ref(caught))
		take.Body = append(take.Body, ir.Returning(values...))
		catch = []*ir.Stmt{take}
	}
	if deferred == nil {
		f.Body = slices.Concat(f.Body, []*ir.Stmt{f.Landing}, catch, []*ir.Stmt{ir.Returning(zeros...)})
		return
	}
	pending, unwind := deferred.pending, l.Unwinding.Type
	resume := []*ir.Stmt{ir.Set(ir.Ref(l.Unwinding), ir.Ref(pending)), ir.Set(ir.Ref(pending), ir.Zero(unwind))}
	if f.Catches {
		resume[0].Args[0] = l.runtime.Call("WithResult", ir.Ref(pending), ir.Ref(results[len(results)-1]))
	}
	f.Body = slices.Concat(f.Body, []*ir.Stmt{exit}, l.uninterrupted(f, deferred), deferred.last, []*ir.Stmt{
		ir.When(isUnwinding(pending), append(resume, catch...)...),
		ir.Returning(ir.Refs(results)...),
		f.Landing,
	}, l.moveUnwind(pending, l.Unwinding), []*ir.Stmt{ir.Jump(ir.Goto, exit)})
}

// failAsGenerator keeps the error of an inlined delegate from passing for an end or a pause.
func (l *lowering) failAsGenerator(f *ir.Func) {
	ir.Walk(f.Body, func(s *ir.Stmt) {
		if last := len(s.Args) - 1; s.Kind == ir.Return && s.Args[last].Op != ir.OpZero {
			s.Args[last] = l.runtime.Call("Failure", s.Args[last])
		}
	})
}

// setResults assigns what ret returns, but no result to itself, which vet refuses.
func setResults(results []*ir.Var, ret *ir.Stmt) []*ir.Stmt {
	set := &ir.Stmt{Kind: ir.Assign, Pos: ret.Pos, Tok: token.ASSIGN, Lhs: ir.Refs(results), Args: ret.Args}
	if len(ret.Args) != len(results) {
		return []*ir.Stmt{set}
	}
	for i, v := range slices.Backward(results) {
		if e := ret.Args[i]; e.Op == ir.OpVar && e.Var == v {
			set.Lhs, set.Args = slices.Delete(set.Lhs, i, i+1), slices.Delete(set.Args, i, i+1)
		}
	}
	if len(set.Lhs) == 0 {
		return nil
	}
	return []*ir.Stmt{set}
}

func isUnwinding(unwind *ir.Var) *ir.Expr {
	return ir.Binary(ir.FieldNamed(ir.Ref(unwind), "Kind"), token.NEQ, ir.Int(0))
}

// checkUnwinding returns the test that follows anything that can suspend.
func (l *lowering) checkUnwinding(f *ir.Func) []*ir.Stmt {
	if l.Unwinding == nil {
		return nil
	}
	return []*ir.Stmt{ir.When(isUnwinding(l.Unwinding), ir.Jump(ir.Goto, f.Landing))}
}

// catch returns a statement that stops a thrown error, and stores it in into.
func (l *lowering) catch(into *ir.Expr) *ir.Stmt {
	thrown := ir.Binary(ir.FieldNamed(ir.Ref(l.Unwinding), "Kind"), token.EQL, l.runtime.Member("Thrown"))
	return ir.When(thrown,
		ir.Set(into, ir.FieldNamed(ir.Ref(l.Unwinding), "Err")),
		ir.Set(ir.Ref(l.Unwinding), ir.Zero(l.Unwinding.Type)))
}

func isRecover(e *ir.Expr) bool { return e.Op == ir.OpBuiltin && e.Text == "recover" }

// deferrer is the register in which a deferred function finds its caller's
// pending variable.
func (l *lowering) deferrer() *ir.Var {
	return l.Register("deferrer", ir.Addr(ir.Zero(l.runtime.Type("Unwind"))).Type)
}

func (l *lowering) redirectRecover(f *ir.Func, deferred *deferred) {
	var pending *ir.Var
	code := f.Body
	if deferred != nil {
		code = slices.Concat(code, deferred.run)
	}
	ir.WalkExprs(code, func(e *ir.Expr) {
		if isRecover(e) {
			if pending == nil {
				pending = f.Temp("deferrer", l.deferrer().Type)
			}
			*e = *l.runtime.Call("Recover", ir.Ref(pending))
		}
	})
	if f.Recovers = pending != nil; f.Recovers {
		f.Body = slices.Insert(f.Body, 0, ir.Let(pending, ir.Ref(l.deferrer())), ir.Set(ir.Ref(l.deferrer()), ir.Nil()))
	}
}
