package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// suspension emits the intrinsic or suspending call e. Its results go to into,
// which holds variables and blanks, or is nil to drop them all.
func (h *hoister) suspension(e *ir.Expr, into []*ir.Expr) {
	for len(into) < len(ir.Values(e.Type)) {
		into = append(into, ir.Blank())
	}
	if n := len(e.Args); n > 0 && len(ir.Values(e.Args[n-1].Type)) > 1 {
		// The values of f(g()) are needed one by one.
		var args []*ir.Expr
		for _, arg := range e.Args {
			args = append(args, h.settle(arg)...)
		}
		e.Args = args
	}
	e.Args = h.operands(e.Args)
	if h.fuelIntrinsic(e, into) {
		return
	}
	switch e.Intrinsic {
	case ir.NoIntrinsic:
		if e.Call.Charged {
			h.spend(e)
			defer h.spend(e)
		}
		h.call(e, into)
	case ir.Offer:
		h.offer(e, into[0])
	case ir.Throw:
		h.emit(ir.Set(ir.Ref(h.Unwinding), h.runtime.Call("Throwing", e.Args[0])), ir.Jump(ir.Goto, h.f.Landing))
	default:
		h.suspend(e, into)
	}
}

func (h *hoister) suspend(e *ir.Expr, into []*ir.Expr) {
	s := &ir.Stmt{Kind: ir.Suspend, Pos: e.Pos, Name: e.Label, Args: e.Args}
	var thrown *ir.Expr
	if e.Intrinsic != ir.Yield && e.Intrinsic != ir.Pause && e.Intrinsic != ir.Starve {
		into, thrown = into[:len(into)-1], into[len(into)-1]
	}
	if len(into) > 0 && into[0].Op != ir.OpBlank {
		s.Mode, s.Lhs = ir.Asking, into
	}
	switch e.Intrinsic {
	case ir.Starve:
		s.Mode = ir.Pausing
	case ir.TryReceive:
		s.Mode = ir.Waiting
	case ir.Pause, ir.TryPause:
		if s.Mode = ir.Pausing; len(e.Args) > 0 {
			s.Args = []*ir.Expr{h.runtime.Call("Paused", e.Args...)}
			s.Args[0].Spread = e.Spread
		}
	}
	if cond := h.mayPause(ir.Bool(true)); e.Intrinsic == ir.Pause && cond.Const == nil {
		h.emit(ir.When(cond, h.collect(func() { h.stop(s, nil) })...))
	} else {
		h.stop(s, thrown)
	}
}

// offer emits the yield of a Go iterator, which returns false under Close. In
// an iter.Seq2[T, error], an error does the same, and then fails the generator.
func (h *hoister) offer(e *ir.Expr, goOn *ir.Expr) {
	item := &ir.Expr{Op: ir.OpComposite, Pos: e.Pos, Type: h.gen.Yields}
	failable := len(e.Args) == 2 && !h.gen.Pairs
	switch {
	case h.gen.Pairs:
		for i, arg := range e.Args {
			item.Args = append(item.Args, &ir.Expr{Op: ir.OpKeyed, Type: ir.Void, Obj: ir.StructOf(item.Type).Field(i), Args: []*ir.Expr{arg}})
		}
	case len(e.Args) > 0:
		item = e.Args[0]
	}
	suspend := func(item *ir.Expr) []*ir.Stmt {
		return h.collect(func() { h.stop(&ir.Stmt{Kind: ir.Suspend, Pos: e.Pos, Name: e.Label, Args: []*ir.Expr{item}}, nil) })
	}
	stopping := h.stopping()
	if failable {
		value, failure := h.f.Temp("item", h.gen.Yields), h.f.Temp("failure", ir.ErrorType)
		fail := ir.When(ir.Binary(ir.Ref(failure), token.NEQ, ir.Nil()), ir.Set(ir.Ref(h.failure()), ir.Ref(failure)), ir.Set(ir.Ref(stopping), ir.Bool(true)))
		fail.Else = suspend(ir.Ref(value))
		h.emit(ir.Define([]*ir.Var{value, failure}, e.Args...).At(e.Pos), ir.When(ir.Not(ir.Ref(stopping)), fail))
	} else {
		h.emit(suspend(item)...)
	}
	if goOn.Op != ir.OpBlank {
		h.emit(ir.Set(goOn, ir.Not(ir.Ref(stopping))))
	}
}

// call emits a call that can reach a suspending function. Where it can reach
// several, it asks the func value which it is:
//
//	if closure := recordOf[even](f); closure != nil {
//		CALL even(closure, n)
//	} else {
//		f(n)
//	}
func (h *hoister) call(e *ir.Expr, into []*ir.Expr) {
	if !slices.ContainsFunc(e.Call.Callees, func(f *ir.Func) bool { return f.Suspends }) {
		h.emit(h.nativeCall(e, into)) // it is only charged for
		return
	}
	if f := e.Call.Direct(); f != nil {
		var self []*ir.Expr
		if f.Form == ir.Recorded {
			self = append(self, recordOf(e.Args[0], f))
		} else if !isPlain(e.Args[0]) {
			h.emit(ir.Set(ir.Blank(), e.Args[0]))
		}
		h.enter(e, f, self, into)
		return
	}
	evaluate, _ := keepOperands(h.f, e, func(*ir.Expr) bool { return false })
	h.emit(evaluate...)
	targets := slices.DeleteFunc(slices.Clone(e.Call.Callees), func(f *ir.Func) bool { return !f.Suspends })
	slices.SortStableFunc(targets, func(a, b *ir.Func) int { return slices.Index(h.Funcs, a) - slices.Index(h.Funcs, b) })
	native := e.Clone()
	native.Call.Callees, native.Call.Foreign = nil, true
	chain := []*ir.Stmt{h.nativeCall(native, into)}
	for _, f := range slices.Backward(targets) {
		record := h.f.Temp("closure", f.Self.Type)
		test := ir.When(ir.Binary(ir.Ref(record), token.NEQ, ir.Nil()))
		test.Body, test.Else = h.collect(func() { h.enter(e.Clone(), f, []*ir.Expr{ir.Ref(record)}, into) }), chain
		chain = []*ir.Stmt{ir.Let(record, recordOf(e.Args[0].Clone(), f)), test}
	}
	h.emit(chain...)
}

func recordOf(value *ir.Expr, f *ir.Func) *ir.Expr {
	return &ir.Expr{Op: ir.OpRecordOf, Pos: value.Pos, Type: f.Self.Type, Func: f, Args: []*ir.Expr{value}}
}

func cloned(list []*ir.Expr) (clones []*ir.Expr) {
	for _, e := range list {
		clones = append(clones, e.Clone())
	}
	return clones
}

// enter emits the Call of f that e makes.
func (h *hoister) enter(e *ir.Expr, f *ir.Func, self, into []*ir.Expr) {
	args := e.Args[1:]
	if fixed := len(f.Params) - 1; f.Variadic && !e.Spread {
		rest := ir.Zero(f.Params[fixed].Type)
		if len(args) > fixed {
			rest.Op, rest.Args = ir.OpComposite, args[fixed:]
		}
		args = append(args[:fixed:fixed], rest)
	}
	if e.Call.Deferred != nil && f.Recovers {
		h.emit(ir.Set(ir.Ref(h.deferrer()), ir.Addr(ir.Ref(e.Call.Deferred))))
	}
	h.emit(&ir.Stmt{Kind: ir.Call, Pos: e.Pos, Name: e.Label, Func: f, Args: append(self, args...), Lhs: cloned(into)})
}

// nativeCall returns the statement that evaluates e, which does not suspend.
func (h *hoister) nativeCall(e *ir.Expr, into []*ir.Expr) *ir.Stmt {
	if e.Op == ir.OpCall && e.Call.Deferred != nil && mayRecover(e) {
		return &ir.Stmt{Kind: ir.Rescue, Pos: e.Pos, Lhs: []*ir.Expr{ir.Ref(e.Call.Deferred)}, Args: []*ir.Expr{e}}
	}
	if !slices.ContainsFunc(into, func(e *ir.Expr) bool { return e.Op != ir.OpBlank }) {
		return ir.Do(e)
	}
	return &ir.Stmt{Kind: ir.Assign, Pos: e.Pos, Tok: token.ASSIGN, Lhs: cloned(into), Args: []*ir.Expr{e}}
}

func mayRecover(call *ir.Expr) bool {
	if fn, ok := call.Args[0].Obj.(*types.Func); ok && fn.Pkg() != nil && fn.Pkg().Path() == "sync" {
		return false
	}
	recovers := call.Call.Foreign
	for _, f := range call.Call.Callees {
		ir.WalkExprs(f.Body, func(e *ir.Expr) { recovers = recovers || isRecover(e) })
	}
	return recovers
}
