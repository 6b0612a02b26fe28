package runner

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	gobuild "go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"github.com/duffgen/duffgen"
	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/scaffold"
	"github.com/duffgen/duffgen/spec/diag"
)

// These exist only in the overlay. The file sorts last, so its init runs last.
const (
	driverDir = "duffgenrun"
	callFile  = "zzzz_duffgenrun.go"
)

var (
	//go:embed entry.tmpl
	entryText     string
	entryTemplate = template.Must(template.New("entry").Parse(entryText))
)

// An overlay is what the go command sees in place of files on disk, by
// absolute path. Nil hides a file.
type overlay map[string][]byte

func build(ctx context.Context, e entry, specPath, generator string) (*Program, error) {
	start := time.Now()
	s, err := newSite(ctx, e, specPath)
	if err != nil {
		return nil, err
	}
	files, generators, err := s.generate(ctx, specPath)
	if err != nil {
		return nil, err
	}
	g, typeArgs, err := choose(generators, generator)
	if err != nil {
		return nil, err
	}
	target, err := files.addDriver(filepath.Dir(s.specPath), g, typeArgs)
	if err != nil {
		return nil, err
	}

	if err := os.MkdirAll(e.dir, 0o777); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(e.dir, "build")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	overlayFlag, err := files.write(scratch)
	if err != nil {
		return nil, err
	}
	program := Program{Path: filepath.Join(scratch, "program"), Generator: g.Name}
	for _, p := range g.Params {
		program.Params = append(program.Params, p.Name)
	}
	if _, err := s.goCommand(ctx, "build", overlayFlag, "-buildvcs=false", "-ldflags=-s -w", "-o", program.Path, target); err != nil {
		return nil, err
	}
	if !s.lone {
		if err := s.addPackageInputs(ctx, e, overlayFlag, target); err != nil {
			return nil, err
		}
	}
	return e.store(program, s.inputs, start)
}

// generate compiles all the specs of the site's folder, since the package may
// need any of them, and returns the generators of the one that the user named.
func (s *site) generate(ctx context.Context, original string) (overlay, []gen.Generator, error) {
	dir := filepath.Dir(s.specPath)
	runtimes, err := scaffold.PlanRuntimes([]string{dir})
	if err != nil {
		return nil, nil, err
	}
	files := overlay(runtimes.Contents())
	result, err := gen.Generate(ctx, gen.Config{Paths: []string{dir, s.specPath}, Env: s.env, Overlay: files, SpecHome: filepath.Dir(original)})
	if err != nil {
		return nil, nil, s.explain(err, original)
	}
	s.inputs.Dirs = append(s.inputs.Dirs, result.TemplateDirs...)
	for _, path := range result.Orphans {
		files[path] = nil
	}
	for _, file := range result.Files {
		if s.lone {
			// A panic should name the user's spec, not the copy.
			file.Content = bytes.ReplaceAll(file.Content, []byte("\n//line "+filepath.Base(original)+":"), []byte("\n//line "+original+":"))
		}
		files[file.Path] = file.Content
	}
	return files, slices.DeleteFunc(result.Generators, func(g gen.Generator) bool { return g.SpecPath != s.specPath }), nil
}

// explain points findings at the user's spec, and adds the causes that only
// run can know.
func (s *site) explain(err error, original string) error {
	var findings diag.List
	if !errors.As(err, &findings) {
		return err
	}
	for i := range findings {
		if findings[i].Pos.File == s.specPath {
			findings[i].Pos.File = original
		}
	}
	last := &findings[len(findings)-1]
	if s.lone {
		if pkg, _ := gobuild.ImportDir(filepath.Dir(original), 0); len(pkg.GoFiles) > 0 {
			last.Notef("outside a module the Go files beside a spec are not read: run go mod init NAME to use them")
		}
	}
	return findings
}

// addDriver adds the driver and the code that calls it to the package in dir,
// and returns the main package, relative to dir.
func (o overlay) addDriver(dir string, g gen.Generator, typeArgs string) (target string, err error) {
	below := g.PackagePath + "/" + driverDir
	imports := strings.NewReplacer(
		strconv.Quote(duffgen.RuntimePath), strconv.Quote(g.Runtime),
		strconv.Quote(duffgen.ModulePath+"/internal/atomicfile"), strconv.Quote(below+"/atomicfile"),
	)
	for _, pkg := range []string{"gen/runner/driver", "internal/atomicfile"} {
		for name, source := range duffgen.Source(pkg) {
			o[filepath.Join(dir, driverDir, filepath.Base(pkg), name)] = []byte(imports.Replace(string(source)))
		}
	}
	data := struct {
		gen.Generator
		New, Restore, TypeArgs, DriverPath string
		HasMain                            bool
	}{g, load.NewName(g.Name), load.RestoreName(g.Name), typeArgs, below + "/driver", g.PackageName == "main" && o.declaresMain(dir)}
	render := func(name, path string) error {
		var text bytes.Buffer
		err := entryTemplate.ExecuteTemplate(&text, name, data)
		o[path] = text.Bytes()
		return err
	}
	if err := render("call", filepath.Join(dir, callFile)); err != nil || g.PackageName == "main" {
		return ".", err
	}
	return "./" + driverDir, render("main", filepath.Join(dir, driverDir, "main.go"))
}

// declaresMain passes over files that do not parse, which the build reports.
func (o overlay) declaresMain(dir string) bool {
	sources := overlay{}
	pkg, _ := gobuild.ImportDir(dir, 0)
	for _, name := range append(pkg.GoFiles, pkg.CgoFiles...) {
		path := filepath.Join(dir, name)
		sources[path], _ = os.ReadFile(path)
	}
	for path, content := range o {
		if filepath.Dir(path) == dir {
			sources[path] = content
		}
	}
	for path, content := range sources {
		if file, err := parser.ParseFile(token.NewFileSet(), path, string(content), 0); err == nil && slices.ContainsFunc(file.Decls, isMain) {
			return true
		}
	}
	return false
}

func isMain(decl ast.Decl) bool {
	f, ok := decl.(*ast.FuncDecl)
	return ok && f.Recv == nil && f.Name.Name == "main"
}

// write stores o in dir, and returns the go command's flag for it.
func (o overlay) write(dir string) (string, error) {
	replace := map[string]string{}
	for path, content := range o {
		replace[path] = ""
		if content != nil {
			replace[path] = filepath.Join(dir, strconv.Itoa(len(replace)))
			if err := os.WriteFile(replace[path], content, 0o666); err != nil {
				return "", err
			}
		}
	}
	data, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "overlay.json")
	return "-overlay=" + path, os.WriteFile(path, data, 0o666)
}

// addPackageInputs lists the packages of the build that can be edited. The
// others are pinned by a go.mod, by the toolchain or, in e, by duffgen itself.
func (s *site) addPackageInputs(ctx context.Context, e entry, overlayFlag, target string) error {
	out, err := s.goCommand(ctx, "list", overlayFlag, "-buildvcs=false", "-deps", "-json=Dir,Module,CgoFiles,EmbedPatterns", target)
	if err != nil {
		return err
	}
	type module struct {
		Version, GoMod string
		Replace        *module
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var pkg struct {
			Dir                     string
			Module                  *module
			CgoFiles, EmbedPatterns []string
		}
		if err := decoder.Decode(&pkg); err != nil {
			return fmt.Errorf("reading the output of go list: %w", err)
		}
		m := pkg.Module
		if m != nil && m.Replace != nil {
			m = m.Replace
		}
		// A vendored module has a version, and no go.mod.
		if m == nil || m.Version != "" && m.GoMod != "" || strings.HasPrefix(pkg.Dir, e.dir) {
			continue
		}
		s.inputs.Dirs = append(s.inputs.Dirs, pkg.Dir)
		s.inputs.Volatile = s.inputs.Volatile || len(pkg.CgoFiles)+len(pkg.EmbedPatterns) > 0
		if !slices.Contains(s.inputs.Files, m.GoMod) {
			s.inputs.Files = append(s.inputs.Files, m.GoMod)
		}
	}
	return nil
}
