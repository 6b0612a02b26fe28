package schema

import (
	"go/types"

	"github.com/duffgen/duffgen/gen/load"
)

var standardKinds = map[string]Kind{
	"time.Time": Time, "math/big.Int": BigInt, "strings.Builder": Builder, "bytes.Buffer": Buffer,
}

// kindOf returns how values of t would be saved, whatever they hold.
func (c *checker) kindOf(t types.Type) Kind {
	if c.machine.Settings.CodecOf(t) != nil {
		return Proxy
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return Param
	case *types.Named:
		if kind := kindOfNamed(t); kind != "" {
			return kind
		}
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if t.Info()&types.IsConstType == 0 {
			return Unsaved
		}
		return Kind(types.Typ[t.Kind()].Name())
	case *types.Array:
		return Array
	case *types.Slice:
		return Slice
	case *types.Pointer:
		return Pointer
	case *types.Map:
		return Map
	case *types.Struct:
		return Struct
	case *types.Interface:
		return Interface
	case *types.Signature:
		return Function
	}
	return Unsaved
}

func kindOfNamed(t *types.Named) Kind {
	if pkg := t.Obj().Pkg(); pkg != nil && standardKinds[pkg.Path()+"."+t.Obj().Name()] != "" {
		return standardKinds[pkg.Path()+"."+t.Obj().Name()]
	}
	if _, ok := load.IsGenerator(t); ok && ownMethod(t, "DuffCodec") != nil {
		return Generator
	}
	data := types.NewSlice(types.Typ[types.Byte])
	if hasSignature(ownMethod(t, "MarshalBinary"), nil, []types.Type{data, errorType}) &&
		hasSignature(ownMethod(t, "UnmarshalBinary"), []types.Type{data}, []types.Type{errorType}) {
		return Marshaler
	}
	return ""
}

var errorType = types.Universe.Lookup("error").Type()

// ownMethod returns a method that t declares. A promoted one would save only
// the embedded field.
func ownMethod(t types.Type, name string) *types.Func {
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

func elemOf(t types.Type) types.Type {
	return t.Underlying().(interface{ Elem() types.Type }).Elem()
}

// savedFields returns the fields of a struct but for blank and transient ones.
func (c *checker) savedFields(t types.Type) (fields []*types.Var) {
	for field := range t.Underlying().(*types.Struct).Fields() {
		if field.Name() != "_" && !c.machine.Settings.TransientFields[field.Origin()] {
			fields = append(fields, field)
		}
	}
	return fields
}

func isEmpty(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return t.Len() == 0 || isEmpty(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if !isEmpty(field.Type()) {
				return false
			}
		}
		return true
	}
	return false
}
