package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// lockState keeps other runs from a state file until this process ends. The
// lock is a file of its own, because each save replaces the state file.
func lockState(statePath string) error {
	if info, err := os.Stat(statePath); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("--state %s is not a regular file", statePath)
	}
	target := statePath
	if resolved, err := filepath.EvalSymlinks(statePath); err == nil {
		target = resolved
	}
	dir, name := filepath.Split(target)
	switch locked, err := lockUntilExit(dir + "." + name + ".lock"); {
	case err != nil:
		return fmt.Errorf("cannot write %s: %w", statePath, err)
	case !locked:
		return fmt.Errorf("%s is in use by another run: wait for it to end, or name another file", statePath)
	}
	return nil
}
