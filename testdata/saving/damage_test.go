package saving

import (
	"container/list"
	"encoding/binary"
	"hash/crc32"
	"regexp"
	"slices"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

// Every byte of a payload takes every small value, under a correct checksum.
func TestDamagedPayloadGivesATypedErrorAndNoPanic(t *testing.T) {
	runtimelib.SetSnapshotLimit(1 << 20)
	defer runtimelib.SetSnapshotLimit(0)
	a, b, words := "a", "b", list.New()
	words.PushBack("word")
	party, cached, family := NewParty(newWorld(1), newWorld(2)), NewCached(), NewGrandparent(&a, &b)
	must(party.Next())
	must(cached.Next())
	must(family.Next())
	table := crc32.MakeTable(crc32.Castagnoli)
	for _, g := range []runtimelib.Savable{party, cached, family, NewGrep(regexp.MustCompile("a"), words)} {
		sound := save(g)
		for at := 9; at < len(sound)-4; at++ {
			for value := range byte(40) {
				data := slices.Clone(sound[:len(sound)-4])
				data[at] = value
				err := g.UnmarshalBinary(binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, table)))
				if err == nil {
					_, err = g.MarshalBinary()
				}
				if err != nil && runtimelib.StatusOf(err) == runtimelib.Failed {
					t.Fatalf("%T, byte %d as %d: %v has no status", g, at, value, err)
				}
			}
		}
	}
}
