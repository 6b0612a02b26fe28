// Package ctest compares the C target with the Go target.
//
// A case is a generator whose name starts with Case. It takes one int and
// yields ints, and may receive one and return one. A Go program steps each case
// and prints a transcript: a line for each operation, with its outcome. A C
// program does the same operations, and must print the same lines.
package ctest

import (
	"embed"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"github.com/duffgen/duffgen/gen/internal/conformance"
)

//go:embed *.tmpl
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(sprig.TxtFuncMap()).ParseFS(templateFiles, "*.tmpl"))

// A Batch is specs that are generated and built together.
type Batch struct {
	module *conformance.Module
	// Outputs are the names of the generated C files, without their endings.
	Outputs []string
	// Firmware names the C files that supply externs.
	Firmware []string
	Cases    []Case
}

// A Case is a generator, and the functions that its header declares.
type Case struct {
	GoName, CName            string
	Receives, Returns, Fuels bool
}

var (
	goCase = regexp.MustCompile(`(?m)^func New(Case\w+)\(`)
	cCase  = regexp.MustCompile(`(?m)^void (case\w+)_init\(`)
)

// Generate compiles files, which are specs, Go of package main, and C for externs.
func Generate(t *testing.T, files map[string]string) *Batch {
	t.Helper()
	module, err := conformance.NewModule(t.Context(), t.TempDir())
	must(t, err)
	b := &Batch{module: module}
	must(t, os.Mkdir(filepath.Join(module.Dir, "c"), 0o750))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text := files[name]
		if stem, isSpec := strings.CutSuffix(name, ".duff.yaml"); isSpec {
			b.Outputs, text = append(b.Outputs, stem), text+"package: main\ntargets: [go, c]\n"
		} else if filepath.Ext(name) == ".c" {
			b.Firmware, name = append(b.Firmware, name), "c/"+name
		}
		must(t, module.Write(name, []byte(text)))
	}
	must(t, module.Generate(t.Context(), "."))
	for _, stem := range b.Outputs {
		header := b.read(t, "c/"+stem+".h")
		inC, inGo := cCase.FindAllStringSubmatch(header, -1), goCase.FindAllStringSubmatch(b.read(t, stem+"_duff.go"), -1)
		if len(inC) == 0 || len(inC) != len(inGo) {
			t.Fatalf("%s has %d cases in C, and %d in Go", stem, len(inC), len(inGo))
		}
		for i, match := range inC {
			has := func(function string) bool { return strings.Contains(header, " "+match[1]+"_"+function+"(") }
			b.Cases = append(b.Cases, Case{inGo[i][1], match[1], has("send"), has("result"), has("set_fuel")})
		}
	}
	for name, block := range map[string]string{"main.go": "record.tmpl", "c/replay.c": "replay.tmpl", "c/all.c": "sources", "c/all.cc": "headers"} {
		var text strings.Builder
		must(t, templates.ExecuteTemplate(&text, block, b))
		must(t, module.Write(name, []byte(text.String())))
	}
	return b
}

func (b *Batch) read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(b.module.Dir, name))
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Compare runs the cases in Go, and in C under the sanitizers of each compiler.
func (b *Batch) Compare(t *testing.T) {
	t.Helper()
	transcript, err := b.module.Go(t.Context(), "run", "-gcflags=-N -l", ".")
	if err != nil {
		t.Fatalf("%v\n%s", err, transcript[max(0, len(transcript)-3000):])
	}
	must(t, b.module.Write("transcript", []byte(transcript)))
	t.Logf("%d cases, %d operations", len(b.Cases), strings.Count(transcript, "\n"))
	// Unless it is strict, gcc does not check an array that ends a struct.
	for compiler, flag := range map[string]string{"gcc": "-fsanitize=bounds-strict", "clang": "-ffreestanding"} {
		t.Run(compiler, func(t *testing.T) {
			Need(t, compiler)
			t.Parallel()
			b.run(t, compiler, slices.Concat(strict, []string{
				"-std=c99", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", flag, "c/replay.c", "-o", compiler + ".out",
			})...)
			compareTranscripts(t, b.run(t, "./"+compiler+".out", "transcript"), transcript)
		})
	}
}

// compareTranscripts reports the first difference in each case.
func compareTranscripts(t *testing.T, inC, inGo string) {
	t.Helper()
	got, want := strings.Split(inC, "\n"), strings.Split(inGo, "\n")
	if len(got) != len(want) {
		t.Fatalf("C printed %d lines, and Go %d", len(got), len(want))
	}
	reported := map[string]bool{}
	for i := range want {
		if name, _, _ := strings.Cut(want[i], " "); got[i] != want[i] && !reported[name] {
			reported[name] = true
			t.Errorf("line %d differs\nGo: %s\nC:  %s", i+1, want[i], got[i])
		}
	}
}
