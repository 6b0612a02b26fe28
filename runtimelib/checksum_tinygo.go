//go:build tinygo

package runtimelib

// checksum extends the CRC-32C sum with data. It has no table, which
// hash/crc32 would allocate.
func checksum(sum uint32, data []byte) uint32 {
	const castagnoli = 0x82f63b78
	crc := ^sum
	for _, b := range data {
		crc ^= uint32(b)
		for range 8 {
			crc = crc>>1 ^ castagnoli&-(crc&1)
		}
	}
	return ^crc
}

// shortChecksum declines, as there is no quicker way without a table.
func shortChecksum(uint32, []byte) (extended uint32, ok bool) { return 0, false }
