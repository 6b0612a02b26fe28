package load

import (
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

var standardKinds = map[string]format.Kind{
	"time.Time": format.Time, "math/big.Int": format.BigInt, "strings.Builder": format.Builder, "bytes.Buffer": format.Buffer,
}

// KindOfNamed returns the kind of a type that is not saved by its parts, or else "".
func KindOfNamed(t *types.Named) format.Kind {
	if pkg := t.Obj().Pkg(); pkg != nil && standardKinds[pkg.Path()+"."+t.Obj().Name()] != "" {
		return standardKinds[pkg.Path()+"."+t.Obj().Name()]
	}
	if _, ok := IsGenerator(t); ok && OwnMethod(t, "DuffCodec") != nil {
		return format.Generator
	}
	data := types.NewSlice(types.Typ[types.Byte])
	if hasSignature(OwnMethod(t, "MarshalBinary"), nil, []types.Type{data, errorType}) &&
		hasSignature(OwnMethod(t, "UnmarshalBinary"), []types.Type{data}, []types.Type{errorType}) {
		return format.Marshaler
	}
	return ""
}

var errorType = types.Universe.Lookup("error").Type()

// OwnMethod returns a method that t declares. A promoted one would save only
// the embedded field.
func OwnMethod(t types.Type, name string) *types.Func {
	if named, ok := t.(*types.Named); ok {
		for method := range named.Methods() {
			if method.Name() == name {
				return method
			}
		}
	}
	return nil
}

func hasSignature(method *types.Func, params, results []types.Type) bool {
	tuple := func(list []types.Type) *types.Tuple {
		var vars []*types.Var
		for _, t := range list {
			vars = append(vars, types.NewParam(0, nil, "", t))
		}
		return types.NewTuple(vars...)
	}
	return method != nil &&
		types.Identical(method.Signature(), types.NewSignatureType(nil, nil, nil, tuple(params), tuple(results), false))
}

// SavedFields returns the fields of a struct but for blank and transient ones.
func (s *Settings) SavedFields(t types.Type) (fields []*types.Var) {
	for field := range t.Underlying().(*types.Struct).Fields() {
		if field.Name() != "_" && !s.TransientFields[field.Origin()] {
			fields = append(fields, field)
		}
	}
	return fields
}

// MayCopy reports whether copy: lists t, or what t points to or is a slice of.
func (s *Settings) MayCopy(t types.Type) bool {
	var elem types.Type
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		elem = t.Elem()
	case *types.Slice:
		elem = t.Elem()
	}
	return slices.ContainsFunc(s.Copy, func(listed types.Type) bool {
		return types.Identical(listed, t) || elem != nil && types.Identical(listed, elem)
	})
}

// Shares reports whether a value of type t refers to memory that a snapshot would copy unasked.
func (s *Settings) Shares(t types.Type) bool {
	named, isNamed := types.Unalias(t).(*types.Named)
	if _, param := types.Unalias(t).(*types.TypeParam); param || s.MayCopy(t) || s.CodecOf(t) != nil || isNamed && KindOfNamed(named) != "" {
		return false
	}
	switch under := t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map:
		return true
	case *types.Interface:
		// Errors keep their identity, and so do named functions.
		return !types.Implements(t, errorType.Underlying().(*types.Interface))
	case *types.Array:
		return s.Shares(under.Elem())
	case *types.Struct:
		return slices.ContainsFunc(s.SavedFields(t), func(f *types.Var) bool { return s.Shares(f.Type()) })
	}
	return false
}
