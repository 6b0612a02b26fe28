package build

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec"
)

// Fuel. Each function is built in a mode, which says where it spends:
//
//	for i := range n {           for i := range n {
//		sum += weigh(i)              SPEND
//	}                                sum += CHARGED weigh(i)
//
// A function is charged for where it is called, so one with no loop or call of
// its own is left as it is, and Go can still inline it. Whatever may be called
// from outside the machine is built as Opaque: it runs to completion.

// modeOf returns the mode in which c is compiled when it is called from here.
func (s *scope) modeOf(c callee) spec.Preempt {
	switch {
	case !s.gen.Source.Preempt.Fuelled() && !s.usesIntrinsics(c.fn):
		return spec.Steady
	case slices.Contains(s.gen.Externs, c.fn):
		return spec.Opaque
	case !s.mode.Fuelled():
		return s.mode
	case c.forced:
		return spec.Manual
	case s.pkg.InPrelude(c.fn.Pos()):
		return min(s.mode, spec.Loops)
	case c.fn != s.gen.Func && s.pkg.ShowsLocalTypes(c.fn) && !s.usesIntrinsics(c.fn):
		// A copy would have types of its own, and that would show.
		return s.modeNamed(load.FuncName(c.fn), spec.Opaque)
	}
	return s.modeNamed(load.FuncName(c.fn), s.gen.Source.Preempt)
}

func (r *round) modeNamed(name string, otherwise spec.Preempt) spec.Preempt {
	for _, callee := range r.gen.Source.Callees {
		if callee.Name.Value == name {
			return callee.Preempt
		}
	}
	return otherwise
}

// opaquely runs build with no fuel and no intrinsics of plain Go.
func (s *scope) opaquely(build func()) {
	mode := s.mode
	s.mode = spec.Opaque
	build()
	s.mode = mode
}

// usesIntrinsics reports whether fn, or a function that it mentions, calls one
// of the runtime's intrinsics.
func (b *Builder) usesIntrinsics(fn *types.Func) bool {
	if b.intrinsicUsers == nil {
		b.intrinsicUsers = b.pkg.Reaching(func(used *types.Func) bool {
			return used.Pkg() == b.gen.Spec.Runtime && used.Signature().Recv() == nil && load.PlainIntrinsics[used.Name()] != load.NotIntrinsic
		})
	}
	return b.intrinsicUsers[fn]
}

// spend returns what a pass of a loop, or a goto, starts with.
func (s *scope) spend(pos token.Pos) []*ir.Stmt {
	if s.mode != spec.Loops && s.mode != spec.Calls {
		return nil
	}
	return one(ir.Do(&ir.Expr{Op: ir.OpIntrinsic, Pos: pos, Intrinsic: ir.Spend, Type: ir.Void, Soft: true, Label: s.point}))
}

// charge marks a call of c as one that spends.
func (s *scope) charge(call *ir.Expr, c callee) *ir.Expr {
	call.Call.Charged = s.mode == spec.Calls && s.pkg.Funcs[c.fn] != nil && !s.pkg.InPrelude(c.fn.Pos()) && s.modeOf(c) != spec.Opaque
	return call
}

// shared returns a call that advances another generator on this one's fuel, or
// nil if m is no such method.
func (s *scope) shared(m method, args []*ir.Expr) *ir.Expr {
	if _, isGenerator := load.IsGenerator(m.recv.Type); !isGenerator || !s.mode.Fuelled() || s.sharing || methodOf(m.recv.Type, "SetFuel") == nil {
		return nil
	}
	typeArgs := []types.Type{itemType(m.recv.Type), m.recv.Type}
	switch m.fn.Name() {
	case "Next", "Throw", "Fill":
	case "Send":
		typeArgs = append(typeArgs, m.fn.Signature().Params().At(0).Type())
	default:
		return nil
	}
	// A delegate's pauses are passed on by the loop that drives it.
	return s.callFunc(s.prelude("shared"+m.fn.Name(), typeArgs...), append([]*ir.Expr{m.recv, ir.Bool(!s.delegating)}, args...)...)
}

var hooks = map[load.Intrinsic]ir.Hook{
	load.OnSuspend: ir.OnSuspend, load.OnResume: ir.OnResume, load.OnReturn: ir.OnReturn, load.OnClose: ir.OnClose,
	load.OnExit: ir.OnExit, load.OnRestore: ir.OnRestore, load.OnRelease: ir.OnRelease,
}

// hook returns the statement for a call that sets a hook, or nil for any other.
// It is a Defer, since it too holds until its function returns.
func (s *scope) hook(call *ast.CallExpr, deferred bool) *ir.Stmt {
	intrinsic, plain := s.intrinsic(ast.Unparen(call.Fun))
	kind := hooks[intrinsic]
	if kind == ir.NoHook {
		return nil
	}
	if underDefer := plain && (kind == ir.OnReturn || kind == ir.OnExit); underDefer && !deferred {
		s.errorf(call.Pos(), "this hook is written under defer, so that it also runs when the function is not compiled")
	} else if deferred && !underDefer {
		s.errorf(call.Pos(), "this hook is not written under defer")
	}
	stmt := &ir.Stmt{Kind: ir.Defer, Pos: call.Pos(), Func: s.owner, Hook: kind, Soft: plain}
	s.opaquely(func() { stmt.Args = []*ir.Expr{ir.CallOf(s.expr(call.Args[0]))} })
	return stmt
}
