package build

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/duffgen/duffgen/gen/ir"
)

// measure returns a call of unsafe.Sizeof, Alignof or Offsetof, or nil if
// builtin is none of them. The result depends on the architecture, so the call
// stays; but its operand is not evaluated, and must not count as used:
//
//	unsafe.Sizeof(f())   =>   unsafe.Sizeof(*new(T))
func (s *scope) measure(e *ast.CallExpr, builtin types.Object) *ir.Expr {
	call := func(operand *ir.Expr) *ir.Expr {
		return &ir.Expr{Op: ir.OpBuiltin, Type: types.Typ[types.Uintptr], Obj: builtin, Text: "unsafe." + builtin.Name(), Args: []*ir.Expr{operand}}
	}
	pointerTo := func(t types.Type) *ir.Expr {
		return ir.Builtin("new", types.NewPointer(t), &ir.Expr{Op: ir.OpType, Type: t})
	}
	var size *ir.Expr
	switch builtin.Name() {
	case "Sizeof", "Alignof":
		size = call(ir.Deref(pointerTo(types.Default(s.typeOf(e.Args[0])))))
	case "Offsetof":
		// The offset of a promoted field counts from the outer struct.
		selector := ast.Unparen(e.Args[0]).(*ast.SelectorExpr)
		t := s.typeOf(selector.X)
		if pointer, ok := ir.Core(t).(*types.Pointer); ok {
			t = pointer.Elem()
		}
		for _, i := range s.pkg.Info.Selections[selector].Index() {
			field := ir.Field(pointerTo(t), i)
			if t = field.Type; size == nil {
				size = call(field)
			} else {
				size = ir.Binary(size, token.ADD, call(field))
			}
		}
	default:
		return nil
	}
	if s.pkg.Info.Types[e].Value == nil {
		return s.variable(size)
	}
	return size
}

// becomesConstant reports whether call is a len or cap whose operand is an
// array only now that it has its type arguments.
func (s *scope) becomesConstant(e *ast.CallExpr, call *ir.Expr) bool {
	if call.Text != "len" && call.Text != "cap" || !isTypeParam(s.pkg.Info.TypeOf(e.Args[0])) {
		return false
	}
	switch call.Args[0].Type.Underlying().(type) {
	case *types.Array, *types.Pointer:
		return true
	}
	return false
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// variable keeps e from being a constant. What depends on a type parameter is
// none, and may overflow or divide by zero where a constant would not compile.
func (s *scope) variable(e *ir.Expr) *ir.Expr { return ir.CallOf(s.runtime.Member("Value", e.Type), e) }
