package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// Defers. A defer statement keeps its operands in variables and sets a flag.
// If one of a function's defers can run twice, they all push instead:
//
//	for _, f := range files {        for _, f := range files {
//		defer finish(f)                  f2 = Push(f2, f); deferred = Push(deferred, 0)
//	}                                }
//	                             exit:
//	                                 for len(deferred) > 0 {
//	                                     switch pop(deferred) {
//	                                     case 0:
//	                                         finish(pop(f2))

// deferred is what a function with defers does on its way out.
type deferred struct {
	pending *ir.Var
	run     []*ir.Stmt
	// last disarms the hooks that hold until the function has returned.
	last []*ir.Stmt
	// choice picks the call, in a function whose defers push.
	choice *ir.Stmt
	// spends is set if fuel can run out in a deferred call.
	spends bool
}

// collectDefers rewrites the defer statements of the suspending functions.
func (l *lowering) collectDefers() map[*ir.Func]*deferred {
	all := map[*ir.Func]*deferred{}
	for _, f := range l.Funcs {
		for s := range ir.Repeated(f.Body) {
			if s.Kind == ir.Defer && s.Func.Suspends && s.Func.DeferOrder == nil {
				s.Func.DeferOrder = s.Func.Temp("deferred", types.NewSlice(ir.IntType))
			}
		}
	}
	for _, f := range l.Funcs {
		f.Body = ir.Rewrite(f.Body, func(s *ir.Stmt) []*ir.Stmt {
			if s.Kind != ir.Defer || !s.Func.Suspends {
				return []*ir.Stmt{s}
			}
			owner := s.Func
			if all[owner] == nil {
				all[owner] = l.newDeferred(owner)
			}
			if s.Hook != ir.NoHook {
				return l.setHook(all[owner], owner, s)
			}
			if call := s.Args[0]; call.Op == ir.OpCall {
				call.Call.Deferred = all[owner].pending
				if l.Fuel != nil && call.Suspends() && !l.pkg.InPrelude(owner.Pos) {
					all[owner].spends = true
				}
			}
			if owner.DeferOrder == nil {
				return all[owner].arm(owner, s)
			}
			return l.pushDefer(all[owner], f, s)
		})
	}
	l.finishHooks()
	return all
}

func (l *lowering) newDeferred(f *ir.Func) *deferred {
	d := &deferred{pending: f.Temp("pending", l.runtime.Type("Unwind"))}
	if f.DeferOrder != nil {
		which := f.Temp("which", ir.IntType)
		d.choice = &ir.Stmt{Kind: ir.Switch, Args: []*ir.Expr{ir.Ref(which)}}
		d.run = []*ir.Stmt{{
			Kind: ir.Loop, Args: []*ir.Expr{ir.Binary(ir.Len(ir.Ref(f.DeferOrder)), token.GTR, ir.Int(0))},
			Body: []*ir.Stmt{l.pop(f.DeferOrder, which), d.choice},
		}}
	}
	return d
}

// do returns the statement that makes a deferred call. After defer recover(),
// the function itself recovers when it returns, but not when it panics.
func (d *deferred) do(call *ir.Expr) *ir.Stmt {
	if isRecover(call) {
		return ir.When(ir.Not(isUnwinding(d.pending)), ir.Do(call))
	}
	return ir.Do(call)
}

func (d *deferred) arm(f *ir.Func, s *ir.Stmt) []*ir.Stmt {
	armed, call := f.Temp("armed", ir.BoolType), s.Args[0]
	armed.Pos = s.Pos
	evaluate, kept := keepOperands(f, call, func(*ir.Expr) bool { return false })
	for _, v := range kept {
		v.Armed = armed
	}
	d.run = slices.Insert(d.run, 0, ir.When(ir.Ref(armed), ir.Set(ir.Ref(armed), ir.Bool(false)), d.do(call)))
	return append(evaluate, ir.Set(ir.Ref(armed), ir.Bool(true)))
}

func (l *lowering) pushDefer(d *deferred, f *ir.Func, s *ir.Stmt) []*ir.Stmt {
	owner, call := s.Func, s.Args[0]
	// A stack cannot be bound again on restore, but an address does not change.
	out, kept := keepOperands(f, call, func(e *ir.Expr) bool { return e.Op == ir.OpAddr && e.IsPath() })
	var run []*ir.Stmt
	for _, v := range kept {
		stack, popped := owner.Temp(v.Name, types.NewSlice(v.Type)), owner.Temp(v.Name, v.Type)
		stack.Pos, stack.TakenFrom, popped.Pos = v.Pos, v.Rebind, v.Pos
		out, run = append(out, l.push(stack, ir.Ref(v))), append(run, l.pop(stack, popped))
		call.Walk(func(e *ir.Expr) {
			if e.Var == v {
				e.Var = popped
			}
		})
	}
	return []*ir.Stmt{ir.Group(append(out, l.atExit(d, owner, s.Pos, append(run, d.do(call))...)...)...)}
}

// atExit has run done in its turn among the defers of f, and returns what the
// statement that defers it has to do.
func (l *lowering) atExit(d *deferred, f *ir.Func, pos token.Pos, run ...*ir.Stmt) []*ir.Stmt {
	if f.DeferOrder == nil {
		d.run = slices.Insert(d.run, 0, run...)
		return nil
	}
	index := len(d.choice.Cases)
	f.Stacked = append(f.Stacked, pos)
	d.choice.Cases = append(d.choice.Cases, &ir.Case{Args: []*ir.Expr{ir.Int(index)}, Body: run})
	return []*ir.Stmt{l.push(f.DeferOrder, ir.Int(index))}
}

func (l *lowering) push(stack *ir.Var, value *ir.Expr) *ir.Stmt {
	return ir.Set(ir.Ref(stack), ir.CallOf(l.runtime.Member("Push", value.Type), ir.Ref(stack), value))
}

func (l *lowering) pop(stack, into *ir.Var) *ir.Stmt {
	s := ir.Let(into, ir.CallOf(l.runtime.Member("Pop", into.Type), ir.Ref(stack)))
	s.Lhs = slices.Insert(s.Lhs, 0, ir.Ref(stack))
	return s
}

// keepOperands returns statements that evaluate the operands of call into new
// variables, which it puts in their place. Those that can wait are left.
func keepOperands(f *ir.Func, call *ir.Expr, canWait func(*ir.Expr) bool) (evaluate []*ir.Stmt, kept []*ir.Var) {
	var values []*ir.Expr
	keep := func(e *ir.Expr) (refs []*ir.Expr) {
		if isFixed(e) || canWait(e) {
			return []*ir.Expr{e}
		}
		for _, t := range ir.Values(e.Type) {
			v := tempFor(f, e, t)
			v.Rebind = rebinding(e)
			kept, refs = append(kept, v), append(refs, ir.Ref(v))
		}
		if values = append(values, e); len(refs) > 1 {
			// Several values must stand alone on the right.
			if before := len(kept) - len(refs); before > 0 {
				evaluate = append(evaluate, ir.Define(slices.Clone(kept[:before]), values[:len(values)-1]...))
			}
			evaluate, values = append(evaluate, ir.Define(slices.Clone(kept[len(kept)-len(refs):]), e)), nil
		}
		return refs
	}
	var args []*ir.Expr
	for _, arg := range call.Args {
		if arg.Op == ir.OpMethod && len(args) == 0 && call.Op == ir.OpCall {
			arg.Args, args = keep(arg.Args[0]), append(args, arg)
		} else {
			args = append(args, keep(arg)...)
		}
	}
	if call.Args = args; len(values) > 0 {
		evaluate = append(evaluate, ir.Define(slices.Clone(kept), values...))
	}
	if call.Op == ir.OpCall && args[0].Op == ir.OpMethod && ir.IsInterface(args[0].Args[0].Type) {
		// Go panics on a nil interface at the defer statement.
		evaluate = append(evaluate, ir.Set(ir.Blank(), args[0].Clone()))
	}
	return evaluate, kept
}

// isFixed reports whether e has the same value whenever it is evaluated.
func isFixed(e *ir.Expr) bool {
	_, declared := e.Obj.(*types.Func)
	return e.Const != nil || e.Op == ir.OpZero || e.Op == ir.OpType || declared && e.Op != ir.OpMethod ||
		e.Op == ir.OpVar && e.Var.Role == ir.Env ||
		e.Op == ir.OpFunc && (e.Func.Form == ir.Named || e.Func.Form == ir.Lifted)
}

// tempFor returns a variable for a value of e, named after it where possible.
func tempFor(f *ir.Func, e *ir.Expr, t types.Type) *ir.Var {
	name := "value"
	for named := e; ; named = named.Args[0] {
		if named.Op == ir.OpVar {
			name = named.Var.Name
		} else if named.Op == ir.OpFunc {
			name = named.Func.Name
		} else if named.Obj != nil {
			name = named.Obj.Name()
		} else if len(named.Args) > 0 && named.Op != ir.OpIntrinsic {
			continue
		}
		break
	}
	v := f.Temp(name, t)
	v.Pos = e.Pos
	return v
}
