package load

import (
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/duffgen/duffgen/spec/diag"
)

// MinGoVersion is the oldest language version that generated code compiles
// under: the one that brought iterators.
const MinGoVersion = "1.23"

// A GoMod is what the go.mod of a user's module says.
type GoMod struct {
	Root, Path string
	// GoVersion is that of the go line, such as "1.24", or empty without one.
	GoVersion string
	goLine    int
}

// PrivateRuntime returns the import path at which a module usually keeps its copy of the runtime.
func PrivateRuntime(modulePath string) string { return modulePath + "/internal/runtimelib" }

// FindModule returns the module that holds the absolute path dir, or nil.
func FindModule(dir string) (*GoMod, error) {
	path := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && dir == filepath.Dir(dir):
		return nil, nil
	case errors.Is(err, fs.ErrNotExist):
		return FindModule(filepath.Dir(dir))
	case err != nil:
		return nil, err
	}
	file, err := modfile.ParseLax(path, data, nil)
	if err != nil {
		return nil, err
	}
	if file.Module == nil {
		return nil, fmt.Errorf("%s has no module line", path)
	}
	m := &GoMod{Root: dir, Path: file.Module.Mod.Path, goLine: 1}
	if file.Go != nil {
		m.GoVersion, m.goLine = file.Go.Version, file.Go.Syntax.Start.Line
	}
	return m, nil
}

// CheckVersion returns a finding if m is too old for generated code.
func (m *GoMod) CheckVersion() (findings diag.List) {
	if version.Compare("go"+m.GoVersion, "go"+MinGoVersion) >= 0 {
		return nil
	}
	says := "has no go line"
	if m.GoVersion != "" {
		says = "says go " + m.GoVersion
	}
	pos := diag.Pos{File: filepath.Join(m.Root, "go.mod"), Line: m.goLine, Col: 1}
	findings.Addf(pos, "generated code needs go %s or later, and this module %s", MinGoVersion, says).
		Notef("run go mod edit -go=%s", MinGoVersion)
	return findings
}
