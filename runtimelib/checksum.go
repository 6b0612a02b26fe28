//go:build !tinygo

package runtimelib

import (
	"hash/crc32"
	"sync/atomic"
)

// castagnoli is made on first use, so that start-up allocates nothing.
var castagnoli atomic.Pointer[crc32.Table]

func checksum(data []byte) uint32 {
	table := castagnoli.Load()
	if table == nil {
		table = crc32.MakeTable(crc32.Castagnoli)
		castagnoli.Store(table)
	}
	return crc32.Checksum(data, table)
}
