package load

import (
	"go/ast"
	"go/types"
	"slices"
)

// A type that a compiled function declares is copied to package level. The copy
// can be told from the original, by its name or in a type assertion, only once
// a value of it is in an interface.

// ShowsLocalTypes reports whether fn may put a value of a type that it declares
// into an interface.
func (p *Package) ShowsLocalTypes(fn *types.Func) bool {
	shows, known := p.showing[fn]
	if decl := p.Funcs[fn]; !known && decl != nil {
		if p.showing == nil {
			p.showing = map[*types.Func]bool{}
		}
		declared := p.typesDeclaredIn(fn)
		shows = len(declared) > 0 && p.boxes(decl, func(t types.Type) bool { return involves(t, declared) })
		p.showing[fn] = shows
	}
	return shows
}

// KeptTypes returns the types declared in the func: of g whose copies keep
// their names, because those may be seen and are free in the package.
func (p *Package) KeptTypes(g *Generator) (kept []*types.TypeName) {
	if g.Func == nil || !g.Source.InProcess || len(g.TypeParams) > 0 || !p.ShowsLocalTypes(g.Func) {
		return nil
	}
	taken := map[string]bool{"main": true, "init": true, "_": true}
	for _, s := range p.Specs {
		for _, other := range s.Generators {
			if other == g {
				continue
			}
			for _, obj := range p.typesDeclaredIn(other.Func) {
				taken[obj.Name()] = true
			}
		}
	}
	for _, obj := range p.typesDeclaredIn(g.Func) {
		free := !taken[obj.Name()] && obj.Type().(*types.Named).TypeParams().Len() == 0
		for file := range p.Types.Scope().Children() {
			_, found := file.LookupParent(obj.Name(), 0)
			free = free && found == nil
		}
		if free {
			kept, taken[obj.Name()] = append(kept, obj), true
		}
	}
	return kept
}

func (p *Package) typesDeclaredIn(fn *types.Func) (declared []*types.TypeName) {
	if p.Funcs[fn] == nil {
		return nil
	}
	for n := range ast.Preorder(p.Funcs[fn]) {
		if spec, ok := n.(*ast.TypeSpec); ok {
			if obj, ok := p.Info.Defs[spec.Name].(*types.TypeName); ok && !obj.IsAlias() {
				declared = append(declared, obj)
			}
		}
	}
	return declared
}

// boxes reports whether a value whose type matches stands, in decl, beside
// something that takes an interface, or is a type argument. It errs towards yes.
func (p *Package) boxes(decl *ast.FuncDecl, matches func(types.Type) bool) (found bool) {
	ast.PreorderStack(decl, nil, func(n ast.Node, outer []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && p.Info.Instances[id].TypeArgs.Len() > 0 {
			// The functions of slices and maps keep their items out of interfaces.
			if path := p.Info.Uses[id].Pkg().Path(); path != "slices" && path != "maps" && path != "iter" {
				found = found || slices.ContainsFunc(slices.Collect(p.Info.Instances[id].TypeArgs.Types()), matches)
			}
		}
		if e, ok := n.(ast.Expr); ok && !found && p.Info.Types[e].IsValue() && matches(p.Info.TypeOf(e)) {
			found = slices.ContainsFunc(p.beside(outer), func(e ast.Expr) bool { return takesInterface(p.Info.TypeOf(e)) })
		}
		return !found
	})
	return found
}

// beside returns the expressions whose types decide what an operand of the last
// node in outer is converted to.
func (p *Package) beside(outer []ast.Node) (list []ast.Expr) {
	switch n := outer[len(outer)-1].(type) {
	case *ast.CallExpr:
		return []ast.Expr{n.Fun}
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	case *ast.ValueSpec:
		return []ast.Expr{n.Type}
	case *ast.SendStmt:
		return []ast.Expr{n.Chan}
	case *ast.IndexExpr:
		return []ast.Expr{n.X}
	case *ast.CompositeLit:
		return []ast.Expr{n}
	case *ast.KeyValueExpr:
		return p.beside(outer[:len(outer)-1])
	case *ast.ReturnStmt:
		for _, node := range outer {
			var results *ast.FieldList
			switch node := node.(type) {
			case *ast.FuncDecl:
				results = node.Type.Results
			case *ast.FuncLit:
				results = node.Type.Results
			}
			if results != nil {
				list = nil
				for _, field := range results.List {
					list = append(list, field.Type)
				}
			}
		}
	}
	return list
}

// takesInterface reports whether t is an interface, or has one as a parameter,
// a field or an element.
func takesInterface(t types.Type) bool {
	if t == nil {
		return false
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	parts := partsOf(t.Underlying())
	if sig, ok := t.Underlying().(*types.Signature); ok {
		if parts = partsOf(sig.Params()); sig.Variadic() {
			parts = append(parts, partsOf(parts[len(parts)-1].Underlying())...)
		}
	}
	return slices.ContainsFunc(append(parts, t), types.IsInterface)
}

func involves(t types.Type, names []*types.TypeName) bool {
	t = types.Unalias(t)
	if named, ok := t.(*types.Named); ok && slices.Contains(names, named.Obj()) {
		return true
	}
	return slices.ContainsFunc(partsOf(t), func(part types.Type) bool { return involves(part, names) })
}

// partsOf returns the types that are written inside t.
func partsOf(t types.Type) (parts []types.Type) {
	switch t := t.(type) {
	case *types.Named:
		return slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Signature:
		return []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	}
	return parts
}
