package load

// A package is checked together with stubs of the API that will be generated
// for it. The stubs are printed from types: those of a func:, or of a state
// field such as n = 0. So the package is first probed, without its function
// bodies and with a bare type for each generator, to learn those types.

import (
	"cmp"
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/spec/diag"
)

// check completes u.pkg. It fails only if there are no types that an importer
// could use.
func (u *unit) check() (*types.Package, error) {
	if u.folder.Broken || len(u.findings) > 0 {
		return nil, errReported
	}
	u.checkNames()
	u.findFunctions()
	u.checkInternalImports()
	runtime := u.importRuntime()
	if len(u.findings) > 0 || runtime == nil {
		return nil, errReported
	}
	u.addImports()
	u.completeReceivers()
	if u.module.importsBrokenUnit(u.files()) {
		return nil, errReported
	}
	stubs := u.probe(runtime)
	if stubs != nil {
		u.checkMembers(stubs)
	}
	if len(u.findings) > 0 {
		return nil, errReported
	}

	p := u.pkg
	p.Info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
	var typeErrors []types.Error
	p.Types = u.typeCheck(stubs, p.Info, func(err types.Error) { typeErrors = append(typeErrors, err) })
	u.report(typeErrors, stubs)
	if len(u.findings) == 0 {
		u.collect(runtime)
	}
	u.sound = len(u.findings) == 0
	return p.Types, nil
}

func (u *unit) typeCheck(stubs *ast.File, info *types.Info, report func(types.Error)) *types.Package {
	cfg := types.Config{
		GoVersion: u.module.goVersion, Importer: u.module, FakeImportC: true,
		Error: func(err error) {
			var typeError types.Error
			if errors.As(err, &typeError) {
				report(typeError)
			}
		},
	}
	pkg := types.NewPackage(u.listed.PkgPath, u.name)
	// Every error has gone to cfg.Error.
	_ = types.NewChecker(&cfg, u.pkg.Fset, pkg, info).Files(append(u.files(), stubs))
	return pkg
}

func (u *unit) importRuntime() *types.Package {
	pos := cmp.Or(u.runtime.Pos, startOf(u.folder.Specs[0]))
	runtime, err := u.module.Import(u.runtimePath())
	if err != nil {
		finding := u.findings.Addf(pos, "generated code needs %s, which this module cannot import", u.runtimePath())
		cause, _, _ := strings.Cut(err.Error(), "; to add")
		finding.Notes = strings.Split(cause, "\n")
		modulePath := "MODULE"
		if m, _ := FindModule(u.folder.Dir); m != nil {
			modulePath = m.Path
		}
		finding.Notef("for a private copy, which generate writes, add this line to the spec: runtime: %s", PrivateRuntime(modulePath)).
			Notef("or require %s in go.mod, with a replace that points at a checkout", strings.TrimSuffix(DefaultRuntime, "/runtimelib"))
		return nil
	}
	if pairType(runtime) == nil {
		u.findings.Addf(pos, "%s is not a copy of runtimelib", u.runtimePath())
		return nil
	}
	return runtime
}

func (u *unit) addImports() {
	u.importIntoPrelude()
	nameOf := func(path string) string {
		if listed := u.module.listed[path]; listed != nil && listed.Name != "" {
			return listed.Name
		}
		return likelyName(path)
	}
	for _, s := range u.specs {
		for _, file := range s.files() {
			for _, id := range u.impliedImports(file, nameOf) {
				addImport(file, id.Name, u.impliedPath(id.Name), id.Pos())
			}
		}
	}
}

// probe returns the stubs. One round is enough unless a state field takes its
// type from another generator's API.
func (u *unit) probe(runtime *types.Package) *ast.File {
	defer u.hideBodies()()
	stubs := u.module.sources.parse(u.bareTypes(), &u.findings)
	for unknownBefore := -1; stubs != nil; {
		info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{}}
		pkg := u.typeCheck(stubs, info, func(types.Error) {})
		var generators []*Generator
		for _, d := range u.drafts() {
			generators = append(generators, d.describe(info, runtime, new(diag.List)))
		}
		src, unknown := writeStubs(pkg, runtime, generators)
		stubs = u.module.sources.parse(src, &u.findings)
		if unknown == 0 || unknownBefore >= 0 && unknown >= unknownBefore {
			break
		}
		unknownBefore = unknown
	}
	return stubs
}

// hideBodies takes away the statements that no stub depends on, until restore.
func (u *unit) hideBodies() (restore func()) {
	hidden := map[*ast.BlockStmt][]ast.Stmt{}
	hide := func(block *ast.BlockStmt, keep int) {
		hidden[block], block.List = block.List, block.List[:keep]
	}
	for _, decl := range functions(append(u.written(), u.pkg.prelude)) {
		if decl.Body != nil {
			hide(decl.Body, 0)
		}
	}
	for _, d := range u.drafts() {
		if d.holder != nil {
			hide(d.holder.literal.Body, len(d.holder.state))
		}
	}
	return func() {
		for block, statements := range hidden {
			block.List = statements
		}
	}
}

// collect fills in the package from the checker's results.
func (u *unit) collect(runtime *types.Package) {
	p := u.pkg
	for _, decl := range functions(append(u.written(), p.prelude)) {
		if fn, ok := p.Info.Defs[decl.Name].(*types.Func); ok && decl.Body != nil {
			p.Funcs[fn] = decl
		}
	}
	for _, s := range u.specs {
		s.Runtime = runtime
		s.Declarations.Imports = usedImports(s.declarations, p.Info)
		slices.SortStableFunc(s.Declarations.Imports, func(a, b Import) int { return cmp.Compare(a.Package.Path(), b.Package.Path()) })
		for _, d := range s.drafts {
			g := d.describe(p.Info, runtime, &u.findings)
			g.Named = p.Types.Scope().Lookup(d.source.Name.Value).Type().(*types.Named)
			u.collectSettings(d, g)
			p.generators[g.Named.Obj()] = g
			u.findExterns(g)
			s.Generators = append(s.Generators, g)
			if d.holder != nil {
				for _, id := range d.holder.intrinsics {
					p.Intrinsics[p.Info.Defs[id]] = bodyIntrinsics[id.Name]
				}
			}
		}
	}
}
