package runtimelib

import (
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"testing"
)

func TestSealAgreesWithHashCRC32AtEachLength(t *testing.T) {
	table, random := crc32.MakeTable(crc32.Castagnoli), rand.New(rand.NewPCG(1, 2))
	for i := range 2000 {
		version := random.Uint64()
		data := AppendHeader(nil, version)
		headerSum := crc32.Checksum(data, table)
		for range i % 40 {
			data = append(data, byte(random.Uint32()))
		}
		sealed, err := Seal(data, 0, headerSum)
		if err != nil || binary.LittleEndian.Uint32(sealed[len(data):]) != crc32.Checksum(data, table) {
			t.Fatalf("%x is sealed as %x, %v", data, sealed, err)
		}
		if _, err := Unseal(sealed, version, headerSum); err != nil {
			t.Fatalf("%x: %v", sealed, err)
		}
	}
}
