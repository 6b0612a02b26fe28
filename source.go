// Package duffgen carries source code that the command writes out or compiles
// elsewhere. It stands apart so that programs using runtimelib link none of it.
package duffgen

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

// Import paths of this module and of the runtime in it.
const (
	ModulePath  = "github.com/duffgen/duffgen"
	RuntimePath = ModulePath + "/runtimelib"
)

//go:embed runtimelib/*.go gen/runner/driver/*.go internal/atomicfile/*.go
var sources embed.FS

// Source returns the Go files of a carried package by name, without its tests
// and sub-packages. It panics if dir, relative to the module, is not carried.
func Source(dir string) map[string][]byte {
	entries, err := fs.ReadDir(sources, dir)
	if err != nil {
		panic(err)
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		if files[entry.Name()], err = sources.ReadFile(path.Join(dir, entry.Name())); err != nil {
			panic(err)
		}
	}
	return files
}
