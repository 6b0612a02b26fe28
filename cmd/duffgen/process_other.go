//go:build !unix

package main

import (
	"os"
	"os/exec"

	"github.com/gofrs/flock"
)

// become runs a program and exits as it does. The console sends it Ctrl-C too.
func become(path string, args []string) error {
	cmd := exec.Command(path, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := cmd.Run()
	if cmd.ProcessState != nil {
		os.Exit(cmd.ProcessState.ExitCode())
	}
	return err
}

// held keeps the lock's file from being collected, which would release it.
var held *flock.Flock

// lockUntilExit reports false if another process holds the lock.
func lockUntilExit(path string) (bool, error) {
	held = flock.New(path)
	return held.TryLock()
}
