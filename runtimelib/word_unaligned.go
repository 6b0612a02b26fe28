//go:build (amd64 || arm64) && !tinygo

package runtimelib

import "unsafe"

// Word returns the eight bytes at b[at], the first lowest. It is for generated
// code, which has checked that they are there. Written this way it is small
// enough for Go to inline into the largest lexer.
func Word(b []byte, at int) uint64 {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at))
}

// Byte is b[at], for generated code, which has checked that it is there.
func Byte(b []byte, at int) byte {
	return *(*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at))
}

// Text is b[from:to:to], for generated code, which knows that it is there and not empty.
func Text(b []byte, from, to int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), from)), to-from)
}
