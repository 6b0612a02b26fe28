//go:build unix

package main

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// become replaces this process with a program, which so gets each signal once.
func become(path string, args []string) error {
	err := unix.Exec(path, append([]string{"duffgen"}, args...), os.Environ())
	return &os.PathError{Op: "exec", Path: path, Err: err}
}

// lockUntilExit reports false if another process holds the lock. It opens the
// file itself, since what package os opens would be closed by become.
func lockUntilExit(path string) (bool, error) {
	fd, err := unix.Open(path, unix.O_CREAT|unix.O_RDWR, 0o666)
	if err != nil {
		return false, err
	}
	err = unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}
