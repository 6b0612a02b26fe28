package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// Hooks. A hook is armed like a defer. onReturn, onClose and onExit run among
// the function's defers, if it is leaving in their way. The rest are called from
// outside the function, by one method for each kind:
//
//	onSuspend(flush)   =>   armed = true          func (g *X) onSuspend() {
//	                        ...                       if g.armed { g.flush() }
//	                        g.onSuspend()         }
//	                        SUSPEND
//
// Functions that are active together call each other in one direction, so the
// method has a fixed order. Recursive functions have no fields to arm, and push
// their hooks on a list instead.

// hookCalls has, for each kind of hook, what each function adds to its method.
type hookCalls map[ir.Hook]map[*ir.Func][]*ir.Stmt

// outermostFirst holds the kinds whose hooks run in the order they were set.
var outermostFirst = map[ir.Hook]bool{ir.OnResume: true, ir.OnRestore: true}

var hookNames = map[ir.Hook]string{ir.OnSuspend: "onSuspend", ir.OnResume: "onResume", ir.OnRestore: "onRestore", ir.OnRelease: "onRelease"}

// checkHooks refuses those that are misplaced or yield.
func (l *lowering) checkHooks() {
	for _, f := range l.Funcs {
		repeated := ir.Repeated(f.Body)
		ir.Walk(f.Body, func(s *ir.Stmt) {
			switch {
			case s.Hook == ir.NoHook:
			case s.Func != f || repeated[s] || !slices.Contains(f.Body, s):
				l.errorf(s.Pos, "a hook must be a top-level statement of a body, fragment or function, and run once").
					Notef("move it out, and test the condition inside the hook")
			case s.Args[0].Suspends():
				l.errorf(s.Pos, "a hook cannot yield, pause or use fuel")
			case f.Cycle != 0:
				for _, callee := range s.Args[0].Call.Callees {
					l.flow.Escapes[callee] = true
				}
			}
		})
	}
}

// setHook returns what the statement s of f does, and adds to the ways out of f.
func (l *lowering) setHook(d *deferred, f *ir.Func, s *ir.Stmt) []*ir.Stmt {
	l.Hooked = l.Hooked || s.Soft
	call := s.Args[0]
	out, _ := keepOperands(f, call, func(*ir.Expr) bool { return false })
	armed := f.Temp("armed", ir.BoolType)
	armed.Pos = s.Pos
	out = append(out, ir.Set(ir.Ref(armed), ir.Bool(true)))
	disarm := []*ir.Stmt{ir.Set(ir.Ref(armed), ir.Bool(false))}

	kind := s.Hook
	if kind == ir.OnExit {
		kind = ir.OnRelease
	}
	if hookNames[kind] != "" {
		if l.hooks[kind] == nil {
			l.hooks[kind] = map[*ir.Func][]*ir.Stmt{}
		}
		if f.Cycle == 0 {
			l.hooks[kind][f] = append(l.hooks[kind][f], ir.When(ir.Ref(armed), l.callHook(kind, call.Clone())...))
		} else {
			list := l.hookList(kind, f, call.Args[0].Type)
			out = append(out, l.push(list, ir.Convert(ir.RangeTypes(list.Type)[1], call.Args[0].Clone())))
			disarm = append(disarm, l.pop(list, f.Temp("hook", ir.RangeTypes(list.Type)[1])))
		}
	}

	if s.Hook == ir.OnReturn || s.Hook == ir.OnClose || s.Hook == ir.OnExit {
		run := ir.Do(call)
		if s.Hook != ir.OnExit {
			run = ir.When(l.leaves(d, s.Hook), run)
		}
		out = append(out, l.atExit(d, f, s.Pos, ir.When(ir.Ref(armed), append(disarm, run)...))...)
	} else {
		d.last = slices.Insert(d.last, 0, ir.When(ir.Ref(armed), disarm...))
	}
	return out
}

// leaves returns whether the function is being left in the way that hook is for.
func (l *lowering) leaves(d *deferred, hook ir.Hook) *ir.Expr {
	kind := ir.FieldNamed(ir.Ref(d.pending), "Kind")
	notClosing := ir.Binary(ir.Binary(kind, token.AND, l.runtime.Member("Closing")), token.EQL, ir.Int(0))
	closed := ir.Not(l.mayPause(notClosing))
	if l.Stopping != nil && l.gen.Fallible {
		// An iterator that has yielded an error is stopping too.
		closed = ir.Binary(closed, token.LAND, ir.Binary(ir.Ref(l.failure()), token.EQL, ir.Nil()))
	}
	if hook != ir.OnReturn {
		return closed
	}
	returns := ir.Binary(kind.Clone(), token.EQL, ir.Int(0))
	if l.Stopping == nil {
		return returns
	}
	return ir.Binary(returns, token.LAND, ir.Not(closed))
}

func (l *lowering) callHook(kind ir.Hook, call *ir.Expr) []*ir.Stmt {
	if kind != ir.OnRestore {
		return []*ir.Stmt{ir.Do(call)}
	}
	err := l.hookMethod(kind).Temp("err", ir.ErrorType)
	return []*ir.Stmt{ir.Let(err, call), ir.When(ir.Binary(ir.Ref(err), token.NEQ, ir.Nil()), ir.Returning(ir.Ref(err)))}
}

func (l *lowering) hookMethod(kind ir.Hook) *ir.Func {
	if l.Hooks[kind] == nil {
		f := &ir.Func{Name: hookNames[kind], Form: ir.Lifted, Parent: l.Root}
		if kind == ir.OnRestore {
			f.Results = []*ir.Var{f.Temp("err", ir.ErrorType)}
		}
		l.Hooks[kind] = f
	}
	return l.Hooks[kind]
}

type hookListKey struct {
	kind  ir.Hook
	cycle int
}

// hookList returns the list that the functions in a cycle with f push on.
func (l *lowering) hookList(kind ir.Hook, f *ir.Func, hook types.Type) *ir.Var {
	key := hookListKey{kind, f.Cycle}
	if l.hookLists[key] != nil {
		return l.hookLists[key]
	}
	hook = ir.SignatureOf(hook)
	list, method := l.HiddenState(hookNames[kind]+" hooks", types.NewSlice(hook)), l.hookMethod(kind)
	at := method.Temp("i", ir.IntType)
	index := ir.Ref(at)
	if !outermostFirst[kind] {
		index = ir.Binary(ir.Binary(ir.Len(ir.Ref(list)), token.SUB, ir.Int(1)), token.SUB, index)
	}
	l.hooks[kind][f] = []*ir.Stmt{{
		Kind: ir.Range, Vars: []*ir.Var{at}, Args: []*ir.Expr{ir.Ref(list)},
		Body: l.callHook(kind, ir.CallOf(ir.Index(ir.Ref(list), index, hook))),
	}}
	if kind == ir.OnRelease {
		l.hooks[kind][f] = []*ir.Stmt{ir.Group(l.hooks[kind][f][0], ir.Set(ir.Ref(list), ir.Nil()))}
	}
	l.hookLists[key] = list
	return list
}

// finishHooks writes the method for each kind of hook.
func (l *lowering) finishHooks() {
	for kind := range ir.OnRelease + 1 {
		if l.hooks[kind] == nil {
			continue
		}
		method := l.hookMethod(kind)
		for _, f := range slices.Backward(l.innermostFirst) {
			method.Body = append(method.Body, l.hooks[kind][f]...)
		}
		if !outermostFirst[kind] {
			slices.Reverse(method.Body)
		}
		if kind == ir.OnRestore {
			method.Body = append(method.Body, ir.Returning(ir.Nil()))
		}
		l.Funcs = append(l.Funcs, method)
	}
}

// stop emits a Suspend with its hooks, and then the tests for unwinding. thrown,
// if not nil, catches an error.
func (h *hoister) stop(s *ir.Stmt, thrown *ir.Expr) {
	h.suspendWithHooks(s)
	if thrown != nil {
		if thrown.Op != ir.OpBlank {
			h.emit(ir.Set(thrown.Clone(), ir.Nil()))
		}
		h.emit(h.catch(thrown))
	}
	h.emit(h.checkUnwinding(h.f)...)
}

func (h *hoister) suspendWithHooks(s *ir.Stmt) {
	if before := h.Hooks[ir.OnSuspend]; before != nil {
		if len(s.Args) > 0 && s.Args[0].Const == nil && s.Args[0].Op != ir.OpZero {
			s.Args = h.temps(s.Args[0])
		}
		h.emit(ir.Do(ir.CallOf(ir.FuncValue(before))))
	}
	h.emit(s)
	if after := h.Hooks[ir.OnResume]; after != nil {
		// No code of the user's runs while the machine is marked as unwinding.
		held := h.f.Temp("unwinding", h.Unwinding.Type)
		h.emit(ir.Let(held, ir.Ref(h.Unwinding)), ir.Set(ir.Ref(h.Unwinding), ir.Zero(held.Type)),
			ir.Do(ir.CallOf(ir.FuncValue(after))), ir.Set(ir.Ref(h.Unwinding), ir.Ref(held)))
	}
}
