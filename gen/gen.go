// Package gen is the compiler: it turns specs into files, in memory.
package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// Config says what to compile.
type Config struct {
	// Dir is what Paths are relative to; empty means the working directory.
	Dir string
	// Paths are spec files, folders, and patterns that end in /...; none
	// means Dir.
	Paths []string
	// Env is added to the environment of the go command.
	Env []string
	// Overlay replaces Go files, by absolute path, in packages that the specs
	// import, such as a private runtime. Nil hides a file.
	Overlay map[string][]byte
	// COut, if set, is the absolute path of the folder for C files. By default
	// that is c, beside each spec.
	COut string
	// Unoptimised switches off every optimisation. Behaviour, version ids and
	// snapshots are the same either way.
	Unoptimised bool
	// Locks says that the result will be written, and so replaces the current
	// versions: it then has the lock files too, and the output of the package's
	// other specs that build on those named. Lock files are read either way.
	Locks bool
	// Templates, if set, is a folder of templates, in place of those that specs name.
	Templates string
	// SpecHome, if set, is the folder that the specs were copied from.
	SpecHome string
	// Describe asks for Result.Descriptions.
	Describe bool
	// SkipFiles renders no file. Only, if set, then names the one generator to compile.
	SkipFiles bool
	Only      string
}

// A Result is what a run would change on disk.
type Result struct {
	Files []File
	// Orphans are generated files whose spec or target is gone.
	Orphans []string
	// Notices are single lines for the user.
	Notices []string
	// Overruns are the calls that run to completion in generators with preempt.
	Overruns   diag.List
	Generators []Generator
	// Descriptions has one for each spec, under Config.Describe.
	Descriptions []Description
	// TemplateDirs are the folders that templates were looked for in.
	TemplateDirs []string
}

// A File is an output, with an absolute path.
type File struct {
	Path    string
	Content []byte
}

// A Generator describes a compiled generator to programs that drive it.
type Generator struct {
	Name     string
	SpecPath string
	// PackageName and PackagePath are those of the output.
	PackageName, PackagePath string
	// Runtime is the import path of the runtimelib that the output uses.
	Runtime   string
	Params    []Param
	Generic   bool
	InProcess bool
}

// A Param is a parameter of a generator's constructor.
type Param struct {
	Name, Type string
	Env        bool
	// Variadic is set for a last ...T, whose Type is []T.
	Variadic bool
}

// Generate compiles the specs that cfg names, and touches no file. Findings
// are returned as a diag.List; any other error is one of usage or I/O.
func Generate(ctx context.Context, cfg Config) (*Result, error) {
	paths := cfg.Paths
	if len(paths) == 0 {
		paths = []string{"."}
	}
	selected, err := selectPaths(cfg.Dir, paths)
	if err != nil {
		return nil, err
	}
	var (
		result   Result
		findings diag.List
		folders  []load.Folder
	)
	for _, dir := range slices.Sorted(maps.Keys(selected.dirs)) {
		f, err := readFolder(dir, selected)
		if err != nil {
			return nil, err
		}
		findings = append(findings, f.findings...)
		result.Orphans = append(result.Orphans, f.orphans...)
		for _, path := range f.strayLocks {
			if !cfg.Locks {
				break
			}
			if err := addFindings(&findings, result.addStrayLock(path)); err != nil {
				return nil, err
			}
		}
		if len(f.Specs) > 0 || f.Broken {
			folders = append(folders, f.Folder)
		}
	}

	packages, loadFindings, err := load.Load(ctx, load.View{Env: cfg.Env, Overlay: cfg.Overlay}, folders)
	if err != nil {
		return nil, err
	}
	findings = append(findings, loadFindings...)
	for _, pkg := range packages {
		wanted := func(s *load.Spec) bool { return selected.wants(s.Source.Path) }
		specs := slices.DeleteFunc(slices.Clone(pkg.Specs), func(s *load.Spec) bool { return !wanted(s) })
		if cfg.Locks {
			specs = pkg.WithDependents(wanted)
		}
		for _, s := range specs {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := addFindings(&findings, result.add(pkg, s, cfg)); err != nil {
				return nil, err
			}
		}
	}
	if len(findings) > 0 {
		return nil, inOrder(findings)
	}
	result.keepRendered()
	if cfg.Locks {
		if err := result.reviewC(selected, cfg); err != nil {
			return nil, err
		}
	}
	if len(folders)+len(result.Orphans) == 0 {
		return nil, fmt.Errorf("no *%s in %s: duffgen init starts one", spec.Suffix, strings.Join(paths, " "))
	}
	result.Overruns = inOrder(result.Overruns)
	return &result, nil
}

// add compiles a spec into r.
func (r *Result) add(pkg *load.Package, s *load.Spec, cfg Config) error {
	versions, err := readHistory(lock.PathOf(s.Source.Path))
	if err != nil {
		return err
	}
	files, err := r.compileSpec(pkg, s, versions, cfg)
	if err != nil {
		// What durable has to say may be the cause: a version that was to be frozen first.
		findings := versions.findings
		if err := addFindings(&findings, err); err != nil {
			return err
		}
		return findings
	}
	if err := r.addFiles(files); err != nil {
		return err
	}
	for _, g := range s.Generators {
		r.Generators = append(r.Generators, describe(pkg, g))
	}
	if !cfg.Locks {
		return nil
	}
	versions.retire(diag.Pos{File: s.Source.Path, Line: 1, Col: 1}, "bring the generator back, under that name and without snapshot: false")
	return versions.record(r)
}

func describe(pkg *load.Package, g *load.Generator) Generator {
	described := Generator{
		Name: g.Source.Name.Value, SpecPath: g.Spec.Source.Path,
		PackageName: pkg.Types.Name(), PackagePath: pkg.Types.Path(), Runtime: g.Spec.Runtime.Path(),
		Generic: len(g.TypeParams) > 0, InProcess: g.Source.InProcess,
	}
	for i, param := range g.Params {
		described.Params = append(described.Params, Param{
			Name: param.Name(), Type: types.TypeString(param.Type(), pkg.Qualifier),
			Env: slices.Contains(g.Env, param), Variadic: g.Variadic && i == len(g.Params)-1,
		})
	}
	return described
}

// addFindings moves the findings in err to list, and returns any other error.
func addFindings(list *diag.List, err error) error {
	var findings diag.List
	if !errors.As(err, &findings) {
		return err
	}
	*list = append(*list, findings...)
	return nil
}

// inOrder sorts findings, and drops repeats: a fragment or a helper is checked
// once for each generator that uses it.
func inOrder(findings diag.List) diag.List {
	compare := func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Col, b.Pos.Col), cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(findings, compare)
	return slices.CompactFunc(findings, func(a, b diag.Diagnostic) bool { return compare(a, b) == 0 })
}
