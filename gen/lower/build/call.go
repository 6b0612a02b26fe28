package build

import (
	"go/ast"
	"go/types"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec"
)

// preludeIntrinsics are the prelude's functions that have no body of their own.
var preludeIntrinsics = map[string]load.Intrinsic{
	preludePrefix + "tryYield":  load.TryYield,
	preludePrefix + "ask":       load.TryYield,
	preludePrefix + "receive":   load.Receive,
	preludePrefix + "tryPause":  load.TryPause,
	preludePrefix + "starve":    load.Starve,
	preludePrefix + "throw":     load.Throw,
	preludePrefix + "onRelease": load.OnRelease,
}

func (s *scope) call(e *ast.CallExpr) *ir.Expr {
	fun := ast.Unparen(e.Fun)
	intrinsic, plain := s.intrinsic(fun)
	var call *ir.Expr
	switch info := s.pkg.Info.Types[fun]; {
	case s.pkg.Delegations[e]:
		return s.delegation(e)
	case info.IsType():
		return s.conversion(e)
	case info.IsBuiltin():
		call = &ir.Expr{Op: ir.OpBuiltin}
		if qualified, ok := fun.(*ast.SelectorExpr); ok {
			call.Obj = s.pkg.Info.Uses[qualified.Sel]
		} else if call.Text = fun.(*ast.Ident).Name; s.pkg.Info.Uses[fun.(*ast.Ident)].Pkg() != nil {
			call.Obj = s.pkg.Info.Uses[fun.(*ast.Ident)]
		}
		if call.Obj != nil {
			if size := s.measure(e, call.Obj); size != nil {
				return size
			}
			call.Text = "unsafe." + call.Obj.Name()
		}
		call.Args = s.exprs(e.Args)
		if s.becomesConstant(e, call) {
			call.Type = ir.IntType
			return s.variable(call)
		}
	case intrinsics[intrinsic] != ir.NoIntrinsic:
		call = &ir.Expr{Op: ir.OpIntrinsic, Intrinsic: intrinsics[intrinsic], Soft: plain, Args: s.exprs(e.Args), Label: s.point}
		if call.Intrinsic == ir.Pause && !s.gen.Reports() {
			s.errorf(e.Pos(), "pause needs a generator with an error result or preempt, or else All and the Seq function would hide it").
				Notef("add `returns: error` or `preempt: manual` to %s", s.gen.Source.Name.Value)
		}
	case len(e.Args) == 1 && !e.Ellipsis.IsValid() && isIterator(s.typeOf(fun)):
		return s.iterate(fun, s.expr(e.Args[0]))
	default:
		call = s.callWith(fun, func() []*ir.Expr { return s.exprs(e.Args) })
	}
	call.Spread = e.Ellipsis.IsValid()
	return call
}

func (s *scope) conversion(e *ast.CallExpr) *ir.Expr {
	converted := ir.Convert(s.typeOf(e.Fun), s.expr(e.Args[0]))
	// T(0) - 1 wraps around, but would not compile once T is replaced.
	if isTypeParam(s.pkg.Info.TypeOf(e.Fun)) && converted.Const != nil {
		return s.variable(converted)
	}
	return converted
}

// intrinsic returns the one that fun names, and whether it is one of plain Go.
func (s *scope) intrinsic(fun ast.Expr) (intrinsic load.Intrinsic, plain bool) {
	if id, ok := fun.(*ast.Ident); ok && s.pkg.Intrinsics[s.pkg.Info.Uses[id]] != load.NotIntrinsic {
		return s.pkg.Intrinsics[s.pkg.Info.Uses[id]], false
	}
	c, ok := s.namedFunc(fun)
	switch {
	case ok && s.pkg.InPrelude(c.fn.Pos()):
		return preludeIntrinsics[c.fn.Name()], false
	case ok && c.fn.Pkg() == s.runtime.Package && s.mode != spec.Opaque:
		intrinsic = load.PlainIntrinsics[c.fn.Name()]
		if needsFuel := intrinsic == load.Consume || intrinsic == load.Fuel || intrinsic == load.SetFuel; !needsFuel || s.mode.Fuelled() {
			return intrinsic, true
		}
	}
	return load.NotIntrinsic, false
}

// namedFunc returns the package-level function that e names.
func (s *scope) namedFunc(e ast.Expr) (callee, bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return s.namedFunc(e.X)
	case *ast.IndexListExpr:
		return s.namedFunc(e.X)
	case *ast.SelectorExpr:
		if s.pkg.Info.Selections[e] == nil {
			return s.namedFunc(e.Sel)
		}
	case *ast.Ident:
		if fn, ok := s.pkg.Info.Uses[e].(*types.Func); ok {
			c := callee{fn: fn}
			for t := range s.pkg.Info.Instances[e].TypeArgs.Types() {
				c.typeArgs = append(c.typeArgs, s.subst(t))
			}
			return c, true
		}
	}
	return callee{}, false
}

// namedMethod returns the method that e selects.
func (s *scope) namedMethod(e ast.Expr) (method, bool) {
	if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		if selection := s.pkg.Info.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
			return s.method(s.expr(selector.X), selection.Obj()), true
		}
	}
	return method{}, false
}

// callWith returns a call of fun. The arguments are built after fun, so that
// closures are numbered as they are written.
func (s *scope) callWith(fun ast.Expr, args func() []*ir.Expr) *ir.Expr {
	var call *ir.Expr
	if c, ok := s.namedFunc(fun); ok {
		call = s.callFunc(c, args()...)
	} else if m, ok := s.namedMethod(fun); ok {
		call = s.callMethod(m, args())
	} else {
		call = ir.CallOf(s.expr(fun), args()...)
		call.Call.Charged = s.mode == spec.Calls && !s.pkg.InPrelude(fun.Pos())
	}
	call.Pos, call.Label = fun.Pos(), s.point
	return call
}

func (s *scope) callFunc(c callee, args ...*ir.Expr) *ir.Expr {
	if f := s.compiled(c); f != nil {
		return s.charge(ir.CallOf(ir.FuncValue(f), args...), c)
	}
	return s.charge(ir.CallOf(ir.Global(c.fn, c.typeArgs...), args...), c)
}

func isIterator(t types.Type) bool {
	sig := ir.SignatureOf(t)
	return sig.Params().Len() == 1 && sig.Results().Len() == 0 && !sig.Variadic() &&
		ir.SignatureOf(sig.Params().At(0).Type()) != nil
}

// iterate returns the call iterator(callback), without making the iterator's
// closure where iterator is itself a call of something that we can compile.
func (s *scope) iterate(iterator ast.Expr, callback *ir.Expr) *ir.Expr {
	maker, ok := ast.Unparen(iterator).(*ast.CallExpr)
	if !ok || len(maker.Args) == 1 && len(ir.Values(s.typeOf(maker.Args[0]))) > 1 {
		return s.callWith(iterator, func() []*ir.Expr { return []*ir.Expr{callback} })
	}
	var call, made *ir.Expr
	fuse := func(c callee, args []*ir.Expr) {
		if f := s.fused(c); f != nil {
			call = s.charge(ir.CallOf(ir.FuncValue(f), append([]*ir.Expr{callback}, args...)...), c)
			call.Spread = maker.Ellipsis.IsValid()
		}
	}
	if c, ok := s.namedFunc(maker.Fun); ok {
		args := s.exprs(maker.Args)
		if construct, isSeq := constructorOfSeq(c); isSeq {
			source := ir.CallOf(ir.Global(construct, c.typeArgs...), args...)
			source.Pos, source.Spread = maker.Pos(), maker.Ellipsis.IsValid()
			call = s.consume("Seq", source, callback)
		} else if fuse(c, args); call == nil {
			made = s.callFunc(c, args...)
		}
	} else if m, ok := s.namedMethod(maker.Fun); ok {
		args := s.exprs(maker.Args)
		if _, isGenerator := load.IsGenerator(m.recv.Type); isGenerator && m.fn.Name() == "All" {
			call = s.consume("All", m.recv, callback)
		} else if fuse(m.callee(), append([]*ir.Expr{m.recv}, args...)); call == nil {
			made = s.callMethod(m, args)
		}
	} else {
		call = ir.CallOf(s.expr(maker), callback)
	}
	if made != nil {
		made.Pos, made.Label, made.Spread = maker.Pos(), s.point, maker.Ellipsis.IsValid()
		call = ir.CallOf(made, callback)
	}
	call.Pos, call.Label = maker.Pos(), s.point
	return call
}
