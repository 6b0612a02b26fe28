package golang

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/golang/snapshot"
	"github.com/duffgen/duffgen/gen/schema"
)

// A codec lists a type's fields, and would still compile if the type gained one. So
// the output converts each saved type to what it was made of, which then would not.

// shapes returns the saved types that can change without this spec being generated.
func (g *generator) shapes(saved *schema.Typed) (shapes []snapshot.Shape) {
	byParts := []schema.Kind{schema.Struct, schema.Array, schema.Slice, schema.Map, schema.Pointer}
	for i, t := range saved.GoTypes {
		named, ok := t.(*types.Named)
		if kind := saved.Types[i].Kind; !ok || !kind.Basic() && !slices.Contains(byParts, kind) || g.isOwn(named) {
			continue
		}
		made := withoutTags(named.Underlying())
		// A field of a cgo type is invalid here.
		if g.unnameable(made) != nil || strings.Contains(made.String(), types.Typ[types.Invalid].Name()) {
			continue
		}
		shape := snapshot.Shape{TypeParams: g.TypeParams, Type: g.file.Type(named), Underlying: g.file.Type(made)}
		if !g.checked[shape] {
			g.checked[shape], shapes = true, append(shapes, shape)
		}
	}
	return shapes
}

// isOwn reports whether t is written out in this file, or is the runtime's.
func (g *generator) isOwn(t *types.Named) bool {
	obj, written := t.Obj(), t.Obj().Pos()
	// t may be defined as another type, which only its fields show.
	if fields, ok := t.Underlying().(*types.Struct); ok {
		if written = token.NoPos; fields.NumFields() > 0 {
			written = fields.Field(0).Pos()
		}
	}
	return obj.Parent() == nil || obj.Pkg() == g.spec.Runtime || g.pkg.Position(written).File == g.spec.Source.Path
}

func withoutTags(t types.Type) types.Type {
	if fields, ok := t.(*types.Struct); ok {
		return types.NewStruct(slices.Collect(fields.Fields()), nil)
	}
	return t
}
