//go:build tinygo

package runtimelib

// checksum is CRC-32C without a table, which hash/crc32 would allocate.
func checksum(data []byte) uint32 {
	const castagnoli = 0x82f63b78
	crc := ^uint32(0)
	for _, b := range data {
		crc ^= uint32(b)
		for range 8 {
			crc = crc>>1 ^ castagnoli&-(crc&1)
		}
	}
	return ^crc
}
