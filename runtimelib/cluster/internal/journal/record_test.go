package journal

import (
	"encoding/hex"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

// stored is a record with every key, written out from docs/cluster.md. Every later
// build must read it.
const stored = `01 b2
	01 0a  02 0b  03 01  04 0c  05 a1 01 42 d1ff
	06 a1 02 82 0d 0e  07 02  08 05  09 f5
	0a 03  0b a1 01 41 f4  0c f5
	0d 04  0e 62 6e6f  0f 19 03e8  10 06  11 07  12 f5`

func TestAStoredRecordOpens(t *testing.T) {
	data, err := hex.DecodeString(strings.Join(strings.Fields(stored), ""))
	if err != nil {
		t.Fatal(err)
	}
	want := &Record{
		Seq: 20, Birth: 10, Nonce: 11, State: Active, Holder: 12, Snapshot: Blob{Inline: []byte{0xd1, 0xff}},
		Items: Blob{Parts: []uint64{13, 14}}, First: 2, Count: 5, Asks: true,
		Turn: 3, Reply: Blob{Inline: []byte{0xf4}}, Cancel: true,
		Failures: 4, Error: "no", Wait: 1000, Limit: 6, Claims: 7, Spare: true,
	}
	if got, err := decodeRecord(20, data); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for n := range len(data) {
		if _, err := decodeRecord(20, data[:n]); !errors.Is(err, runtimelib.ErrCorrupt) {
			t.Errorf("cut to %d bytes: got %v", n, err)
		}
	}
	data[0]++
	if _, err := decodeRecord(20, data); !errors.Is(err, runtimelib.ErrVersion) {
		t.Errorf("a later format: got %v", err)
	}
}
