package snapshot

import (
	"fmt"
	"hash/crc32"
	"strconv"

	"github.com/duffgen/duffgen/runtimelib"
)

// readers names the runtime's function that reads each encoding that needs no Codec.
var readers = map[string]string{"Int": "ReadVarint", "Uint": "ReadVarint", "Byte": "ReadOctet", "Bool": "ReadOctet"}

// straightStatements returns the statements that save and restore target
// without a Codec, or nothing if its type needs one.
func (p *planner) straightStatements(target string, index int) (save, restore string) {
	kind := p.schema.Types[index].Kind
	if !kind.Basic() {
		return "", ""
	}
	encoding := scalarEncoding(kind)
	reader, ok := readers[encoding]
	if !ok {
		return "", ""
	}
	save = fmt.Sprintf("%[1]s = %[2]sAppend%[3]s(%[1]s, %[4]s)", p.Names.Buffer, p.Runtime, encoding, target)
	restore = fmt.Sprintf("%[1]s, %[2]s = %[3]sAs%[4]s[%[5]s](%[3]s%[6]s(%[7]s, %[2]s))",
		target, p.Names.Pos, p.Runtime, encoding, p.goType(index), reader, p.Names.Payload)
	return save, restore
}

func (p *planner) isStraight() bool {
	straight := func(step Step) bool { return step.Append != "" }
	return p.Flat && !p.Calls && len(p.Parts) <= 1 && all(p.State, straight) && all(p.Cases, func(c Case) bool { return all(c.Steps, straight) })
}

// headerSum returns the CRC-32C of the header of a version's snapshots.
func headerSum(version string) (uint32, error) {
	id, err := strconv.ParseUint(version, 16, 64)
	if err != nil {
		return 0, err
	}
	return crc32.Checksum(runtimelib.AppendHeader(nil, id), crc32.MakeTable(crc32.Castagnoli)), nil
}
