//go:build !(amd64 || arm64) || tinygo

package runtimelib

// Word returns the eight bytes at b[at], the first lowest.
func Word(b []byte, at int) uint64 {
	return uint64(littleEndian32(b[at:])) | uint64(littleEndian32(b[at+4:]))<<32
}

// Byte is b[at].
func Byte(b []byte, at int) byte { return b[at] }

// Text is b[from:to:to].
func Text(b []byte, from, to int) []byte { return b[from:to:to] }
