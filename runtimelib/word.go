//go:build !(amd64 || arm64) || tinygo

package runtimelib

// Word returns the eight bytes at b[at], the first lowest.
func Word(b []byte, at int) uint64 {
	return uint64(littleEndian32(b[at:])) | uint64(littleEndian32(b[at+4:]))<<32
}
