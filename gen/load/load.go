package load

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// A View is how the go command is to see the user's files.
type View struct {
	// Env is added to its environment.
	Env []string
	// Overlay replaces Go files, by absolute path, in packages that the folders
	// import. Nil hides a file.
	Overlay map[string][]byte
}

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

// Load type-checks folders, running the go command once for each module. It
// returns the packages that are free of findings, and the findings in the
// others. An error is one of usage or I/O.
func Load(ctx context.Context, view View, folders []Folder) ([]*Package, diag.List, error) {
	byModule := map[GoMod][]Folder{}
	for _, folder := range folders {
		goMod, err := FindModule(folder.Dir)
		if err != nil {
			return nil, nil, err
		}
		if goMod == nil {
			return nil, nil, fmt.Errorf("%s is not in a Go module: run go mod init NAME first", folder.Dir)
		}
		byModule[*goMod] = append(byModule[*goMod], folder)
	}
	var (
		loaded   []*Package
		findings diag.List
	)
	byRoot := func(a, b GoMod) int { return strings.Compare(a.Root, b.Root) }
	for _, goMod := range slices.SortedFunc(maps.Keys(byModule), byRoot) {
		if tooOld := goMod.CheckVersion(); tooOld != nil {
			findings = append(findings, tooOld...)
			continue
		}
		m := newModule(goMod.Root, "go"+goMod.GoVersion)
		if err := m.load(ctx, view, byModule[goMod]); err != nil {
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
