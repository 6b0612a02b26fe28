package load

// What a migrate body sees depends on the lock file and on the layout of its
// generator, so it is checked late, in a scope that is added to the package.

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// Statements are a checked migrate body.
type Statements struct {
	Block *ast.BlockStmt
	Info  *types.Info
	// Code is the text between the braces of Block, without comments.
	Code  string
	piece piece
}

// Offset returns the place of pos in Code.
func (s *Statements) Offset(pos token.Pos) int { return int(pos - s.Block.Lbrace - 1) }

// At returns the place in the spec of an offset in Code.
func (s *Statements) At(offset int) diag.Pos { return s.piece.at(offset) }

// Imported returns a package that has been loaded along with p, or nil.
func (p *Package) Imported(path string) *types.Package {
	imported, _ := p.unit.module.Import(path)
	return imported
}

const statementsSlot = "var _ = func() {%s\n}"

// migrationImports returns the packages that the migrate bodies of s may use
// without listing them.
func (u *unit) migrationImports(s *specUnit) (paths []string) {
	c := cutter{new(diag.List)} // CheckStatements reports the mistakes
	for _, g := range s.Source.Generators {
		for _, entry := range g.Migrate {
			paths = append(paths, "time") // an old version may be the only one to save a time.Time
			if file := c.parse(func(src *source) { src.write(statementsSlot, c.cut(entry.Body)) }); file != nil {
				for _, id := range u.impliedImports(file, nil) {
					paths = append(paths, u.impliedPath(id.Name))
				}
			}
		}
	}
	return paths
}

// CheckStatements type-checks text as the body of a function in s that also
// sees the given objects. The error is a diag.List.
func (p *Package) CheckStatements(s *Spec, text spec.Text, given []types.Object) (*Statements, error) {
	var findings diag.List
	var src source
	code := cutter{&findings}.statements(text)
	src.fill("package p;")
	src.write(statementsSlot, code)
	file := p.sources.parse(&src, &findings)
	if len(findings) > 0 {
		return nil, findings
	}
	p.unit.openScope(s, file, given)
	literal := file.Decls[0].(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values[0].(*ast.FuncLit)
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Instances: map[*ast.Ident]types.Instance{}, Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	var typeError types.Error
	if err := types.CheckExpr(p.Fset, p.Types, literal.Pos(), literal, info); errors.As(err, &typeError) {
		r := newReporter(p.unit)
		typeError.Msg = strings.ReplaceAll(typeError.Msg, p.Types.Path()+".", "")
		finding := r.add(&findings, typeError)
		suggestField(finding, literal, typeError.Pos, info)
		return nil, findings
	} else if err != nil {
		return nil, err
	}
	return &Statements{Block: literal.Body, Info: info, Code: code.code, piece: code}, nil
}

// suggestField helps with a misspelt old.NAME, whose type the user cannot look up.
func suggestField(finding *diag.Diagnostic, root ast.Node, pos token.Pos, info *types.Info) {
	for node := range ast.Preorder(root) {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok || selector.Sel.Pos() != pos || info.Uses[selector.Sel] != nil || info.TypeOf(selector.X) == nil {
			continue
		}
		if fields, ok := info.TypeOf(selector.X).Underlying().(*types.Struct); ok {
			var names []string
			for field := range fields.Fields() {
				names = append(names, field.Name())
			}
			suggest(finding, selector.Sel.Name, names)
			finding.Notef("%s has: %s", types.ExprString(selector.X), strings.Join(names, ", "))
		}
	}
}

// openScope makes the given objects and the imports of s visible in file.
func (u *unit) openScope(s *Spec, file *ast.File, given []types.Object) {
	objects := map[string]types.Object{}
	for _, id := range u.impliedImports(file, nil) {
		if imported := u.pkg.Imported(u.impliedPath(id.Name)); imported != nil {
			objects[id.Name] = types.NewPkgName(token.NoPos, u.pkg.Types, id.Name, imported)
		}
	}
	holders := u.specs[slices.IndexFunc(u.specs, func(other *specUnit) bool { return other.Spec == s })].holders
	imports := u.pkg.Info.Scopes[holders]
	for _, name := range imports.Names() {
		objects[name] = imports.Lookup(name)
	}
	for _, obj := range given {
		objects[obj.Name()] = obj
	}
	scope := types.NewScope(u.pkg.Types.Scope(), file.FileStart, file.FileEnd, "migrate")
	for obj := range maps.Values(objects) {
		scope.Insert(obj)
	}
}
