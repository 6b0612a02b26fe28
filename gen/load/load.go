package load

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// MinGoVersion is the oldest language version that generated code compiles
// under: the one that brought iterators.
const MinGoVersion = "1.23"

// A Folder is a package to load.
type Folder struct {
	// Dir is absolute.
	Dir string
	// Specs are all the specs of the folder: at least one, unless it is Broken.
	Specs []*spec.File
	// Stale are the paths of earlier output, which is not read.
	Stale []string
	// Broken says that a spec could not be read, which has been reported. The
	// package is left out, and so are those that import it.
	Broken bool
}

// Load type-checks folders, running the go command once for each module with
// env added to its environment. It returns the packages that are free of
// findings, and the findings in the others. An error is one of usage or I/O.
func Load(ctx context.Context, env []string, folders []Folder) ([]*Package, diag.List, error) {
	byModule := map[string][]Folder{}
	for _, folder := range folders {
		root, err := moduleRoot(folder.Dir)
		if err != nil {
			return nil, nil, err
		}
		byModule[root] = append(byModule[root], folder)
	}
	var (
		loaded   []*Package
		findings diag.List
	)
	for _, root := range slices.Sorted(maps.Keys(byModule)) {
		goVersion, err := languageVersion(filepath.Join(root, "go.mod"), &findings)
		if err != nil {
			return nil, nil, err
		}
		if goVersion == "" {
			continue
		}
		m := newModule(root, goVersion)
		if err := m.load(ctx, env, byModule[root]); err != nil {
			return nil, nil, err
		}
		for _, u := range m.units {
			findings = append(findings, u.findings...)
			if u.sound {
				loaded = append(loaded, u.pkg)
			}
		}
	}
	return loaded, findings, nil
}

func moduleRoot(dir string) (string, error) {
	for root := dir; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); !errors.Is(err, fs.ErrNotExist) {
			return root, err
		}
		if root == filepath.Dir(root) {
			return "", fmt.Errorf("%s is not in a Go module: run go mod init NAME first", dir)
		}
	}
}

// languageVersion returns a module's version of Go, as "go1.24", or "" and a
// finding if that is too old.
func languageVersion(goMod string, findings *diag.List) (string, error) {
	data, err := os.ReadFile(goMod)
	if err != nil {
		return "", err
	}
	file, err := modfile.ParseLax(goMod, data, nil)
	if err != nil {
		return "", err
	}
	pos, says := diag.Pos{File: goMod, Line: 1, Col: 1}, "has no go line"
	if file.Go != nil {
		if version.Compare("go"+file.Go.Version, "go"+MinGoVersion) >= 0 {
			return "go" + file.Go.Version, nil
		}
		pos.Line, says = file.Go.Syntax.Start.Line, "says go "+file.Go.Version
	}
	findings.Addf(pos, "generated code needs go %s or later, and this module %s", MinGoVersion, says).
		Notef("run go mod edit -go=%s", MinGoVersion)
	return "", nil
}
