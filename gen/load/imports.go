package load

import (
	_ "embed" // for the list of standard packages
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/duffgen/duffgen/spec"
)

//go:embed std.txt
var stdPaths string

// stdByName returns the paths of the standard packages that have each name.
var stdByName = sync.OnceValue(func() map[string][]string {
	byName := map[string][]string{}
	for importPath := range strings.FieldsSeq(stdPaths) {
		name := likelyName(importPath)
		byName[name] = append(byName[name], importPath)
	}
	return byName
})

// likelyName is the name of a package by convention, which the standard
// library keeps to.
func likelyName(importPath string) string {
	return path.Base(strings.TrimSuffix(importPath, "/v2"))
}

// impliedPath returns the package that name stands for without an import, or "".
func (u *unit) impliedPath(name string) string {
	if name == "runtimelib" {
		return u.runtimePath()
	}
	if paths := stdByName()[name]; len(paths) == 1 {
		return paths[0]
	}
	return ""
}

// impliedImports returns the names in file that need an import which the spec
// leaves out. nameOf gives the name of a package that the spec does import.
func (u *unit) impliedImports(file *ast.File, nameOf func(path string) string) []*ast.Ident {
	taken := map[string]bool{}
	for _, imported := range file.Imports {
		if imported.Name != nil {
			taken[imported.Name.Name] = true
		} else if importPath, err := strconv.Unquote(imported.Path.Value); err == nil {
			taken[nameOf(importPath)] = true
		}
	}
	var implied []*ast.Ident
	for _, id := range qualifiers(file) {
		if !taken[id.Name] && u.declared[id.Name] == nil && !u.generated[id.Name] && u.impliedPath(id.Name) != "" {
			taken[id.Name] = true
			implied = append(implied, id)
		}
	}
	return implied
}

// importPaths returns all that the text written for the unit may import.
func (u *unit) importPaths() []string {
	paths := []string{"iter", u.runtimePath()}
	for _, id := range qualifiers(u.pkg.prelude) {
		if implied := u.impliedPath(id.Name); implied != "" {
			paths = append(paths, implied)
		}
	}
	for _, s := range u.specs {
		for _, imported := range s.Source.Imports {
			paths = append(paths, imported.Path.Value)
		}
		paths = append(paths, u.migrationImports(s)...)
		for _, file := range s.files() {
			// No package's name is known yet, so this may list too many.
			for _, id := range u.impliedImports(file, func(string) string { return "" }) {
				paths = append(paths, u.impliedPath(id.Name))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (c cutter) imports(s *source, imports []spec.Import) {
	for _, imported := range imports {
		alias := piece{text: imported.Path, code: imported.Alias.Value}
		if alias.code != "" && alias.code != "_" && alias.code != "." {
			alias = c.name(imported.Alias, "an import")
		}
		s.write("import %s ", alias)
		s.anchor(imported.Path)
		s.fill("%q\n", imported.Path.Value)
	}
}

// checkInternalImports applies Go's rule for internal folders, which the type
// checker does not know.
func (u *unit) checkInternalImports() {
	for _, s := range u.specs {
		for _, imported := range s.Source.Imports {
			path := "/" + imported.Path.Value + "/"
			if i := strings.LastIndex(path, "/internal/"); i == 0 || i > 0 && !strings.HasPrefix("/"+u.listed.PkgPath+"/", path[:i+1]) {
				u.findings.Addf(imported.Path.Pos, "use of internal package %s not allowed", imported.Path.Value)
			}
		}
	}
}

func addImport(file *ast.File, name, importPath string, pos token.Pos) {
	imported := &ast.ImportSpec{
		Name: &ast.Ident{NamePos: pos, Name: name},
		Path: &ast.BasicLit{ValuePos: pos, Kind: token.STRING, Value: strconv.Quote(importPath)},
	}
	file.Imports = append(file.Imports, imported)
	file.Decls = slices.Insert(file.Decls, 0, ast.Decl(&ast.GenDecl{TokPos: pos, Tok: token.IMPORT, Specs: []ast.Spec{imported}}))
}

// usedImports returns the imports that file needs, and those named _.
func usedImports(file *ast.File, info *types.Info) []Import {
	named := map[*types.PkgName]bool{}
	dotted := map[*types.Package]bool{}
	selected := map[*ast.Ident]bool{}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			selected[node.Sel] = true
		case *ast.Ident:
			switch obj := info.Uses[node].(type) {
			case nil:
			case *types.PkgName:
				named[obj] = true
			default:
				if !selected[node] && obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() {
					dotted[obj.Pkg()] = true
				}
			}
		}
	}
	var used []Import
	for _, imported := range file.Imports {
		name := info.PkgNameOf(imported)
		if name != nil && (named[name] || name.Name() == "_" || name.Name() == "." && dotted[name.Imported()]) {
			used = append(used, Import{name.Name(), name.Imported()})
		}
	}
	return used
}
