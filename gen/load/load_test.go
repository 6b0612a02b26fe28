package load_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// loadModule loads a module that is given as a txtar archive.
func loadModule(t *testing.T, archive *txtar.Archive) ([]*load.Package, diag.List) {
	t.Helper()
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	goMod := fmt.Sprintf("module m\ngo 1.26.0\nrequire github.com/duffgen/duffgen v0.0.0\nreplace github.com/duffgen/duffgen => %q\n", repo)
	var folders []load.Folder
	for _, file := range append([]txtar.File{{Name: "go.mod", Data: []byte(goMod)}}, archive.Files...) {
		path := filepath.Join(root, file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, file.Data, 0o644); err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(path, spec.Suffix) {
			continue
		}
		parsed, err := spec.Parse(path, file.Data)
		if err != nil {
			t.Fatal(err)
		}
		if len(folders) == 0 || folders[len(folders)-1].Dir != filepath.Dir(path) {
			folders = append(folders, load.Folder{Dir: filepath.Dir(path)})
		}
		folder := &folders[len(folders)-1]
		folder.Specs, folder.Stale = append(folder.Specs, parsed), append(folder.Stale, load.OutputPath(path))
	}
	packages, findings, err := load.Load(t.Context(), load.View{Env: []string{"GOFLAGS=-mod=mod", "GOPROXY=off", "GOWORK=off"}}, folders)
	if err != nil {
		t.Fatal(err)
	}
	return packages, findings
}

func readArchive(t *testing.T, name string) *txtar.Archive {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// textAt returns the rest of the line at pos.
func textAt(t *testing.T, pos diag.Pos) string {
	t.Helper()
	data, err := os.ReadFile(pos.File)
	if err != nil {
		t.Fatal(err)
	}
	return string([]rune(strings.Split(string(data), "\n")[pos.Line-1])[pos.Col-1:])
}

// TestFindings reads lines of "folder | text at the position | message" from
// the head of each archive. They must be all its findings.
func TestFindings(t *testing.T) {
	for _, name := range []string{"findings.txtar", "noruntime.txtar", "oldgo.txtar"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive := readArchive(t, name)
			_, findings := loadModule(t, archive)
			if strings.Contains(findings.Error(), "duffgen_") {
				t.Errorf("a made-up name shows:\n%v", findings)
			}
			for line := range strings.Lines(string(archive.Comment)) {
				want := strings.Split(strings.TrimSpace(line), " | ")
				i := slices.IndexFunc(findings, func(d diag.Diagnostic) bool {
					return strings.Contains(filepath.ToSlash(d.Pos.File), "/"+want[0]) && strings.HasPrefix(textAt(t, d.Pos)+"$", want[1]) &&
						strings.Contains(d.Message+" "+strings.Join(d.Notes, " "), want[2])
				})
				if i < 0 {
					t.Errorf("missing: %s", line)
					continue
				}
				findings = slices.Delete(findings, i, i+1)
			}
			if len(findings) > 0 {
				t.Errorf("unexpected:\n%v", findings)
			}
		})
	}
}

// TestSound loads specs without mistakes. The archive's api.go asserts the
// types of the stubs, by assignment.
func TestSound(t *testing.T) {
	t.Parallel()
	packages, findings := loadModule(t, readArchive(t, "sound.txtar"))
	if len(findings) > 0 || len(packages) != 2 {
		t.Fatalf("%d packages, findings:\n%v", len(packages), findings)
	}
	p := packages[0]
	generators := map[string]*load.Generator{}
	for _, s := range p.Specs {
		for _, g := range s.Generators {
			generators[g.Source.Name.Value] = g
		}
	}

	t.Run("forms", func(t *testing.T) {
		for name, want := range map[string]string{
			"Checkout": "0 [db cents] Step pairs=false results=[] fallible=true",
			"blank":    "0 [arg1 arg2] struct{} pairs=false results=[] fallible=false",
			"Lines":    "1 [n] string pairs=false results=[] fallible=true",
			"Entries":  "1 [t] runtimelib.Pair[K, V] pairs=true results=[] fallible=false",
			"Keys":     "2 [recv1] K pairs=false results=[] fallible=false",
			"Kept":     "2 [keep xs] T pairs=false results=[] fallible=false",
			"Sum":      "3 [xs] struct{} pairs=false results=[total] fallible=true",
		} {
			g := generators[name]
			got := fmt.Sprintf("%d %v %s pairs=%t results=%v fallible=%t",
				g.Form, names(g.Params), types.TypeString(g.Yields, p.Qualifier), g.Pairs, names(g.Results), g.Fallible)
			if got != want {
				t.Errorf("%s is %s, want %s", name, got, want)
			}
			if named, ok := load.IsGenerator(types.NewPointer(g.Named)); !ok || p.GeneratorOf(named) != g {
				t.Errorf("%s is not found by its type", name)
			}
		}
		if _, ok := load.IsGenerator(p.Types.Scope().Lookup("wrapper").Type()); ok {
			t.Error("a struct that embeds a generator counts as one")
		}
	})

	t.Run("positions", func(t *testing.T) {
		roots := []ast.Node{generators["Checkout"].Literal, generators["Outer"].Literal, p.Funcs[generators["Sum"].Func], p.Funcs[generators["Lines"].Func]}
		for _, root := range roots {
			for node := range ast.Preorder(root) {
				if id, ok := node.(*ast.Ident); ok && id.Name != "Outcome" {
					if got := textAt(t, p.Position(id.Pos())); !strings.HasPrefix(got, id.Name) {
						t.Errorf("%s is placed at %q", id.Name, got)
					}
				}
			}
		}
		for _, decl := range p.Funcs {
			if inPrelude := p.Prelude(decl.Name.Name) == p.Info.Defs[decl.Name]; inPrelude != p.InPrelude(decl.Pos()) || inPrelude != (p.Position(decl.Pos()) == diag.Pos{}) {
				t.Errorf("%s is placed at %v", decl.Name, p.Position(decl.Pos()))
			}
		}
	})

	t.Run("errors in functions", func(t *testing.T) {
		for fn, decl := range p.Funcs {
			if errs := p.ErrorsIn(decl); (len(errs) > 0) != (fn.Name() == "unfinished") {
				t.Errorf("errors in %s: %v", fn.Name(), errs)
			}
		}
	})

	t.Run("intrinsics", func(t *testing.T) {
		var got []load.Intrinsic
		for node := range ast.Preorder(generators["Checkout"].Literal) {
			if id, ok := node.(*ast.Ident); ok && p.Intrinsics[p.Info.Uses[id]] != load.NotIntrinsic {
				got = append(got, p.Intrinsics[p.Info.Uses[id]])
			}
		}
		if want := []load.Intrinsic{load.Yield, load.TryYield, load.Receive, load.Pause}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		if len(p.Delegations) != 3 {
			t.Errorf("%d delegations, want 3", len(p.Delegations))
		}
	})

	t.Run("imports of declarations", func(t *testing.T) {
		var got []string
		for _, imported := range p.Specs[0].Declarations.Imports {
			got = append(got, imported.Name+" "+imported.Package.Path())
		}
		if want := []string{"_ embed", "iter iter", ". math", "str strconv"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func names(vars []*types.Var) []string {
	var list []string
	for _, v := range vars {
		list = append(list, v.Name())
	}
	return list
}
