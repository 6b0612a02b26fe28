package load

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"github.com/duffgen/duffgen/spec"
)

var errCycle = errors.New("import cycle not allowed")

// A module loads the folders of one Go module. The go command only lists
// packages and supplies export data. The folders are type-checked here, and so
// is whatever lies between two of them, since its export data is missing or
// describes stale output.
type module struct {
	root, goVersion string
	sources         sources
	units           []*unit

	// These are by package path.
	listed   map[string]*packages.Package
	unitOf   map[string]*unit
	usesUnit map[string]bool
	imported map[string]importResult
	types    map[string]*types.Package
}

type importResult struct {
	pkg *types.Package
	err error
}

func newModule(root, goVersion string) *module {
	return &module{
		root: root, goVersion: goVersion, sources: newSources(),
		listed: map[string]*packages.Package{}, unitOf: map[string]*unit{}, usesUnit: map[string]bool{},
		imported: map[string]importResult{}, types: map[string]*types.Package{},
	}
}

func (m *module) load(ctx context.Context, view View, folders []Folder) error {
	for _, folder := range folders {
		u, err := newUnit(m, folder)
		if err != nil {
			return err
		}
		m.units = append(m.units, u)
	}
	if err := m.list(ctx, view); err != nil {
		return err
	}
	for _, u := range m.units {
		if err := u.readGoFiles(); err != nil {
			return err
		}
	}
	for _, u := range m.units {
		// What goes wrong is in the findings of this unit, or of one that it imports.
		_, _ = m.Import(u.listed.PkgPath)
	}
	return nil
}

// list shows the go command each folder without its stale output, and with a
// file that imports what its specs need.
func (m *module) list(ctx context.Context, view View) error {
	cfg := &packages.Config{
		Context: ctx, Dir: m.root, Env: append(os.Environ(), view.Env...), Overlay: map[string][]byte{},
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedExportFile,
	}
	for path, content := range view.Overlay {
		if content == nil { // go/packages cannot delete a file
			content = []byte("//go:build ignore\n\npackage hidden\n")
		}
		cfg.Overlay[path] = content
	}
	var patterns []string
	byDir := map[string]*unit{}
	for _, u := range m.units {
		clause := "package " + u.name + "\n"
		for _, stale := range u.folder.Stale {
			cfg.Overlay[stale] = []byte(clause)
		}
		imports := []byte(clause)
		for _, importPath := range u.importPaths() {
			imports = fmt.Appendf(imports, "import _ %q\n", importPath)
		}
		cfg.Overlay[u.importsFile()] = imports
		patterns = append(patterns, "."+filepath.ToSlash(strings.TrimPrefix(u.folder.Dir, strings.TrimSuffix(m.root, string(filepath.Separator)))))
		byDir[u.folder.Dir] = u
	}
	roots, err := packages.Load(cfg, patterns...)
	if err == nil && len(roots) == 0 {
		// Asked for export data, go/packages takes any failure of the go command
		// for a compile error, and drops its words.
		cfg.Mode &^= packages.NeedExportFile
		_, err = packages.Load(cfg, patterns...)
	}
	if err != nil {
		return fmt.Errorf("listing the packages of %s: %w", m.root, err)
	}
	var refusals []string
	for _, root := range roots {
		if u := byDir[root.Dir]; u != nil {
			u.listed, m.unitOf[root.PkgPath] = root, u
		} else {
			refusals = append(refusals, listErrors(root)...)
		}
	}
	for _, u := range m.units {
		if u.listed == nil {
			return fmt.Errorf("the go command finds no package in %s\n%s", u.folder.Dir, strings.Join(refusals, "\n"))
		}
	}
	for listed := range packages.Postorder(roots) {
		m.listed[listed.PkgPath] = listed
		for _, dep := range listed.Imports {
			if m.unitOf[dep.PkgPath] != nil || m.usesUnit[dep.PkgPath] {
				m.usesUnit[listed.PkgPath] = true
			}
		}
	}
	return nil
}

// Import implements types.Importer.
func (m *module) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	result, ok := m.imported[path]
	if !ok {
		m.imported[path] = importResult{err: errCycle}
		result.pkg, result.err = m.read(path)
		if m.imported[path] = result; result.err == nil {
			m.types[path] = result.pkg
		}
	}
	return result.pkg, result.err
}

func (m *module) read(path string) (*types.Package, error) {
	listed := m.listed[path]
	switch {
	case listed == nil:
		return nil, errors.New("the go command does not list it")
	case m.unitOf[path] != nil:
		return m.unitOf[path].check()
	case m.usesUnit[path]:
		return m.checkDeclarations(listed)
	case listed.ExportFile == "":
		return nil, whyUnbuilt(listed)
	}
	file, err := os.Open(listed.ExportFile)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := gcexportdata.NewReader(file) //nolint:staticcheck // Needed for toolchains before Go 1.28.
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, m.sources.fset, m.types, path)
}

// checkDeclarations reads a package without specs from its source.
func (m *module) checkDeclarations(listed *packages.Package) (*types.Package, error) {
	var files []*ast.File
	for _, path := range listed.GoFiles {
		file, err := parser.ParseFile(m.sources.fset, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	if m.importsBrokenUnit(files) {
		return nil, errReported
	}
	cfg := types.Config{Importer: m, IgnoreFuncBodies: true, FakeImportC: true}
	return cfg.Check(listed.PkgPath, m.sources.fset, files, nil)
}

// importsBrokenUnit reports whether files depend on a package whose findings
// would only echo in theirs.
func (m *module) importsBrokenUnit(files []*ast.File) bool {
	for _, file := range files {
		for _, imported := range file.Imports {
			if _, err := m.Import(strings.Trim(imported.Path.Value, "\"`")); errors.Is(err, errReported) {
				return true
			}
		}
	}
	return false
}

// whyUnbuilt finds the first cause of a package having no export data.
func whyUnbuilt(listed *packages.Package) error {
	for dep := range packages.Postorder([]*packages.Package{listed}) {
		messages := listErrors(dep)
		if len(messages) == 0 {
			continue
		}
		entries, _ := os.ReadDir(dep.Dir) // Only for a hint.
		if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), spec.Suffix) }) {
			messages = append(messages, dep.PkgPath+" has specs of its own: generate it too, as duffgen generate ./... does")
		}
		return errors.New(strings.Join(messages, "\n"))
	}
	return errors.New("it does not build")
}

func listErrors(listed *packages.Package) []string {
	var messages []string
	for _, err := range listed.Errors {
		messages = append(messages, strings.TrimSpace(err.Msg))
	}
	return messages
}
