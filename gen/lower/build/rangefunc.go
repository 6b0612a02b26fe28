package build

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/spec"
)

// A range over a function is a call with the loop's body as a closure. A
// variable tells the code after the call how the body was left:
//
//	for v := range seq {            exit := 0
//		if bad(v) {                 seq(func(v int) bool {
//			continue outer              if bad(v) {
//		}                                   exit = 4711
//		yield(v)                            return false
//	}                                   }
//	                                    yield(v)
//	                                    return true
//	                                })
//	                                if exit == 4711 { continue outer }
//
// The same variable catches an iterator that goes on after false, or swallows
// a panic of the body. A return first sets the enclosing function's results.
//
// A body that only hands its items to another callback is left out. Recursive
// iterators are written that way, and would otherwise pass each item up
// through every level:
//
//	for v := range left.All() {     left.All()(yield)
//		if !yield(v) { return }     if stopped(yield) { return }
//	}

// The values of the exit variable. Each jump out of the loop has a higher one.
const (
	insideBody = iota - 1
	betweenPasses
	loopEnded
)

func (s *scope) rangeFunc(loop *ast.RangeStmt, label string) []*ir.Stmt {
	origin := ir.Origin{Instance: s.key, Pos: loop.For}
	if call := s.yieldsAgain(loop); call != nil {
		return []*ir.Stmt{ir.Do(call)}
	}
	if s.Needed != nil && !s.Needed[origin] {
		x, mode := s.expr(loop.X), s.mode
		if x.Op == ir.OpCall {
			// A pause here would have to save an iterator that is not compiled.
			x.Call.Charged = false
		}
		if s.Unfuelled[origin] {
			s.mode = spec.Opaque
		}
		native := s.rangeBody(loop, label)
		native.Args, s.mode = []*ir.Expr{x}, mode
		return one(native)
	}
	if !s.Unforwarded[origin] {
		if forwarded := s.forwardedRange(loop, origin); forwarded != nil {
			return forwarded
		}
	}

	outer := s.body
	exit := s.fn.Temp("exit", ir.IntType)
	exit.Pos = loop.For
	f := s.newFunc(s.closureName("range"), loop.For, s.fn)
	f.Exit, f.Results = exit, []*ir.Var{{Type: ir.BoolType, Owner: f}}
	s.fn, s.point, s.mode = f, "", s.closureMode(f, loop.For)
	f.Opaque = s.mode == spec.Opaque
	shape := s.rangeBody(loop, label)
	s.body = outer
	f.Params = shape.Vars
	for _, t := range ir.RangeTypes(s.typeOf(loop.X))[len(f.Params):] {
		f.Params = append(f.Params, f.Temp("_", t))
	}
	jumps := leaveBody(f, shape, s.owner)
	f.Body = slices.Insert(f.Body, 0, s.misuse(exit, token.NEQ, betweenPasses, "RangeContinued"), setExit(exit, insideBody))

	block := ir.Group(
		ir.Let(exit, ir.Int(betweenPasses)),
		s.rangeCall(loop, origin, ir.FuncValue(f)),
		s.misuse(exit, token.EQL, insideBody, "RangeRecovered"))
	for _, code := range slices.Sorted(maps.Keys(jumps)) {
		block.Body = append(block.Body, ir.When(ir.Binary(ir.Ref(exit), token.EQL, ir.Int(code)), jumps[code]))
	}
	block.Body = append(block.Body, setExit(exit, loopEnded))
	return []*ir.Stmt{block}
}

func setExit(exit *ir.Var, value int) *ir.Stmt { return ir.Set(ir.Ref(exit), ir.Int(value)) }

func (s *scope) misuse(exit *ir.Var, compare token.Token, value int, fault string) *ir.Stmt {
	return ir.When(ir.Binary(ir.Ref(exit), compare, ir.Int(value)), ir.Do(ir.Builtin("panic", ir.Void, s.runtime.Member(fault))))
}

func (s *scope) rangeCall(loop *ast.RangeStmt, origin ir.Origin, callback *ir.Expr) *ir.Stmt {
	var call *ir.Expr
	if s.Pulled[origin] {
		items := ir.RangeTypes(s.typeOf(loop.X))
		iterator := s.expr(loop.X)
		pull := s.compiled(s.prelude("pull"+strconv.Itoa(len(items)), items...))
		call = ir.CallOf(ir.FuncValue(pull), ir.Convert(pull.Params[0].Type, iterator), callback)
		call.Pos, call.Label = loop.X.Pos(), s.point
	} else {
		call = s.iterate(loop.X, callback)
	}
	call.Call.Range, callback.Callback = origin, true
	return ir.Do(call)
}

// leaveBody makes the statements of loop the body of f, and returns the jumps
// that leave it, by their exit values.
func leaveBody(f *ir.Func, loop *ir.Stmt, owner *ir.Func) map[int]*ir.Stmt {
	inside, jumps := map[*ir.Stmt]bool{}, map[int]*ir.Stmt{}
	ir.Walk(loop.Body, func(s *ir.Stmt) { inside[s] = true })
	leave := func(value int) []*ir.Stmt {
		return []*ir.Stmt{setExit(f.Exit, value), ir.Returning(ir.Bool(value == betweenPasses))}
	}
	f.Body = ir.Rewrite(loop.Body, func(s *ir.Stmt) (out []*ir.Stmt) {
		switch {
		case s.Kind != ir.Return && (s.Target == nil || inside[s.Target]):
			return []*ir.Stmt{s}
		case s.Target == loop && s.Kind == ir.Continue:
			return leave(betweenPasses)
		case s.Target == loop:
			return leave(loopEnded)
		case len(s.Args) > 0:
			out = []*ir.Stmt{{Kind: ir.Assign, Pos: s.Pos, Tok: token.ASSIGN, Lhs: ir.Refs(owner.Results), Args: s.Args}}
			s.Args = nil
		}
		code := exitCode(s)
		for jumps[code] != nil && (jumps[code].Kind != s.Kind || jumps[code].Target != s.Target) {
			code++
		}
		jumps[code] = cmp.Or(jumps[code], s)
		return append(out, leave(code)...)
	})
	f.Body = append([]*ir.Stmt{ir.Group(f.Body...)}, leave(betweenPasses)...)
	return jumps
}

// exitCode is saved while the iterator winds down, so it depends on the jump alone, and
// not on the others that a later version may have.
func exitCode(jump *ir.Stmt) int {
	if jump.Kind == ir.Return {
		return loopEnded + 1
	}
	const codes = 10_000
	keyword := map[ir.Kind]string{ir.Break: "break ", ir.Continue: "continue ", ir.Goto: "goto "}[jump.Kind]
	return loopEnded + 2 + int(crc32.ChecksumIEEE([]byte(keyword+jump.Target.Name))%codes)
}

// forwardedRange builds a loop whose body is if !callback(v) { return }, or
// { break }. It returns nil for any other.
func (s *scope) forwardedRange(loop *ast.RangeStmt, origin ir.Origin) []*ir.Stmt {
	if len(loop.Body.List) != 1 {
		return nil
	}
	test, ok := loop.Body.List[0].(*ast.IfStmt)
	if !ok || test.Init != nil || test.Else != nil || len(test.Body.List) != 1 {
		return nil
	}
	not, ok := ast.Unparen(test.Cond).(*ast.UnaryExpr)
	if !ok {
		return nil
	}
	call, ok := ast.Unparen(not.X).(*ast.CallExpr)
	if !ok || !s.passesOn(loop, call) {
		return nil
	}
	id, _ := call.Fun.(*ast.Ident)
	callback := s.vars[s.pkg.Info.Uses[id]]
	if callback == nil || !types.Identical(callback.Type, ir.SignatureOf(s.typeOf(loop.X)).Params().At(0).Type()) {
		return nil
	}
	var after []*ir.Stmt
	switch leave := test.Body.List[0].(type) {
	case *ast.ReturnStmt:
		if slices.ContainsFunc(leave.Results, func(e ast.Expr) bool { return s.pkg.Info.Types[e].Value == nil }) ||
			len(leave.Results) > 0 && s.owner.Results[0].Name != "" {
			return nil
		}
		after = s.stmt(leave)
	case *ast.BranchStmt:
		if leave.Tok != token.BREAK || leave.Label != nil {
			return nil
		}
	default:
		return nil
	}
	stopped := &ir.Expr{
		Op: ir.OpIntrinsic, Intrinsic: ir.Stopped, Type: ir.BoolType,
		Args: []*ir.Expr{ir.Ref(callback)}, Call: &ir.CallInfo{Range: origin},
	}
	return []*ir.Stmt{s.rangeCall(loop, origin, ir.Ref(callback)), ir.When(stopped, after...)}
}

// passesOn reports whether the arguments of call are just the loop's variables.
func (s *scope) passesOn(loop *ast.RangeStmt, call *ast.CallExpr) bool {
	return loop.Tok == token.DEFINE && slices.EqualFunc(rangeOperands(loop), call.Args, func(variable, arg ast.Expr) bool {
		id, ok := arg.(*ast.Ident)
		return ok && s.pkg.Info.Uses[id] == s.pkg.Info.Defs[variable.(*ast.Ident)]
	})
}
