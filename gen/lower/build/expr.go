package build

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec"
)

func (s *scope) typeOf(e ast.Expr) types.Type { return s.subst(s.pkg.Info.TypeOf(e)) }

func (s *scope) exprs(list []ast.Expr) []*ir.Expr {
	var out []*ir.Expr
	for _, e := range list {
		out = append(out, s.expr(e))
	}
	return out
}

func (s *scope) expr(source ast.Expr) *ir.Expr {
	if source == nil {
		return ir.Blank()
	}
	source = ast.Unparen(source)
	info := s.pkg.Info.Types[source]
	if info.IsType() {
		return &ir.Expr{Op: ir.OpType, Pos: source.Pos(), Type: s.typeOf(source)}
	}
	e := s.operation(source)
	if e.Type == nil || info.Value != nil {
		e.Type = s.typeOf(source)
	}
	// A constant is printed as it was written, so that math.MaxInt is right on
	// any architecture. But len(array) must not count as a use of the array.
	if e.Const = info.Value; e.Const != nil && e.Op == ir.OpBuiltin && e.Obj == nil && len(e.Args) == 1 && e.Args[0].Const == nil {
		e = literal(e.Const, ir.IntType)
	}
	e.Pos = source.Pos()
	return e
}

func (s *scope) operation(source ast.Expr) *ir.Expr {
	switch e := source.(type) {
	case *ast.BasicLit:
		if e.Kind == token.STRING {
			// A raw string would put the spec's line ends into the output.
			text, _ := strconv.Unquote(e.Value)
			return &ir.Expr{Op: ir.OpLiteral, Text: strconv.Quote(text)}
		}
		return &ir.Expr{Op: ir.OpLiteral, Text: e.Value}
	case *ast.Ident:
		return s.ident(e)
	case *ast.FuncLit:
		return s.closure(e, "")
	case *ast.CompositeLit:
		return s.composite(e)
	case *ast.SelectorExpr:
		return s.selector(e)
	case *ast.IndexExpr, *ast.IndexListExpr:
		if c, ok := s.namedFunc(e); ok {
			return s.funcValue(c, e)
		}
		index := e.(*ast.IndexExpr)
		return &ir.Expr{Op: ir.OpIndex, Args: s.exprs([]ast.Expr{index.X, index.Index})}
	case *ast.SliceExpr:
		args := []ast.Expr{e.X, e.Low, e.High}
		if e.Slice3 {
			args = append(args, e.Max)
		}
		return &ir.Expr{Op: ir.OpSlice, Args: s.exprs(args)}
	case *ast.TypeAssertExpr:
		x, t := s.expr(e.X), s.typeOf(e.Type)
		if !canHold(x.Type, t) {
			x = ir.Convert(types.NewInterfaceType(nil, nil).Complete(), x)
		}
		return &ir.Expr{Op: ir.OpAssert, Args: []*ir.Expr{x}, Types: []types.Type{t}}
	case *ast.CallExpr:
		return s.call(e)
	case *ast.StarExpr:
		return ir.Deref(s.expr(e.X))
	case *ast.UnaryExpr:
		switch e.Op {
		case token.AND:
			return ir.Addr(s.expr(e.X))
		case token.ARROW:
			return &ir.Expr{Op: ir.OpReceive, Args: []*ir.Expr{s.expr(e.X)}}
		}
		return &ir.Expr{Op: ir.OpUnary, Tok: e.Op, Args: []*ir.Expr{s.expr(e.X)}}
	case *ast.BinaryExpr:
		return &ir.Expr{Op: ir.OpBinary, Tok: e.Op, Args: s.exprs([]ast.Expr{e.X, e.Y})}
	}
	panic(fmt.Sprintf("unexpected expression %T", source))
}

var intrinsics = map[load.Intrinsic]ir.Intrinsic{
	load.Yield: ir.Yield, load.TryYield: ir.TryYield, load.Receive: ir.TryReceive, load.Pause: ir.Pause,
	load.Consume: ir.Consume, load.Fuel: ir.FuelLeft, load.SetFuel: ir.SetFuel, load.TryPause: ir.TryPause, load.Throw: ir.Throw,
	load.Starve: ir.Starve,
}

func (s *scope) ident(id *ast.Ident) *ir.Expr {
	if id.Name == "_" {
		return ir.Blank()
	}
	obj := s.pkg.Info.ObjectOf(id)
	if v := s.vars[obj]; v != nil {
		return ir.Ref(v)
	}
	if intrinsic := intrinsics[s.pkg.Intrinsics[obj]]; intrinsic != ir.NoIntrinsic {
		return s.intrinsicValue(id.Name, intrinsic, ir.SignatureOf(s.typeOf(id)))
	}
	if s.pkg.Intrinsics[obj] != load.NotIntrinsic {
		s.errorf(id.Pos(), "%s can only be called, as a statement of its own", id.Name)
	}
	switch obj := obj.(type) {
	case *types.Nil:
		return ir.Nil()
	case *types.Func:
		c, _ := s.namedFunc(id)
		return s.funcValue(c, id)
	case *types.Const:
		if obj.Pkg() == nil {
			return literal(s.pkg.Info.Types[id].Value, obj.Type())
		}
		if obj.Parent() != obj.Pkg().Scope() {
			return s.localConst(obj)
		}
	}
	return ir.Global(obj)
}

// maxInlinedConst bounds the size of a local constant that is written out as
// an expression at each use. Past it, only the value is.
const maxInlinedConst = 32

func (s *scope) localConst(c *types.Const) *ir.Expr {
	t := s.subst(c.Type())
	value := literal(c.Val(), t)
	if source := s.consts[c]; source != nil {
		written, size := s.expr(source), 0
		if written.Walk(func(*ir.Expr) { size++ }); size <= maxInlinedConst {
			value = written
		} else {
			delete(s.consts, c)
		}
		if !ir.Is(t, types.IsUntyped) && (value.Op != ir.OpConvert || !types.Identical(value.Type, t)) {
			value = ir.Convert(t, value)
		}
	}
	return value
}

// literal returns a constant of type t, which may be untyped.
func literal(value constant.Value, t types.Type) *ir.Expr {
	text := func(text string) *ir.Expr { return &ir.Expr{Op: ir.OpLiteral, Type: t, Text: text, Const: value} }
	var e *ir.Expr
	switch {
	case ir.Is(t, types.IsComplex):
		part := func(v constant.Value) *ir.Expr { return literal(v, types.Typ[types.UntypedFloat]) }
		e = ir.Builtin("complex", t, part(constant.Real(value)), part(constant.Imag(value)))
	case ir.Is(t, types.IsFloat):
		value := constant.ToFloat(value)
		if e = text(value.ExactString()); constant.Num(value).Kind() == constant.Int {
			e = ir.Binary(text(constant.Num(value).ExactString()+".0"), token.QUO, text(constant.Denom(value).ExactString()))
		}
	case t == types.Typ[types.UntypedRune]:
		e = ir.Binary(text(`'\x00'`), token.ADD, text(value.ExactString()))
	default:
		e = text(value.ExactString())
	}
	if e.Const = value; !ir.Is(t, types.IsUntyped) {
		return ir.Convert(t, e)
	}
	return e
}

func (s *scope) selector(e *ast.SelectorExpr) *ir.Expr {
	selection := s.pkg.Info.Selections[e]
	if selection == nil {
		return s.ident(e.Sel)
	}
	switch selection.Kind() {
	case types.MethodVal:
		return s.methodValue(s.method(s.expr(e.X), selection.Obj()))
	case types.MethodExpr:
		fn, t := selection.Obj().(*types.Func), s.typeOf(e.X)
		origin := ir.Origin{Instance: "value " + t.String() + "." + fn.Name(), Pos: e.Pos()}
		if !s.wrapsValue(origin.Instance, fn) {
			return &ir.Expr{Op: ir.OpMethodExpr, Types: []types.Type{t}, Obj: fn}
		}
		return s.wrap(fn.Name(), origin, s.typeOf(e), func(args []*ir.Expr) *ir.Expr {
			return s.callMethod(s.method(args[0], fn), args[1:])
		})
	default:
		x := s.expr(e.X)
		for _, i := range selection.Index() {
			x = ir.Field(x, i)
		}
		return x
	}
}

// funcValue returns a declared function as a value.
func (s *scope) funcValue(c callee, at ast.Expr) *ir.Expr {
	value := ir.Global(c.fn, c.typeArgs...)
	origin := ir.Origin{Instance: "value " + c.key(), Pos: at.Pos()}
	var f *ir.Func
	s.opaquely(func() { f = s.compiled(c) })
	if f == nil && (len(c.typeArgs) == 0 || !s.wrapsValue(origin.Instance, c.fn)) {
		return value
	}
	return s.wrap(c.name(), origin, value.Type, func(args []*ir.Expr) *ir.Expr {
		if f == nil {
			return ir.CallOf(value, args...)
		}
		return ir.CallOf(ir.FuncValue(f), args...)
	})
}

// closure builds a function literal. name is that of the variable it is for.
func (s *scope) closure(e *ast.FuncLit, name string) *ir.Expr {
	outer := s.body
	if name == "" || name == "_" {
		name = s.closureName("func")
	}
	f := s.newFunc(name, e.Pos(), s.fn)
	s.enter(f, s.closureMode(f, e.Pos()))
	s.signature(s.pkg.Info.TypeOf(e).(*types.Signature))
	f.Body = s.stmts(e.Body.List)
	s.body = outer
	return ir.FuncValue(f)
}

// closureMode returns the mode of the closure f, which is written at pos.
func (s *scope) closureMode(f *ir.Func, pos token.Pos) spec.Preempt {
	if f.Place = (ir.Origin{Instance: s.key, Pos: pos}); s.Unfuelled[f.Place] {
		return spec.Opaque
	}
	if s.mode.Fuelled() {
		return s.modeNamed(f.Name, s.mode)
	}
	return s.mode
}

func (s *scope) closureName(kind string) string {
	*s.closures++
	return s.owner.Name + "." + kind + strconv.Itoa(*s.closures)
}

func (s *scope) composite(e *ast.CompositeLit) *ir.Expr {
	out := &ir.Expr{Op: ir.OpComposite, Type: s.typeOf(e), Elided: e.Type == nil}
	fields, written := ir.StructOf(out.Type), ir.StructOf(s.pkg.Info.TypeOf(e))
	for _, element := range e.Elts {
		pair, keyed := element.(*ast.KeyValueExpr)
		if !keyed {
			out.Args = append(out.Args, s.expr(element))
			continue
		}
		entry := &ir.Expr{Op: ir.OpKeyed, Pos: pair.Pos(), Type: ir.Void}
		if fields == nil {
			entry.Args = append(entry.Args, s.expr(pair.Key))
		} else {
			for i := range written.NumFields() {
				if written.Field(i).Name() == pair.Key.(*ast.Ident).Name {
					entry.Obj = fields.Field(i)
				}
			}
		}
		entry.Args = append(entry.Args, s.expr(pair.Value))
		out.Args = append(out.Args, entry)
	}
	return out
}
