//go:build (amd64 || arm64) && !tinygo

package runtimelib

import "unsafe"

// Word returns the eight bytes at b[at], the first lowest. It is for generated
// code, which has checked that they are there. Written this way it is small
// enough for Go to inline into the largest lexer.
func Word(b []byte, at int) uint64 {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at))
}
