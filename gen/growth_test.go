package gen

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/internal/bigspec"
	"github.com/duffgen/duffgen/spec/diag"
)

// chain returns a spec of n fragments, of which each but the last has body,
// with NEXT standing for the one after it.
func chain(n int, body string) string {
	var text strings.Builder
	text.WriteString("package: p\ngenerators:\n  - name: G\n    yields: int\n    body: f0([1024]int64{})\nfragments:\n")
	for i := range n {
		if i == n-1 {
			body = "yield(0)\nyield(int(a[0]))"
		}
		fmt.Fprintf(&text, "  - name: f%d\n    params: (a [1024]int64)\n    body: |\n%s", i, indent(strings.ReplaceAll(body, "NEXT", fmt.Sprint("f", i+1)), 6))
	}
	return text.String()
}

func TestCodeGrowsLinearly(t *testing.T) {
	for name, c := range map[string]struct {
		fragments int
		body      string
	}{
		"once":  {10, "NEXT(a)\nyield(int(a[1]))"},
		"twice": {200, "NEXT(a)\nNEXT(a)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			size := func(fragments int) (bytes int) {
				result, err := generateModule(t, map[string]string{"p/g.duff.yaml": chain(fragments, c.body)})
				if err != nil {
					t.Fatal(err)
				}
				for _, file := range result.Files {
					bytes += len(file.Content)
				}
				return bytes
			}
			half, whole := size(c.fragments/2), size(c.fragments)
			t.Logf("%d bytes, and %d for half as many fragments", whole, half)
			// Longer names account for a little more than double.
			if whole > half*22/10 {
				t.Error("the output more than doubled")
			}
		})
	}
}

// Go's compiler takes time that grows with the square of a function's length.
func TestLargeMachinesHaveShortFunctions(t *testing.T) {
	t.Parallel()
	const points, maxStatements, maxBytesEach = 1000, 2500, 1000
	files := map[string]string{"all/g.duff.yaml": bigspec.AllLive(260)}
	for name, shape := range bigspec.Shapes {
		files[name+"/g.duff.yaml"] = shape(points)
	}
	result, err := generateModule(t, files)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range result.Files {
		if !strings.HasSuffix(file.Path, load.OutputSuffix) {
			continue
		}
		name, longest := filepath.Base(filepath.Dir(file.Path)), longestFunction(t, file.Content)
		t.Logf("%s: %d bytes, and a function of %d statements", name, len(file.Content), longest)
		if longest > maxStatements || name != "all" && len(file.Content) > points*maxBytesEach {
			t.Errorf("%s is too long", name)
		}
	}
}

// longestFunction counts statements, leaving those of a function literal to it.
func longestFunction(t *testing.T, text []byte) (longest int) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var measure func(function ast.Node)
	measure = func(function ast.Node) {
		count := 0
		ast.Inspect(function, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncLit:
				measure(n.Body)
				return false
			case ast.Stmt:
				count++
			}
			return true
		})
		longest = max(longest, count)
	}
	for _, decl := range file.Decls {
		measure(decl)
	}
	return longest
}

func TestInputPastALimitIsRefused(t *testing.T) {
	t.Parallel()
	body := func(text string) string {
		return "generators:\n  - name: G\n    params: n int\n    body: " + text + "\n"
	}
	for want, text := range map[string]string{
		"pass the limit of 1000000": bigspec.AllLive(1500),
		"the limit is 200000":       body(strings.Repeat("n++; ", 200_001)),
		"max scope depth":           body(strings.Repeat("if n > 0 { n++ } else ", 1000) + "{}"),
	} {
		_, err := generateModule(t, map[string]string{"p/g.duff.yaml": text})
		var findings diag.List
		if !errors.As(err, &findings) || len(findings) != 1 || !strings.Contains(findings[0].Message, want) {
			t.Errorf("got %.300v, want %q", err, want)
		}
	}
}

func TestPackagesAreLoadedOnce(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the go command is watched by a shell script")
	}
	goCommand, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	log := filepath.Join(bin, "log")
	script := fmt.Sprintf("#!/bin/sh\necho \"$1\" >>%q\nexec %q \"$@\"\n", log, goCommand)
	if err := os.WriteFile(filepath.Join(bin, "go"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	commands := func(packages int) string {
		files := map[string]string{}
		for i := range 2 * packages {
			files[fmt.Sprintf("p%d/g%d.duff.yaml", i/2, i)] = bigspec.Generators(i, 1)
		}
		if result, err := generateModule(t, files); err != nil || len(result.Generators) != 2*packages {
			t.Fatal(result, err)
		}
		text, err := os.ReadFile(log)
		if err := errors.Join(err, os.Remove(log)); err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if one, five := commands(1), commands(5); one != five {
		t.Errorf("the go command ran for one package as\n%s\nand for five as\n%s", one, five)
	}
}
