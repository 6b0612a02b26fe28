package runtimelib

// The envelope is the header and the checksum around a payload. Its functions
// are for generated code, which knows headerSum, the CRC-32C of its header, as
// a constant.

const (
	formatByte   = 0xD1
	versionSize  = 8
	checksumSize = 4
	headerSize   = 1 + versionSize
)

// AppendHeader begins a snapshot.
func AppendHeader(b []byte, version uint64) []byte {
	return appendVersion(append(b, formatByte), version)
}

// Seal ends the snapshot that begins at b[start]. On failure it returns b[:start].
func Seal(b []byte, start int, headerSum uint32) ([]byte, error) {
	payload := b[start+headerSize:]
	if len(payload) > limit()-headerSize-checksumSize {
		return b[:start], ErrTooLarge
	}
	sum, ok := shortChecksum(headerSum, payload)
	if !ok {
		sum = checksum(headerSum, payload)
	}
	return append(b, byte(sum), byte(sum>>8), byte(sum>>16), byte(sum>>24)), nil
}

// Unseal checks the envelope of a snapshot, and returns its payload.
func Unseal(data []byte, version uint64, headerSum uint32) ([]byte, error) {
	if len(data) > limit() {
		return nil, ErrTooLarge
	}
	end := len(data) - checksumSize
	if end < headerSize {
		return nil, ErrCorrupt
	}
	payload, stored := data[headerSize:end], littleEndian32(data[end:])
	if data[0] != formatByte || bigEndian64(data[1:headerSize]) != version {
		return nil, wrongHeader(data[:end], stored)
	}
	sum, ok := shortChecksum(headerSum, payload)
	if !ok {
		sum = checksum(headerSum, payload)
	}
	if sum != stored {
		return nil, ErrCorrupt
	}
	return payload, nil
}

// wrongHeader tells a sound snapshot of another version from a damaged one.
func wrongHeader(covered []byte, sum uint32) error {
	if sum == checksum(0, covered) {
		return ErrVersion
	}
	return ErrCorrupt
}

// The byte orders are spelt out because encoding/binary imports reflect.

func appendVersion(b []byte, id uint64) []byte {
	return append(b, byte(id>>56), byte(id>>48), byte(id>>40), byte(id>>32), byte(id>>24), byte(id>>16), byte(id>>8), byte(id))
}

func littleEndian32(b []byte) uint32 {
	_ = b[3]
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
}

func bigEndian64(b []byte) uint64 {
	_ = b[7]
	return uint64(b[7]) | uint64(b[6])<<8 | uint64(b[5])<<16 | uint64(b[4])<<24 |
		uint64(b[3])<<32 | uint64(b[2])<<40 | uint64(b[1])<<48 | uint64(b[0])<<56
}
