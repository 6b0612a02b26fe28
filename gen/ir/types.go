package ir

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
)

// Core returns the underlying type of t, or that which all the types of a type
// parameter share. Where they share none it returns the constraint.
func Core(t types.Type) types.Type {
	list := terms(t)
	if len(list) == 0 || slices.ContainsFunc(list, func(u types.Type) bool { return !sameCore(u, list[0]) }) {
		return t.Underlying()
	}
	return list[0]
}

func sameCore(a, b types.Type) bool {
	_, aChan := a.(*types.Chan)
	_, bChan := b.(*types.Chan)
	return aChan && bChan || types.Identical(a, b)
}

// terms returns the underlying types that a value of type t can have, or none
// for a type parameter that does not list them.
func terms(t types.Type) []types.Type {
	if _, ok := types.Unalias(t).(*types.TypeParam); !ok {
		return []types.Type{t.Underlying()}
	}
	var list func(t types.Type) []types.Type
	list = func(t types.Type) (all []types.Type) {
		switch t := t.Underlying().(type) {
		case *types.Interface:
			for embedded := range t.EmbeddedTypes() {
				more := list(embedded)
				if len(all) == 0 {
					all = more
				} else if len(more) > 0 {
					all = slices.DeleteFunc(all, func(u types.Type) bool {
						return !slices.ContainsFunc(more, func(v types.Type) bool { return types.Identical(u, v) })
					})
				}
			}
		case *types.Union:
			for term := range t.Terms() {
				all = append(all, list(term.Type())...)
			}
		default:
			all = []types.Type{t}
		}
		return all
	}
	return list(t)
}

// Is reports whether every type that t can be is a basic one with some of info.
func Is(t types.Type, info types.BasicInfo) bool {
	list := terms(t)
	return len(list) > 0 && !slices.ContainsFunc(list, func(u types.Type) bool {
		basic, ok := u.(*types.Basic)
		return !ok || basic.Info()&info == 0
	})
}

// SignatureOf returns the signature of a func type, or nil for any other.
func SignatureOf(t types.Type) *types.Signature {
	sig, _ := Core(t).(*types.Signature)
	return sig
}

// StructOf returns the struct that t is or points to, or nil.
func StructOf(t types.Type) *types.Struct {
	if p, ok := Core(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	s, _ := Core(t).(*types.Struct)
	return s
}

// IsInterface reports whether t is an interface, and not a type parameter.
func IsInterface(t types.Type) bool {
	_, param := types.Unalias(t).(*types.TypeParam)
	return !param && types.IsInterface(t)
}

// Values returns the types of the values that an expression of type t gives.
func Values(t types.Type) []types.Type {
	tuple, ok := t.(*types.Tuple)
	if !ok {
		return []types.Type{t}
	}
	var list []types.Type
	for v := range tuple.Variables() {
		list = append(list, v.Type())
	}
	return list
}

// Tuple is the inverse of Values.
func Tuple(list ...types.Type) types.Type {
	if len(list) == 1 {
		return list[0]
	}
	var vars []*types.Var
	for _, t := range list {
		vars = append(vars, types.NewParam(token.NoPos, nil, "", t))
	}
	return types.NewTuple(vars...)
}

// ParamType returns the type that argument i of a call is assigned to.
func ParamType(sig *types.Signature, i int, spread bool) types.Type {
	last := sig.Params().Len() - 1
	if sig.Variadic() && i >= last && !spread {
		return Core(sig.Params().At(last).Type()).(*types.Slice).Elem()
	}
	return sig.Params().At(i).Type()
}

// RangeTypes returns the types of the variables of a range over t.
func RangeTypes(t types.Type) []types.Type {
	switch core := Core(t).(type) {
	case *types.Pointer:
		return RangeTypes(core.Elem())
	case *types.Array:
		return []types.Type{IntType, core.Elem()}
	case *types.Slice:
		return []types.Type{IntType, core.Elem()}
	case *types.Map:
		return []types.Type{core.Key(), core.Elem()}
	case *types.Chan:
		return []types.Type{core.Elem()}
	case *types.Signature:
		return Values(SignatureOf(core.Params().At(0).Type()).Params())
	}
	if Is(t, types.IsString) {
		return []types.Type{IntType, types.Universe.Lookup("rune").Type()}
	}
	return []types.Type{types.Default(t)}
}

// Holds reports whether a value of type t has, in itself, a part that matches.
func Holds(t types.Type, match func(part types.Type) bool) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return Holds(u.Elem(), match)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return Holds(f.Type(), match) })
	}
	return match(t)
}

// HasPointers reports whether a value of type t can keep memory alive.
func HasPointers(t types.Type) bool {
	return Holds(t, func(part types.Type) bool { return !Is(part, types.IsNumeric|types.IsBoolean) })
}

// Instantiate returns the generic type or signature t with its type arguments.
func Instantiate(t types.Type, args []types.Type) types.Type {
	instance, err := types.Instantiate(nil, t, args, false)
	if err != nil {
		panic(fmt.Sprintf("instantiating %v: %v", t, err))
	}
	return instance
}

// NewType returns a type for the output to declare, whose underlying type is
// yet to be set on its Origin. In a generic machine it is an instance that
// passes on the machine's type parameters.
func NewType(pkg *types.Package, name string, params []*types.TypeParam) *types.Named {
	named := types.NewNamed(types.NewTypeName(token.NoPos, pkg, name, nil), nil, nil)
	if len(params) == 0 {
		return named
	}
	var own []*types.TypeParam
	var args []types.Type
	for _, p := range params {
		own = append(own, types.NewTypeParam(types.NewTypeName(token.NoPos, pkg, p.Obj().Name(), nil), p.Constraint()))
		args = append(args, p)
	}
	named.SetTypeParams(own)
	return Instantiate(named, args).(*types.Named)
}

// Runtime is the runtimelib that a program calls.
type Runtime struct{ *types.Package }

// Member returns a use of a function or constant of the runtime.
func (r Runtime) Member(name string, typeArgs ...types.Type) *Expr {
	return Global(r.Scope().Lookup(name), typeArgs...)
}

// Call returns a call of a function of the runtime.
func (r Runtime) Call(name string, args ...*Expr) *Expr { return CallOf(r.Member(name), args...) }

// Type returns a type of the runtime.
func (r Runtime) Type(name string, typeArgs ...types.Type) types.Type {
	return r.Member(name, typeArgs...).Type
}
