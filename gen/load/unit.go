package load

import (
	"cmp"
	"errors"
	"go/ast"
	"go/build"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	gomodule "golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// errReported stands for findings that a unit holds.
var errReported = errors.New("the package has errors")

// A unit is a Package while it is being loaded.
type unit struct {
	module *module
	folder Folder
	pkg    *Package
	name   string
	// runtime is the runtime: of its specs, if they have one.
	runtime spec.Text
	specs   []*specUnit
	listed  *packages.Package
	goFiles []*ast.File
	// declared holds the package-level names of Go files and of declarations:,
	// and generated those of the generators.
	declared  map[string]*ast.Ident
	generated map[string]bool
	findings  diag.List
	// sound is set once pkg is complete.
	sound bool
}

// A specUnit is a Spec with the Go that stands for it.
type specUnit struct {
	*Spec
	declarations, holders *ast.File
	drafts                []*draft
}

func (s *specUnit) files() []*ast.File { return []*ast.File{s.declarations, s.holders} }

// A draft is a generator before it has types. It has a holder or a function.
type draft struct {
	source   *spec.Generator
	spec     *Spec
	holder   *holder
	function *ast.FuncDecl
	settings *settingsDraft
}

func newUnit(m *module, folder Folder) (*unit, error) {
	u := &unit{module: m, folder: folder, declared: map[string]*ast.Ident{}, generated: map[string]bool{}}
	u.pkg = &Package{
		Dir: folder.Dir, Fset: m.sources.fset, sources: m.sources, unit: u,
		Funcs: map[*types.Func]*ast.FuncDecl{}, Intrinsics: map[types.Object]Intrinsic{}, Delegations: map[*ast.CallExpr]bool{},
		bodyErrors: map[*ast.FuncDecl]diag.List{}, generators: map[*types.TypeName]*Generator{}, takenNames: map[string]bool{},
	}
	if u.pkg.prelude = m.sources.parse(&source{text: preludeText}, &u.findings); u.pkg.prelude == nil {
		return nil, errors.New("the prelude does not parse: " + u.findings[0].Message)
	}
	u.chooseName()
	u.chooseRuntime()
	for _, file := range folder.Specs {
		u.addSpec(file)
	}
	return u, nil
}

// chooseName takes the package's name from its Go files, else from a spec, else
// from the folder.
func (u *unit) chooseName() {
	ctx := build.Default
	ctx.CgoEnabled = true
	ctx.ReadDir = func(dir string) ([]fs.FileInfo, error) {
		entries, err := os.ReadDir(dir)
		var infos []fs.FileInfo
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && !slices.Contains(u.folder.Stale, filepath.Join(dir, entry.Name())) {
				infos = append(infos, info)
			}
		}
		return infos, err
	}
	// Files that are wrong are reported when they are parsed.
	found, _ := ctx.ImportDir(u.folder.Dir, 0)
	u.name = found.Name
	by := "the Go files beside it are"
	for _, file := range u.folder.Specs {
		if !file.Package.IsSet() {
			continue
		}
		switch name := (cutter{&u.findings}).name(file.Package, "a package").code; {
		case name == "_":
		case u.name == "":
			u.name, by = name, filepath.Base(file.Path)+" is"
		case name != u.name:
			u.findings.Addf(file.Package.Pos, "the spec is in package %s, but %s in package %s", name, by, u.name).
				Notef("leave package: out, or make them agree")
		}
	}
	if u.name == "" {
		u.name = FolderPackageName(u.folder.Dir)
	}
}

// FolderPackageName returns the package name for a folder that has no Go files:
// its own name, less what an identifier cannot hold.
func FolderPackageName(dir string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return r
		}
		return -1
	}, filepath.Base(dir))
	if !token.IsIdentifier(name) || name == "_" {
		return "pkg" + name
	}
	return name
}

// chooseRuntime finds the one runtimelib that the package's generators share.
func (u *unit) chooseRuntime() {
	for i, file := range u.folder.Specs {
		if file.Runtime.IsSet() && !u.isImportPath(file.Runtime) {
			continue
		}
		if i == 0 {
			u.runtime = file.Runtime
		}
		if runtime := cmp.Or(file.Runtime.Value, DefaultRuntime); runtime != u.runtimePath() {
			u.findings.Addf(cmp.Or(file.Runtime.Pos, startOf(file)), "this spec uses the runtime %s, but %s uses %s",
				runtime, filepath.Base(u.folder.Specs[0].Path), u.runtimePath()).
				Notef("give the specs of one package the same runtime:")
		}
	}
}

func (u *unit) runtimePath() string { return cmp.Or(u.runtime.Value, DefaultRuntime) }

func startOf(file *spec.File) diag.Pos { return diag.Pos{File: file.Path, Line: 1, Col: 1} }

func (u *unit) isImportPath(path spec.Text) bool {
	err := gomodule.CheckImportPath(path.Value)
	if path.Value == "C" {
		err = errors.New("a spec cannot use cgo: call it from a function in a Go file")
	}
	if err != nil {
		u.findings.Addf(path.Pos, "%v", err)
	}
	return err == nil
}

// importsFile is a file that only the go command sees.
func (u *unit) importsFile() string {
	return filepath.Join(u.folder.Dir, reserved+"imports.overlay.go")
}

// addSpec writes and parses the Go that stands for a spec.
func (u *unit) addSpec(file *spec.File) {
	before := len(u.findings)
	c := cutter{&u.findings}
	s := &specUnit{Spec: &Spec{Source: file, Declarations: Declarations{Text: file.Declarations}}}
	for _, imported := range file.Imports {
		u.isImportPath(imported.Path)
	}
	var declarations, holders source
	for _, src := range []*source{&declarations, &holders} {
		src.fill("package %s\n", u.name)
		c.imports(src, file.Imports)
	}
	declarations.write("%s\n", c.declarations(file.Declarations))
	shared := c.fragments(nil, file.Fragments)
	var bodies []*function
	var held []*draft
	for _, g := range file.Generators {
		c.name(g.Name, "a generator")
		d := &draft{source: g, spec: s.Spec}
		s.drafts = append(s.drafts, d)
		if !g.Func.IsSet() {
			bodies, held = append(bodies, c.writeHolder(&holders, g, shared)), append(held, d)
		}
	}
	for _, d := range s.drafts {
		d.settings = c.writeSettings(&holders, file, d.source)
	}
	if len(u.findings) > before {
		return
	}
	s.declarations = u.module.sources.parse(&declarations, &u.findings)
	s.holders = u.module.sources.parse(&holders, &u.findings)
	if len(u.findings) > before {
		return
	}
	decls := s.holders.Decls[len(file.Imports):]
	attachSettings(s.drafts, decls[len(held):])
	for i, decl := range decls[:len(held)] {
		held[i].holder = newHolder(decl.(*ast.FuncDecl), bodies[i])
		held[i].holder.rewriteDelegations(u.pkg.Delegations)
	}
	u.specs = append(u.specs, s)
	u.pkg.Specs = append(u.pkg.Specs, s.Spec)
}

func (u *unit) readGoFiles() error {
	for _, path := range u.listed.GoFiles {
		if path == u.importsFile() || slices.Contains(u.folder.Stale, path) {
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if file := u.module.sources.parse(&source{text: text, path: path}, &u.findings); file != nil {
			u.goFiles = append(u.goFiles, file)
		}
	}
	return nil
}

// written returns the files whose declarations the user wrote.
func (u *unit) written() []*ast.File {
	files := slices.Clone(u.goFiles)
	for _, s := range u.specs {
		files = append(files, s.declarations)
	}
	return files
}

// files returns all that is type-checked, but for the stubs.
func (u *unit) files() []*ast.File {
	files := u.written()
	for _, s := range u.specs {
		files = append(files, s.holders)
	}
	return append(files, u.pkg.prelude)
}

func (u *unit) drafts() []*draft {
	var drafts []*draft
	for _, s := range u.specs {
		drafts = append(drafts, s.drafts...)
	}
	return drafts
}

// functions returns the functions and methods that files declare.
func functions(files []*ast.File) []*ast.FuncDecl {
	var decls []*ast.FuncDecl
	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				decls = append(decls, decl)
			}
		}
	}
	return decls
}
