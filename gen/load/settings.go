package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// Settings are a generator's codecs:, register:, copy: and transient:, with
// those of its spec.
type Settings struct {
	// Codecs has the generator's own first.
	Codecs []*Codec
	// Types, Errors and Funcs are what register: lists.
	Types  []Registered
	Errors []*types.Var
	Funcs  []*types.Func
	Copy   []types.Type
	// Transient has the positions at which such variables are declared.
	Transient       map[token.Pos]bool
	TransientFields map[*types.Var]bool
	// Arguments are the type arguments that the package's own code gives a
	// generic generator.
	Arguments []types.Type

	// entries describe the keys, for Equal.
	entries map[string]bool
}

// Registered is a type that register: lists.
type Registered struct {
	Type types.Type
	Pos  diag.Pos
}

// A Codec is a type-checked entry of codecs:.
type Codec struct {
	Source     *spec.Codec
	Type, As   types.Type
	Save, Load Expr
	// Env are the params that Load uses, and Fallible says that it gives an error too.
	Env      []*types.Var
	Fallible bool
}

// CodecOf returns the codec for t, or nil.
func (s *Settings) CodecOf(t types.Type) *Codec {
	for _, codec := range s.Codecs {
		if types.Identical(codec.Type, t) {
			return codec
		}
	}
	return nil
}

// Equal reports whether two generators of a package have the same settings.
func (s *Settings) Equal(other *Settings) bool { return maps.Equal(s.entries, other.entries) }

func (s *Settings) note(words ...string) { s.entries[strings.Join(words, "\n")] = true }

// An Expr is an expression of a spec that the output repeats.
type Expr struct {
	node ast.Expr
	pkg  *Package
}

// Text returns the expression with each name of another package replaced by
// what qualified gives for it.
func (e Expr) Text(qualified func(types.Object) string) string {
	file := e.pkg.Fset.File(e.node.Pos())
	text, done := e.pkg.sources.byFile[file].text, file.Offset(e.node.Pos())
	var out strings.Builder
	ast.Inspect(e.node, func(n ast.Node) bool {
		id, _ := n.(*ast.Ident)
		if selector, ok := n.(*ast.SelectorExpr); ok && e.pkg.Info.Selections[selector] == nil {
			id = selector.Sel
		}
		obj := e.pkg.Info.Uses[id]
		if obj == nil || obj.Pkg() == nil || obj.Pkg() == e.pkg.Types || obj.Parent() != obj.Pkg().Scope() {
			return true
		}
		out.WriteString(string(text[done:file.Offset(n.Pos())]) + qualified(obj))
		done = file.Offset(n.End())
		return false
	})
	return out.String() + string(text[done:file.Offset(e.node.End())])
}

// String returns the expression with import paths for qualifiers, and with
// single spaces.
func (e Expr) String() string {
	return strings.Join(strings.Fields(e.Text(func(obj types.Object) string { return obj.Pkg().Path() + "." + obj.Name() })), " ")
}

func (u *unit) collectSettings(d *draft, g *Generator) {
	s, info := &g.Settings, u.pkg.Info
	s.entries, s.Transient, s.TransientFields = map[string]bool{}, map[token.Pos]bool{}, map[*types.Var]bool{}
	for _, name := range g.Source.Transient {
		if s.note("transient", name.Value); strings.Contains(name.Value, ".") {
			u.transientField(s, name)
		} else {
			u.transientVariable(d, g, name)
		}
	}
	if len(g.TypeParams) > 0 {
		s.Arguments = u.typeArguments(g)
	}
	if d.settings == nil {
		return
	}
	for i, stmt := range d.settings.decl.Body.List {
		switch stmt := stmt.(type) {
		case *ast.BlockStmt:
			u.addCodec(g, d.settings.codecs[i], stmt)
		case *ast.AssignStmt:
			u.register(s, ast.Unparen(stmt.Rhs[0]))
		case *ast.DeclStmt:
			t := info.TypeOf(stmt.Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Type)
			s.Copy = append(s.Copy, t)
			s.note("copy", t.String())
		}
	}
}

func (u *unit) addCodec(g *Generator, source *spec.Codec, block *ast.BlockStmt) {
	p, s := u.pkg, &g.Settings
	literal := func(i int) *ast.FuncLit { return block.List[i].(*ast.AssignStmt).Rhs[0].(*ast.FuncLit) }
	saver, loader := literal(0), literal(1).Body.List
	sig := p.Info.TypeOf(saver).(*types.Signature)
	load := loader[len(loader)-1].(*ast.ExprStmt).X.(*ast.CallExpr).Args[0]
	codec := &Codec{
		Source: source, Type: sig.Params().At(0).Type(), As: sig.Results().At(0).Type(),
		Save: Expr{saver.Body.List[0].(*ast.ReturnStmt).Results[0], p}, Load: Expr{load, p},
	}
	for _, stmt := range loader[:len(loader)-1] {
		name := stmt.(*ast.AssignStmt).Lhs[0].(*ast.Ident).Name
		codec.Env = append(codec.Env, g.Env[slices.IndexFunc(g.Env, func(v *types.Var) bool { return v.Name() == name })])
	}
	loaded := p.Info.TypeOf(load)
	if pair, ok := loaded.(*types.Tuple); ok && pair.Len() == 2 && isError(pair.At(1).Type()) {
		loaded, codec.Fallible = pair.At(0).Type(), true
	}
	name := func(t types.Type) string { return types.TypeString(t, p.Qualifier) }
	if !types.AssignableTo(loaded, codec.Type) {
		u.findings.Addf(source.Load.Pos, "load: gives %s, but must give %s or (%[2]s, error)", name(loaded), name(codec.Type))
	}
	if first := s.CodecOf(codec.Type); first == nil {
		s.Codecs = append(s.Codecs, codec)
		s.note("codec", codec.Type.String(), codec.As.String(), codec.Save.String(), codec.Load.String())
	} else if slices.Contains(g.Source.Codecs, first.Source) == slices.Contains(g.Source.Codecs, source) {
		u.findings.Addf(source.Type.Pos, "%s has two codecs", name(codec.Type)).Notef("the first is on line %d", first.Source.Type.Pos.Line)
	}
}

func (u *unit) register(s *Settings, item ast.Expr) {
	p := u.pkg
	pos := p.Position(item.Pos())
	if typed := p.Info.Types[item]; typed.IsType() {
		s.Types = append(s.Types, Registered{typed.Type, pos})
		s.note("register", typed.Type.String())
		return
	}
	id, _ := item.(*ast.Ident)
	if selector, ok := item.(*ast.SelectorExpr); ok && p.Info.Selections[selector] == nil {
		id = selector.Sel
	}
	obj := p.Info.Uses[id]
	if fn, ok := obj.(*types.Func); ok {
		s.Funcs = append(s.Funcs, fn)
	} else if v, ok := obj.(*types.Var); ok && types.AssignableTo(v.Type(), errorType) {
		s.Errors = append(s.Errors, v)
	} else {
		u.findings.Addf(pos, "cannot register %s: it is not a type, a package-level error variable or a plain function", types.ExprString(item))
		return
	}
	s.note("register", obj.String())
}

func (u *unit) transientField(s *Settings, name spec.Text) {
	typeName, fieldName, _ := strings.Cut(name.Value, ".")
	scope := u.pkg.Types.Scope()
	var fields *types.Struct
	if obj, ok := scope.Lookup(typeName).(*types.TypeName); ok && !u.generated[typeName] {
		fields, _ = obj.Type().Underlying().(*types.Struct)
	}
	if fields == nil {
		finding := u.findings.Addf(name.Pos, "transient names %s, which is not a struct type of package %s", typeName, u.name)
		suggest(finding, typeName, slices.DeleteFunc(scope.Names(), func(other string) bool { return other == typeName }))
		return
	}
	var known []string
	for field := range fields.Fields() {
		if known = append(known, field.Name()); field.Name() == fieldName {
			s.TransientFields[field.Origin()] = true
			return
		}
	}
	suggest(u.findings.Addf(name.At(len(typeName)+1), "%s has no field %s", typeName, fieldName), fieldName, known)
}

// transientVariable marks each variable of a name that the generator's own text
// declares: not those of the helpers that are compiled with it.
func (u *unit) transientVariable(d *draft, g *Generator, name spec.Text) {
	var root ast.Node = d.function
	if d.holder != nil {
		root = d.holder.literal
	}
	var known []string
	for node := range ast.Preorder(root) {
		id, _ := node.(*ast.Ident)
		v, ok := u.pkg.Info.Defs[id].(*types.Var)
		if !ok {
			v, ok = u.pkg.Info.Implicits[node].(*types.Var)
		}
		if !ok || v.IsField() {
			continue
		}
		if known = append(known, v.Name()); v.Name() == name.Value {
			g.Settings.Transient[v.Pos()] = true
		}
	}
	if hasEnv(g.Source, name.Value) {
		u.findings.Addf(name.Pos, "transient names %s, which is an env param, and so is never saved", name.Value).Notef("list it in only one of them")
	} else if !slices.Contains(known, name.Value) {
		finding := u.findings.Addf(name.Pos, "transient names %s, which is not a state field or a local of %s", name.Value, g.Source.Name.Value)
		suggest(finding, name.Value, known)
	}
}

// typeArguments returns the package-level types with which Go files and
// declarations: instantiate g, by name.
func (u *unit) typeArguments(g *Generator) []types.Type {
	name, found := g.Source.Name.Value, map[string]types.Type{}
	names := []string{name, NewName(name), RestoreName(name)}
	for _, file := range u.written() {
		for node := range ast.Preorder(file) {
			id, ok := node.(*ast.Ident)
			if !ok || !slices.Contains(names, id.Name) || u.pkg.Info.Uses[id] != u.pkg.Types.Scope().Lookup(id.Name) {
				continue
			}
			for arg := range u.pkg.Info.Instances[id].TypeArgs.Types() {
				if _, basic := types.Unalias(arg).(*types.Basic); !basic && isPackageLevel(arg) {
					found[arg.String()] = arg
				}
			}
		}
	}
	var args []types.Type
	for _, key := range slices.Sorted(maps.Keys(found)) {
		args = append(args, found[key])
	}
	return args
}

// isPackageLevel reports whether t is built of basic and package-level types
// alone. It does not look into struct, func and interface literals.
func isPackageLevel(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return true
	case *types.Named:
		obj := t.Obj()
		return (obj.Pkg() == nil || obj.Parent() == obj.Pkg().Scope()) &&
			!slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), func(arg types.Type) bool { return !isPackageLevel(arg) })
	case *types.Map:
		return isPackageLevel(t.Key()) && isPackageLevel(t.Elem())
	case interface{ Elem() types.Type }:
		return isPackageLevel(t.Elem())
	}
	return false
}
