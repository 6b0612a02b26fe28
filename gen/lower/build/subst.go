package build

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/duffgen/duffgen/gen/ir"
)

// localTypes maps the types that a function declares to package-level copies,
// which the machine's fields can name.
type localTypes struct{ typeutil.Map }

func (r *round) isLocal(obj *types.TypeName) bool {
	return obj.Parent() != nil && obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope()
}

// isGround reports whether t means the same everywhere in the package.
func (r *round) isGround(t types.Type) bool {
	ground := true
	mapType(t, func(t types.Type) types.Type {
		switch t := t.(type) {
		case *types.TypeParam:
			ground = false
		case *types.Named:
			ground = ground && !r.isLocal(t.Obj()) && t.TypeParams().Len() == t.TypeArgs().Len()
		}
		return nil
	})
	return ground
}

// subst returns t with this instance's type arguments and local types.
func (s *scope) subst(t types.Type) types.Type {
	return mapType(t, func(t types.Type) types.Type {
		switch t := t.(type) {
		case *types.TypeParam:
			return s.typeArgs[t]
		case *types.Alias:
			if s.isLocal(t.Obj()) {
				return s.subst(t.Rhs())
			}
		case *types.Named:
			if s.isLocal(t.Obj()) {
				return s.hoist(t)
			}
		case *types.Struct:
			return s.refuseEmbeddedAliases(t)
		}
		return nil
	})
}

// refuseEmbeddedAliases returns a stand-in for t if a field would lose its name, or else nil.
func (s *scope) refuseEmbeddedAliases(t *types.Struct) types.Type {
	fields, refused := slices.Collect(t.Fields()), false
	for i, field := range fields {
		embedded := field.Type()
		if pointer, ok := embedded.(*types.Pointer); ok {
			embedded = pointer.Elem()
		}
		if alias, ok := embedded.(*types.Alias); ok && field.Embedded() && s.isLocal(alias.Obj()) {
			s.errorf(field.Pos(), "cannot embed %s, an alias that is declared in a function", field.Name()).
				Notef("declare it at package level, or give the field a name")
			fields[i], refused = types.NewField(field.Pos(), field.Pkg(), field.Name(), field.Type(), false), true
		}
	}
	if !refused {
		return nil
	}
	return s.subst(types.NewStruct(fields, nil))
}

func (s *scope) hoist(local *types.Named) types.Type {
	if hoisted, ok := s.types.At(local).(types.Type); ok {
		return hoisted
	}
	obj, copied := local.Obj(), ir.TypeCopy{Of: local}
	name, origin := obj.Name(), ir.Origin{Instance: s.key + " " + local.String(), Pos: obj.Pos()}
	if _, shown := s.pkg.ShownTypes()[obj]; shown {
		copied.Shown = ir.ShownType{At: s.pkg.Position(obj.Pos()), Shape: local.Underlying().String()}
		if len(s.gen.TypeParams)+len(s.typeArgs)+local.TypeArgs().Len() > 0 {
			copied.Shown.Instance = s.gen.Source.Name.Value + " " + origin.Instance
		}
		if i := slices.IndexFunc(s.prog.Types, func(t *types.Named) bool { return s.prog.Copies[t.Origin()].Shown == copied.Shown }); i >= 0 {
			return s.prog.Types[i]
		}
	} else {
		if s.typeNames[origin] == "" {
			s.typeNames[origin] = s.newName(name)
		}
		name = s.typeNames[origin]
	}
	hoisted := ir.NewType(s.pkg.Types, name, s.gen.TypeParams)
	s.types.Set(local, hoisted)
	s.prog.Copies[hoisted.Origin()] = copied
	hoisted.Origin().SetUnderlying(s.subst(local.Underlying()))
	s.prog.Types = append(s.prog.Types, hoisted)
	return hoisted
}

// mapType rebuilds t around the parts for which replace returns a type. It
// returns t itself if there are none.
func mapType(t types.Type, replace func(types.Type) types.Type) types.Type {
	if replaced := replace(t); replaced != nil {
		return replaced
	}
	changed := false
	part := func(t types.Type) types.Type {
		mapped := mapType(t, replace)
		changed = changed || mapped != t
		return mapped
	}
	parts := func(list *types.TypeList) (mapped []types.Type) {
		for t := range list.Types() {
			mapped = append(mapped, part(t))
		}
		return mapped
	}
	var rebuilt types.Type
	switch t := t.(type) {
	case *types.Alias:
		rebuilt = part(t.Rhs())
	case *types.Named:
		if args := parts(t.TypeArgs()); changed {
			rebuilt = ir.Instantiate(t.Origin(), args)
		}
	case *types.Pointer:
		rebuilt = types.NewPointer(part(t.Elem()))
	case *types.Slice:
		rebuilt = types.NewSlice(part(t.Elem()))
	case *types.Array:
		rebuilt = types.NewArray(part(t.Elem()), t.Len())
	case *types.Map:
		rebuilt = types.NewMap(part(t.Key()), part(t.Elem()))
	case *types.Chan:
		rebuilt = types.NewChan(t.Dir(), part(t.Elem()))
	case *types.Tuple:
		var vars []*types.Var
		for v := range t.Variables() {
			vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), v.Name(), part(v.Type())))
		}
		rebuilt = types.NewTuple(vars...)
	case *types.Signature:
		params, results := part(t.Params()).(*types.Tuple), part(t.Results()).(*types.Tuple)
		if changed {
			rebuilt = types.NewSignatureType(nil, nil, nil, params, results, t.Variadic())
		}
	case *types.Struct:
		rebuilt = mapStruct(t, part)
	case *types.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			sig := part(m.Type()).(*types.Signature)
			sig = types.NewSignatureType(nil, nil, nil, sig.Params(), sig.Results(), sig.Variadic())
			methods = append(methods, types.NewFunc(m.Pos(), m.Pkg(), m.Name(), sig))
		}
		if changed {
			rebuilt = types.NewInterfaceType(methods, nil).Complete()
		}
	}
	if !changed {
		return t
	}
	return rebuilt
}

func mapStruct(t *types.Struct, part func(types.Type) types.Type) *types.Struct {
	var fields []*types.Var
	var tags []string
	for i, field := range slices.Collect(t.Fields()) {
		name, mapped := field.Name(), part(field.Type())
		if field.Embedded() && mapped != field.Type() {
			name = embeddedName(mapped)
		}
		fields = append(fields, types.NewField(field.Pos(), field.Pkg(), name, mapped, field.Embedded()))
		tags = append(tags, t.Tag(i))
	}
	return types.NewStruct(fields, tags)
}

// embeddedName returns the name of a field that embeds t.
func embeddedName(t types.Type) string {
	switch t := t.(type) {
	case *types.Pointer:
		return embeddedName(t.Elem())
	case interface{ Obj() *types.TypeName }:
		return t.Obj().Name()
	}
	return t.String()
}
