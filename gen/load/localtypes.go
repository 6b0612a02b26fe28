package load

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A type that a compiled function declares is copied to package level. The copy
// can be told from the original, by its name or in a type assertion, only once
// a value of it is in an interface. Such a copy keeps the original's name.

// ShownTypes returns the types, of all functions and bodies, that may be put in an
// interface, alone or inside another value. Each of a body or a fragment has its spec.
func (p *Package) ShownTypes() map[*types.TypeName]*Spec {
	if p.shown != nil {
		return p.shown
	}
	p.shown = map[*types.TypeName]*Spec{}
	for _, decl := range functions(p.unit.written()) {
		p.noteShown(decl, nil)
	}
	for _, s := range p.unit.specs {
		for _, decl := range functions([]*ast.File{s.holders}) {
			p.noteShown(decl, s.Spec)
		}
	}
	return p.shown
}

func (p *Package) noteShown(decl *ast.FuncDecl, owner *Spec) {
	hidden := p.typesDeclaredIn(decl)
	var show func(types.Type)
	show = func(t types.Type) {
		t = types.Unalias(t)
		if named, ok := t.(*types.Named); ok && hidden[named.Obj()] {
			hidden[named.Obj()], p.shown[named.Obj()] = false, owner
			show(named.Underlying())
		}
		for _, part := range partsOf(t) {
			show(part)
		}
	}
	if len(hidden) > 0 {
		p.eachBoxed(decl, show)
	}
}

// ShowsLocalTypes reports whether fn declares one of the ShownTypes.
func (p *Package) ShowsLocalTypes(fn *types.Func) bool {
	for obj := range p.ShownTypes() {
		if decl := p.Funcs[fn]; decl != nil && decl.Pos() <= obj.Pos() && obj.Pos() < decl.End() {
			return true
		}
	}
	return false
}

// TakeName reserves a package-level name for the output of s, if it is free. The
// bodies of other specs count even if those are not being generated.
func (p *Package) TakeName(name string, s *Spec) bool {
	free := !p.takenNames[name] && name != "main" && name != "init"
	for obj, owner := range p.ShownTypes() {
		free = free && (obj.Name() != name || owner == nil || owner == s)
	}
	for _, g := range s.Generators {
		free = free && !slices.ContainsFunc(g.TypeParams, func(param *types.TypeParam) bool { return param.Obj().Name() == name })
	}
	for file := range p.Types.Scope().Children() {
		_, found := file.LookupParent(name, 0)
		free = free && found == nil
	}
	p.takenNames[name] = true
	return free
}

func (p *Package) typesDeclaredIn(decl *ast.FuncDecl) map[*types.TypeName]bool {
	declared := map[*types.TypeName]bool{}
	for n := range ast.Preorder(decl) {
		if spec, ok := n.(*ast.TypeSpec); ok && p.Position(spec.Pos()).Line > 0 {
			if obj, ok := p.Info.Defs[spec.Name].(*types.TypeName); ok && !obj.IsAlias() {
				declared[obj] = true
			}
		}
	}
	return declared
}

// eachBoxed visits the type of each value that stands beside something that takes an
// interface, and each type argument. It errs towards more.
func (p *Package) eachBoxed(decl *ast.FuncDecl, visit func(types.Type)) {
	ast.PreorderStack(decl, nil, func(n ast.Node, outer []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && p.Info.Instances[id].TypeArgs.Len() > 0 && !onlyHolds(p.Info.Uses[id]) {
			for t := range p.Info.Instances[id].TypeArgs.Types() {
				visit(t)
			}
		}
		if e, ok := n.(ast.Expr); ok && p.Info.Types[e].IsValue() &&
			slices.ContainsFunc(p.beside(outer), func(e ast.Expr) bool { return takesInterface(p.Info.TypeOf(e)) }) {
			visit(p.Info.TypeOf(e))
		}
		return true
	})
}

// onlyHolds is for the generic library code that keeps its items out of interfaces.
func onlyHolds(obj types.Object) bool {
	return slices.Contains([]string{"slices", "maps", "iter"}, obj.Pkg().Path())
}

// ignoresNames is for the library functions that take an interface, and neither show nor keep its type.
func ignoresNames(obj types.Object) bool {
	if obj == nil || obj.Pkg() == nil {
		return false
	}
	switch obj.Pkg().Path() {
	case "sort":
		return true
	case "fmt":
		return slices.Contains([]string{"Print", "Println", "Sprint", "Sprintln", "Fprint", "Fprintln"}, obj.Name())
	}
	return false
}

// beside returns the expressions whose types decide what an operand of the last
// node in outer is converted to.
func (p *Package) beside(outer []ast.Node) (list []ast.Expr) {
	switch n := outer[len(outer)-1].(type) {
	case *ast.CallExpr:
		if !ignoresNames(typeutil.Callee(p.Info, n)) {
			return []ast.Expr{n.Fun}
		}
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
