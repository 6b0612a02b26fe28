//go:build !tinygo

package runtimelib

import (
	"hash/crc32"
	"sync/atomic"
)

// castagnoli is made on first use, so that start-up allocates nothing.
var castagnoli atomic.Pointer[crc32.Table]

// shortPayload is the length up to which a loop over the table beats the calls
// that lead to the processor's instruction.
const shortPayload = 12

// shortChecksum is checksum for short data, if ok. It is apart so as to be inlined.
func shortChecksum(sum uint32, data []byte) (extended uint32, ok bool) {
	table := castagnoli.Load()
	if table == nil || len(data) > shortPayload {
		return 0, false
	}
	sum = ^sum
	for _, b := range data {
		sum = table[byte(sum)^b] ^ sum>>8
	}
	return ^sum, true
}

// checksum extends the CRC-32C sum with data.
func checksum(sum uint32, data []byte) uint32 {
	table := castagnoli.Load()
	if table == nil {
		table = crc32.MakeTable(crc32.Castagnoli)
		castagnoli.Store(table)
	}
	return crc32.Update(sum, table, data)
}
