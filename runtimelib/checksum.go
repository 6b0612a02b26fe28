//go:build !tinygo

package runtimelib

import "hash/crc32"

func checksum(data []byte) uint32 {
	return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
}
