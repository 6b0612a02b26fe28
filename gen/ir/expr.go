package ir

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// Op is the kind of an expression.
type Op int

// The kinds of expression, with the fields that each uses.
const (
	OpLiteral    Op = iota // Text
	OpZero                 // the zero value of Type; nil, if Type is untyped nil
	OpBlank                // _, or a bound that a slice expression leaves out
	OpVar                  // Var
	OpGlobal               // Obj, instantiated with Types
	OpFunc                 // Func; Args point to what it captures
	OpType                 // Type, as the operand of a builtin or a type switch
	OpUnary                // Tok Args[0]
	OpBinary               // Args[0] Tok Args[1]
	OpAddr                 // &Args[0]
	OpDeref                // *Args[0]
	OpReceive              // <-Args[0]
	OpIndex                // Args[0][Args[1]]
	OpSlice                // Args[0][Args[1]:Args[2]], with Args[3] if it has three
	OpField                // Args[0].Obj
	OpMethod               // Args[0].Obj
	OpMethodExpr           // Types[0].Obj
	OpConvert              // Type(Args[0])
	OpAssert               // Args[0].(Types[0])
	OpComposite            // Type{Args}
	OpKeyed                // Args[0]: Args[1], or Obj: Args[0] for a field
	OpCall                 // Args[0](Args[1:])
	OpBuiltin              // Text(Args)
	OpIntrinsic            // Intrinsic(Args)
	OpRecordOf             // the Record of Args[0] if that is the closure Func, else nil
)

// An Intrinsic is an operation that only the machine can do.
type Intrinsic int

// The intrinsics. Those that start with Try give a thrown error as their last
// result; a reply, where Type has room for one, comes first.
const (
	NoIntrinsic Intrinsic = iota
	Yield                 // yield(item)
	TryYield              // tryYield(item)
	TryReceive            // receive()
	Pause                 // pause(cause...)
	TryPause              // pause(cause) on behalf of a delegate
	Starve                // stop with the status Args[0], for want of input
	Offer                 // the yield of a Go iterator, which returns whether to go on
	Stopped               // whether the callback Args[0] has returned false
	Throw                 // start to unwind with the error Args[0]
	Spend                 // wait for fuel, and spend a unit
	Refuel                // wait for fuel
	Consume               // consume(n)
	FuelLeft              // fuel()
	SetFuel               // setFuel(n)
)

// An Expr is an expression. Type is a tuple if it gives no value or several.
type Expr struct {
	Op   Op
	Pos  token.Pos
	Type types.Type
	Args []*Expr
	// Const is the value of a constant, on the architecture that was loaded.
	Const constant.Value

	Var       *Var
	Func      *Func
	Obj       types.Object
	Types     []types.Type
	Tok       token.Token
	Text      string
	Intrinsic Intrinsic
	// Spread is the ... of a call.
	Spread bool
	// Elided is set for a composite literal that leaves out its type.
	Elided bool
	// Soft marks an intrinsic that does nothing where it is not compiled.
	Soft bool
	// Cell marks the OpDeref that stands for a boxed or captured variable.
	Cell bool
	// Callback marks the argument that stands for the body of a range.
	Callback bool
	// Label is the source label that a call or an intrinsic stands under.
	Label string
	// Call describes an OpCall.
	Call *CallInfo
}

// CallInfo is what is known about a call.
type CallInfo struct {
	// Callees are the compiled functions that it can reach.
	Callees []*Func
	// Foreign is set if it can reach any other function, or nil.
	Foreign bool
	// Fallback is set for a call that is made only if no compiled one fits.
	Fallback bool
	// Charged is set if it spends fuel on the way in, and on the way out.
	Charged bool
	// Range is set if the call was written as a range over a function.
	Range Origin
	// Deferred is the runtimelib.Unwind that the callee's recover sees.
	Deferred *Var
}

// Direct returns the only function that the call can reach, or nil.
func (c *CallInfo) Direct() *Func {
	if len(c.Callees) == 1 && !c.Foreign {
		return c.Callees[0]
	}
	return nil
}

// Suspends reports whether e itself, apart from its operands, needs the machine.
func (e *Expr) Suspends() bool {
	return e.Op == OpIntrinsic ||
		e.Op == OpCall && (e.Call.Charged || slices.ContainsFunc(e.Call.Callees, func(f *Func) bool { return f.Suspends }))
}

// Clone returns a deep copy of e, which shares only variables and functions.
func (e *Expr) Clone() *Expr {
	c := *e
	c.Args = nil
	for _, arg := range e.Args {
		c.Args = append(c.Args, arg.Clone())
	}
	if e.Call != nil {
		info := *e.Call
		c.Call = &info
	}
	return &c
}

// Root returns the variable that e is, or is a field or array element of.
func (e *Expr) Root() *Var {
	switch e.Op {
	case OpVar:
		return e.Var
	case OpField, OpIndex:
		switch Core(e.Args[0].Type).(type) {
		case *types.Struct, *types.Array:
			return e.Args[0].Root()
		}
	}
	return nil
}

// Addressed returns the variable whose address e takes, or nil.
func (e *Expr) Addressed() *Var {
	if e.Op == OpAddr {
		return e.Args[0].Root()
	}
	if e.Op == OpSlice {
		if _, ok := Core(e.Args[0].Type).(*types.Array); ok {
			return e.Args[0].Root()
		}
	}
	return nil
}

// IsPath reports whether e names an env param or a package variable, a field
// of one, or the address of either.
func (e *Expr) IsPath() bool {
	switch e.Op {
	case OpVar:
		return e.Var.Role == Env
	case OpGlobal:
		_, ok := e.Obj.(*types.Var)
		return ok
	case OpField:
		return e.Args[0].IsPath()
	case OpAddr:
		return e.Args[0].Op != OpAddr && e.Args[0].IsPath()
	}
	return false
}

// Void is the type of a call that gives no value.
var Void = types.NewTuple()

// Frequent types.
var (
	BoolType  = types.Typ[types.Bool]
	IntType   = types.Typ[types.Int]
	ErrorType = types.Universe.Lookup("error").Type()
)

// Ref returns a use of v.
func Ref(v *Var) *Expr { return &Expr{Op: OpVar, Type: v.Type, Var: v} }

// Refs returns a use of each variable.
func Refs(vars []*Var) []*Expr {
	refs := make([]*Expr, len(vars))
	for i, v := range vars {
		refs[i] = Ref(v)
	}
	return refs
}

// Zero returns the zero value of t.
func Zero(t types.Type) *Expr { return &Expr{Op: OpZero, Type: t} }

// Nil returns the untyped nil.
func Nil() *Expr { return Zero(types.Typ[types.UntypedNil]) }

// Blank returns _.
func Blank() *Expr { return &Expr{Op: OpBlank, Type: types.Typ[types.Invalid]} }

// Int returns a constant of type int.
func Int(n int) *Expr {
	return &Expr{Op: OpLiteral, Type: IntType, Text: strconv.Itoa(n), Const: constant.MakeInt64(int64(n))}
}

// Bool returns a constant of type bool.
func Bool(b bool) *Expr {
	return &Expr{Op: OpLiteral, Type: BoolType, Text: strconv.FormatBool(b), Const: constant.MakeBool(b)}
}

// Not returns the negation of cond.
func Not(cond *Expr) *Expr {
	if cond.Op == OpUnary && cond.Tok == token.NOT {
		return cond.Args[0]
	}
	if cond.Op == OpBinary {
		if dual, ok := duals[cond.Tok]; ok {
			return &Expr{Op: OpBinary, Pos: cond.Pos, Type: cond.Type, Tok: dual, Args: []*Expr{Not(cond.Args[0]), Not(cond.Args[1])}}
		}
		// NaN is neither less nor greater, so only equality inverts for floats.
		opposite, ok := opposites[cond.Tok]
		if ok && (cond.Tok == token.EQL || cond.Tok == token.NEQ || Is(cond.Args[0].Type, types.IsInteger|types.IsString)) {
			return &Expr{Op: OpBinary, Pos: cond.Pos, Type: cond.Type, Tok: opposite, Args: cond.Args}
		}
	}
	return &Expr{Op: OpUnary, Pos: cond.Pos, Type: cond.Type, Tok: token.NOT, Args: []*Expr{cond}}
}

var duals = map[token.Token]token.Token{token.LAND: token.LOR, token.LOR: token.LAND}

var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL,
	token.LSS: token.GEQ, token.GEQ: token.LSS,
	token.GTR: token.LEQ, token.LEQ: token.GTR,
}

// IsComparison reports whether tok compares its operands.
func IsComparison(tok token.Token) bool {
	_, ok := opposites[tok]
	return ok
}

// Binary returns x tok y.
func Binary(x *Expr, tok token.Token, y *Expr) *Expr {
	e := &Expr{Op: OpBinary, Type: x.Type, Tok: tok, Args: []*Expr{x, y}}
	if IsComparison(tok) {
		e.Type = BoolType
	}
	return e
}

// Addr returns &x.
func Addr(x *Expr) *Expr {
	return &Expr{Op: OpAddr, Pos: x.Pos, Type: types.NewPointer(x.Type), Args: []*Expr{x}}
}

// Deref returns *p.
func Deref(p *Expr) *Expr {
	return &Expr{Op: OpDeref, Pos: p.Pos, Type: Core(p.Type).(*types.Pointer).Elem(), Args: []*Expr{p}}
}

// Field returns field i of the struct that x is or points to.
func Field(x *Expr, i int) *Expr {
	field := StructOf(x.Type).Field(i)
	return &Expr{Op: OpField, Pos: x.Pos, Type: field.Type(), Obj: field, Args: []*Expr{x}}
}

// FieldNamed returns the field of x with that name.
func FieldNamed(x *Expr, name string) *Expr {
	fields := slices.Collect(StructOf(x.Type).Fields())
	return Field(x, slices.IndexFunc(fields, func(f *types.Var) bool { return f.Name() == name }))
}

// Index returns x[i], which has type elem.
func Index(x, i *Expr, elem types.Type) *Expr {
	return &Expr{Op: OpIndex, Type: elem, Args: []*Expr{x, i}}
}

// Convert returns t(x).
func Convert(t types.Type, x *Expr) *Expr {
	return &Expr{Op: OpConvert, Pos: x.Pos, Type: t, Args: []*Expr{x}, Const: x.Const}
}

// Builtin returns a call of a builtin function.
func Builtin(name string, result types.Type, args ...*Expr) *Expr {
	return &Expr{Op: OpBuiltin, Type: result, Text: name, Args: args}
}

// Len returns len(x).
func Len(x *Expr) *Expr { return Builtin("len", IntType, x) }

// FuncValue returns f as an operand.
func FuncValue(f *Func) *Expr { return &Expr{Op: OpFunc, Pos: f.Pos, Type: f.Signature(), Func: f} }

// CallOf returns fun(args).
func CallOf(fun *Expr, args ...*Expr) *Expr {
	var result types.Type = Core(fun.Type).(*types.Signature).Results()
	if list := Values(result); len(list) == 1 {
		result = list[0]
	}
	return &Expr{Op: OpCall, Pos: fun.Pos, Type: result, Args: append([]*Expr{fun}, args...), Call: &CallInfo{}}
}

// Global returns a use of a package-level object, instantiated with typeArgs.
func Global(obj types.Object, typeArgs ...types.Type) *Expr {
	e := &Expr{Op: OpGlobal, Type: obj.Type(), Obj: obj, Types: typeArgs}
	if len(typeArgs) > 0 {
		e.Type = Instantiate(obj.Type(), typeArgs)
	}
	if c, ok := obj.(*types.Const); ok {
		e.Const = c.Val()
	}
	return e
}
