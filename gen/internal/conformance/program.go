package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Program is one of the "// run" files in Go's test folder.
type Program struct {
	// Name is its path below that folder, without ".go".
	Name string
	// Apart says why it is not eligible, or is empty.
	Apart string

	// source is its text as a package that can be imported, line for line.
	source []byte
	// inits are the names that its init functions have there.
	inits []string
	// expected is the output with which Go's own test runner passes it.
	expected string
}

// The reasons for which a program is set apart.
const (
	needsFlags      = "needs flags, arguments or further files"
	otherSystem     = "is for another system"
	runsCommands    = "runs other programs"
	examinesRuntime = "examines the runtime"
	failsNatively   = "does not pass uncompiled"
)

var importsApart = map[string]string{
	"os/exec": runsCommands, "C": needsFlags, "testing": examinesRuntime, "syscall": examinesRuntime,
	"runtime/debug": examinesRuntime, "runtime/pprof": examinesRuntime, "runtime/metrics": examinesRuntime,
}

// plainRuntime is what a program may use of package runtime: none of it shows
// frames, allocations or when an object is collected.
var plainRuntime = []string{
	"Breakpoint", "Compiler", "Error", "GC", "GOARCH", "GOMAXPROCS", "GOOS", "Goexit", "Gosched", "KeepAlive", "PanicNilError", "TypeAssertionError",
}

// typeOfMain matches a type of package main as fmt and reflect print it.
var typeOfMain = regexp.MustCompile(`(^|["*\s\[\](,])main\.(\w)`)

// Find reads the "// run" programs in the given folders of root.
func Find(root string, folders ...string) ([]*Program, error) {
	var programs []*Program
	for _, folder := range folders {
		entries, err := os.ReadDir(filepath.Join(root, folder))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name, isGo := strings.CutSuffix(entry.Name(), ".go")
			if !isGo || entry.IsDir() {
				continue
			}
			p, err := read(root, path.Join(folder, name))
			if err != nil {
				return nil, err
			}
			if p != nil {
				programs = append(programs, p)
			}
		}
	}
	return programs, nil
}

// read returns nil for a file that is another kind of test.
func read(root, name string) (*Program, error) {
	stem := filepath.Join(root, name)
	text, err := os.ReadFile(stem + ".go")
	if err != nil {
		return nil, err
	}
	action := actionOf(text)
	if len(action) == 0 || action[0] != "run" {
		return nil, nil
	}
	p := &Program{Name: name}
	expected, err := os.ReadFile(stem + ".out")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	p.expected = string(expected)
	builds, err := build.Default.MatchFile(filepath.Split(stem + ".go"))
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	switch {
	case err != nil:
		return nil, err
	case !builds:
		p.Apart = otherSystem
	case len(action) > 1:
		p.Apart = needsFlags
	case bytes.Contains(text, []byte("\n//go:linkname ")):
		p.Apart = examinesRuntime
	default:
		p.Apart = usesApart(file)
	}
	p.makeImportable(file, text)
	return p, nil
}

// actionOf returns the words of the first comment that is no build constraint.
func actionOf(text []byte) []string {
	for line := range strings.Lines(string(text)) {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "//go:build") {
			return strings.Fields(strings.TrimPrefix(line, "//"))
		}
	}
	return nil
}

// usesApart returns why what file imports or calls sets it apart, or "".
func usesApart(file *ast.File) (reason string) {
	runtimeName := ""
	for _, imported := range file.Imports {
		importPath, _ := strconv.Unquote(imported.Path.Value)
		if reason := importsApart[importPath]; reason != "" {
			return reason
		}
		if importPath == "runtime" {
			if runtimeName = importPath; imported.Name != nil {
				runtimeName = imported.Name.Name
			}
		}
	}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if pkg, ok := selector.X.(*ast.Ident); ok && pkg.Name == runtimeName && !slices.Contains(plainRuntime, selector.Sel.Name) {
				return examinesRuntime
			}
		}
	}
	return ""
}

// makeImportable renames the package, and the init functions, so that many
// programs can share a binary and only the chosen one's are run.
func (p *Program) makeImportable(file *ast.File, text []byte) {
	copied := 0
	rename := func(id *ast.Ident, name string) {
		at := int(id.Pos() - file.FileStart)
		p.source = append(append(p.source, text[copied:at]...), name...)
		copied = at + len(id.Name)
	}
	rename(file.Name, packageName)
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.Name == "init" {
			p.inits = append(p.inits, fmt.Sprint("conformanceInit", len(p.inits)))
			rename(fn.Name, p.inits[len(p.inits)-1])
		}
	}
	p.source = append(p.source, text[copied:]...)
	// A program that expects to read the name of one of its types must find the new one.
	p.source = typeOfMain.ReplaceAll(p.source, []byte("${1}"+packageName+".$2"))
	p.expected = typeOfMain.ReplaceAllString(p.expected, "${1}"+packageName+".$2")
}
