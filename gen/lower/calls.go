package lower

import (
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// Calls. A recursive call whose results are returned at once takes over its
// caller's frame. After any other, the caller looks whether the callee left by
// unwinding, and if so goes to its own landing. So does a call that would be
// too deep, which is what a Call's Target is for.

func (l *lowering) finishCalls() {
	for _, f := range l.machineFuncs() {
		if f.Cycle != 0 && !f.Catches {
			markTails(f, f.Body, nil)
		}
		f.Body = ir.Rewrite(f.Body, func(s *ir.Stmt) (out []*ir.Stmt) {
			if s.Kind != ir.Call {
				return []*ir.Stmt{s}
			}
			if l.Guarded || slices.ContainsFunc(s.Args, mayWrite) {
				out = evaluateArgs(f, s)
			}
			if s.Tail {
				s.Lhs = nil
				return append(out, s)
			}
			s.Target = f.Landing
			return slices.Concat(out, []*ir.Stmt{s}, l.checkUnwinding(f))
		})
	}
}

func mayWrite(e *ir.Expr) bool {
	return e.Any(func(e *ir.Expr) bool { return e.Addressed() != nil })
}

// evaluateArgs keeps an argument that panics, or changes a variable, from
// finding the call half made.
func evaluateArgs(f *ir.Func, call *ir.Stmt) []*ir.Stmt {
	var vars []*ir.Var
	var values []*ir.Expr
	for i, arg := range call.Args {
		if arg.Const == nil && arg.Op != ir.OpZero && arg.Op != ir.OpVar {
			param := call.Func.Inputs()[i]
			v := f.Temp(param.Name, param.Type)
			vars, values, call.Args[i] = append(vars, v), append(values, arg), ir.Ref(v)
		}
	}
	if len(vars) == 0 {
		return nil
	}
	return []*ir.Stmt{ir.Define(vars, values...).At(call.Pos)}
}

// markTails marks the tail calls in list. next is the Return that follows the
// list, or nil if something else does.
func markTails(f *ir.Func, list []*ir.Stmt, next *ir.Stmt) {
	for _, s := range slices.Backward(list) {
		switch s.Kind {
		case ir.Return:
			next = s
			continue
		case ir.Label:
			continue
		case ir.Call:
			s.Tail = next != nil && s.Func.Cycle == f.Cycle && returnsResults(f, s, next)
		case ir.Loop, ir.Range:
			markTails(f, s.Body, nil)
		default:
			markTails(f, s.Body, next)
			markTails(f, s.Else, next)
			for _, c := range s.Cases {
				if !c.Fallthrough {
					markTails(f, c.Body, next)
				}
			}
		}
		next = nil
	}
}

func returnsResults(f *ir.Func, call, next *ir.Stmt) bool {
	return len(f.Results) == 0 ||
		slices.EqualFunc(call.Lhs, next.Args, func(a, b *ir.Expr) bool { return a.Op == ir.OpVar && a.Var == b.Var }) &&
			slices.EqualFunc(f.Results, call.Func.Results, func(a, b *ir.Var) bool { return types.Identical(a.Type, b.Type) })
}
