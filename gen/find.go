package gen

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/spec"
)

// A selection is what a list of paths asks for. All paths in it are absolute.
type selection struct {
	// dirs holds each folder to look in: true if all its specs are wanted.
	dirs map[string]bool
	// specs holds those that were named singly.
	specs map[string]bool
}

func (s selection) wants(specPath string) bool {
	return s.specs[specPath] || s.dirs[filepath.Dir(specPath)]
}

// filesIn lists a folder without the dot files that editors and file systems
// leave beside a spec, unless one was asked for by name.
func (s selection) filesIn(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !entry.IsDir() && (!strings.HasPrefix(entry.Name(), ".") || s.specs[path]) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// FindSpecs returns the absolute paths of the specs that Generate reads for
// paths: those named, and the others of their packages.
func FindSpecs(paths []string) (specs []string, err error) {
	_, specs, err = findFiles(paths, spec.Suffix)
	return specs, err
}

// findFiles lists the files with a suffix in the folders that paths touch.
func findFiles(paths []string, suffix string) (selected selection, found []string, err error) {
	if selected, err = selectPaths("", paths); err != nil {
		return selected, nil, err
	}
	for _, dir := range slices.Sorted(maps.Keys(selected.dirs)) {
		files, err := selected.filesIn(dir)
		if err != nil {
			return selected, nil, err
		}
		found = append(found, slices.DeleteFunc(files, func(path string) bool { return !strings.HasSuffix(path, suffix) })...)
	}
	return selected, found, nil
}

func selectPaths(base string, paths []string) (selection, error) {
	s := selection{dirs: map[string]bool{}, specs: map[string]bool{}}
	for _, path := range paths {
		if err := s.add(base, path); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s selection) add(base, written string) error {
	path, recursive := written, filepath.Base(written) == "..."
	if recursive {
		path = filepath.Dir(filepath.Clean(path))
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w", written, fs.ErrNotExist)
	case err != nil:
		return err
	case recursive:
		return s.addTree(path)
	case info.IsDir():
		s.dirs[path] = true
	case !strings.HasSuffix(path, spec.Suffix):
		return fmt.Errorf("%s is not a spec: the name of one ends in %s", written, spec.Suffix)
	default:
		s.specs[path] = true
		if _, ok := s.dirs[filepath.Dir(path)]; !ok {
			s.dirs[filepath.Dir(path)] = false
		}
	}
	return nil
}

// addTree skips what the go command skips for a pattern that ends in /...
func (s selection) addTree(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	s.dirs[dir] = true
	for _, entry := range entries {
		name := entry.Name()
		sub := filepath.Join(dir, name)
		if !entry.IsDir() || isHidden(name) || name == "testdata" || name == "vendor" {
			continue
		}
		if _, err := os.Stat(filepath.Join(sub, "go.mod")); err == nil {
			continue
		}
		if err := s.addTree(sub); err != nil {
			return err
		}
	}
	return nil
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }
