//go:build unix

package main

import (
	"os"
	"syscall"
)

// become replaces this process with a program, which so gets each signal once.
func become(path string, args []string) error {
	err := syscall.Exec(path, append([]string{"duffgen"}, args...), os.Environ())
	return &os.PathError{Op: "exec", Path: path, Err: err}
}
