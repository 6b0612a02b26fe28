//go:build !wasip1 && !tinygo

package heapless_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	module     = "github.com/duffgen/duffgen"
	runtimeDir = "../../../runtimelib"
)

// sources parses a package's files, for every build tag, without its tests.
func sources(dir string) map[string]*ast.File {
	files := map[string]*ast.File{}
	for _, path := range must(filepath.Glob(dir + "/*.go")) {
		if !strings.HasSuffix(path, "_test.go") {
			files[path] = must(parser.ParseFile(token.NewFileSet(), path, nil, 0))
		}
	}
	if len(files) == 0 {
		panic("no Go files in " + dir)
	}
	return files
}

func TestImportsAndGoroutines(t *testing.T) {
	heavy := []string{"reflect", "fmt", "os", "sync"}
	sentinels := slices.Concat(heavy, []string{"context", "io/fs", "time"})
	for dir, banned := range map[string][]string{runtimeDir: sentinels, ".": sentinels, "linked": heavy} {
		for path, file := range sources(dir) {
			for _, spec := range file.Imports {
				if slices.Contains(banned, must(strconv.Unquote(spec.Path.Value))) {
					t.Errorf("%s imports %s", path, spec.Path.Value)
				}
			}
			for node := range ast.Preorder(file) {
				if _, ok := node.(*ast.GoStmt); ok {
					t.Errorf("%s starts a goroutine", path)
				}
			}
		}
	}
}

func TestFlatGeneratorsLinkNoHeavyPackage(t *testing.T) {
	deps := strings.Fields(string(must(exec.Command("go", "list", "-deps", "-tags", "tinygo", ".").Output())))
	for _, banned := range []string{"reflect", "fmt", "os", "context", "io/fs", "time", "hash/crc32"} {
		if slices.Contains(deps, banned) {
			t.Errorf("flat generators depend on %s", banned)
		}
	}
}

// Go's runtime reports what each package that has work to do at start-up allocates.
func TestStartUpAllocatesNothing(t *testing.T) {
	cmd := exec.Command(os.Args[0], "-test.run=^$")
	cmd.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace := string(must(cmd.CombinedOutput()))
	ours := regexp.MustCompile(`(?m)^init `+module+`/(\S+) .* (\d+) allocs$`).FindAllStringSubmatch(trace, -1)
	if len(ours) < 3 {
		t.Fatalf("the trace lacks the generated packages:\n%s", trace)
	}
	for _, line := range ours {
		if line[2] != "0" && !strings.HasSuffix(line[1], "_test") {
			t.Errorf("%s makes %s allocations at start-up", line[1], line[2])
		}
	}
}

// Go compiles each comparison of two interfaces to a call, which the listing would show.
func TestStatusOfComparesNoInterfaces(t *testing.T) {
	listing := string(must(exec.Command("go", "build", "-gcflags=-S", runtimeDir).CombinedOutput()))
	code := func(name string) string {
		found := regexp.MustCompile(`(?m)^` + module + `/runtimelib\.` + name + ` STEXT.*\n(\t.*\n)+`).FindString(listing)
		if found == "" {
			t.Fatalf("the listing lacks %s", name)
		}
		return found
	}
	compares := regexp.MustCompile(`runtime\.[ie]faceeq|errors\.[Ii]s`)
	if !compares.MatchString(code(`\(\*Codec\)\.sentinelOf`)) {
		t.Fatal("the listing does not show a comparison that is there")
	}
	for _, name := range []string{"StatusOf", "Failure", "looksAlive", "Paused", "CloseError", `\(\*Unwind\)\.End`} {
		if compares.MatchString(code(name)) {
			t.Errorf("%s compares interfaces", name)
		}
	}
}
