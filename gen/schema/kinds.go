package schema

import (
	"go/types"

	"github.com/duffgen/duffgen/gen/load"
)

// kindOf returns how values of t would be saved, whatever they hold.
func (c *checker) kindOf(t types.Type) Kind {
	if c.machine.Settings.CodecOf(t) != nil {
		return Proxy
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return Param
	case *types.Named:
		if kind := load.KindOfNamed(t); kind != "" {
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

func elemOf(t types.Type) types.Type {
	return t.Underlying().(interface{ Elem() types.Type }).Elem()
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
