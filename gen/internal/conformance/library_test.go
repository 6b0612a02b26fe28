package conformance_test

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/duffgen/duffgen/gen/internal/conformance"
)

func TestStandardLibraryOnFuel(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	m, err := conformance.NewModule(t.Context(), t.TempDir())
	check(err)
	root, err := conformance.GoRoot(t.Context())
	check(err)
	for _, pattern := range []string{"slices/*sort*.go", "regexp/syntax/*.go"} {
		sources, err := filepath.Glob(filepath.Join(root, "src", pattern))
		check(err)
		for _, source := range sources {
			if !strings.HasSuffix(source, "_test.go") {
				text, err := os.ReadFile(source)
				check(err)
				check(m.Write(filepath.Join(path.Base(path.Dir(pattern)), filepath.Base(source)), text))
			}
		}
	}
	archive, err := txtar.ParseFile("testdata/library.txtar")
	check(err)
	for _, file := range archive.Files {
		check(m.Write(file.Name, file.Data))
	}
	check(m.Generate(t.Context(), "./..."))
	output, err := m.Go(t.Context(), "test", "-v", "-vet=off", ".")
	if err != nil || !strings.Contains(output, "--- PASS: TestSort") || !strings.Contains(output, "--- PASS: TestParse") {
		t.Fatalf("%v\n%s", err, output)
	}
}
