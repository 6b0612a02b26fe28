// Package duffgen carries source code that the command writes out or compiles
// elsewhere. It stands apart so that programs using runtimelib link none of it.
package duffgen

import (
	"bytes"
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

//go:embed runtimelib/*.go runtimelib/migrate/*.go runtimelib/migrate/format/*.go runtimelib/migrate/graph/*.go
//go:embed gen/runner/driver/*.go internal/atomicfile/*.go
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
		if entry.IsDir() || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		if files[entry.Name()], err = sources.ReadFile(path.Join(dir, entry.Name())); err != nil {
			panic(err)
		}
	}
	return files
}

// RuntimeDirs are the packages that generated code can need, relative to the runtime.
var RuntimeDirs = []string{".", "migrate", "migrate/format", "migrate/graph"}

// Runtime returns the files of RuntimeDirs by their paths, as they read in a
// copy of the runtime that is imported as importPath.
func Runtime(importPath string) map[string][]byte {
	files := map[string][]byte{}
	for _, dir := range RuntimeDirs {
		for name, source := range Source(path.Join("runtimelib", dir)) {
			source = bytes.ReplaceAll(source, []byte(`"`+RuntimePath), []byte(`"`+importPath))
			files[path.Join(dir, name)] = source
		}
	}
	return files
}
