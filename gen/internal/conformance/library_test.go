package conformance

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func TestStandardLibraryOnFuel(t *testing.T) {
	t.Parallel()
	m, err := NewModule(t.Context(), t.TempDir())
	check(t, err)
	root, err := GoRoot(t.Context())
	check(t, err)
	for _, pattern := range []string{"slices/*sort*.go", "regexp/syntax/*.go"} {
		sources, err := filepath.Glob(filepath.Join(root, "src", pattern))
		check(t, err)
		for _, source := range sources {
			if !strings.HasSuffix(source, "_test.go") {
				text, err := os.ReadFile(source)
				check(t, err)
				check(t, m.Write(filepath.Join(path.Base(path.Dir(pattern)), filepath.Base(source)), text))
			}
		}
	}
	archive, err := txtar.ParseFile("testdata/library.txtar")
	check(t, err)
	for _, file := range archive.Files {
		check(t, m.Write(file.Name, file.Data))
	}
	check(t, m.Generate(t.Context(), "./..."))
	output, err := m.Go(t.Context(), "test", "-v", "-vet=off", ".")
	if err != nil || !strings.Contains(output, "--- PASS: TestSort") || !strings.Contains(output, "--- PASS: TestParse") {
		t.Fatalf("%v\n%s", err, output)
	}
}
