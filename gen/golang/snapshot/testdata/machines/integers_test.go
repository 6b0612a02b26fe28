package machines

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

func integersHeader() []byte { return binary.BigEndian.AppendUint64([]byte{0xD1}, integers_version) }

// The payloads are on both sides of the length at which the checksum changes its method.
func TestIntegersMatchTheStandardEncodings(t *testing.T) {
	for shift := range 64 {
		g := Integers{suspended, math.MinInt16 >> shift, true, -2, math.MaxUint16 >> shift, math.MaxUint64 >> shift}
		want := binary.AppendVarint(append(integersHeader(), yielded), int64(g.Level))
		want = binary.AppendUvarint(binary.AppendUvarint(append(want, 1, 0xfe), uint64(g.port)), g.wide)
		want = seal(want)
		if got, err := g.AppendBinary([]byte("before")); err != nil || !bytes.Equal(got, append([]byte("before"), want...)) {
			t.Fatalf("saved %x, %v; want %x", got, err, want)
		}
		if back, err := RestoreIntegers(want); err != nil || *back != g {
			t.Fatalf("restored %v, %v; want %v", back, err, g)
		}
	}
}

func TestIntegersRefuseBadSnapshots(t *testing.T) {
	before := Integers{suspended, 1, true, 2, 3, 4}
	refuse := func(name string, data []byte, want error) {
		t.Helper()
		g := before
		if err := g.UnmarshalBinary(data); !errors.Is(err, want) || g != before {
			t.Errorf("%s: got %v and %v, want %v and no change", name, err, g, want)
		}
	}
	for name, c := range map[string]struct {
		payload string
		want    error
	}{
		"empty":               {"", runtimelib.ErrCorrupt},
		"failed point":        {"0300", runtimelib.ErrCorrupt},
		"cut short":           {"020001020380", runtimelib.ErrCorrupt},
		"left over":           {"02000102030400", runtimelib.ErrCorrupt},
		"bool of 2":           {"020002020304", runtimelib.ErrCorrupt},
		"varint of 65 bits":   {"0200010203ffffffffffffffffff02", runtimelib.ErrCorrupt},
		"int16 of 32768":      {"0280800401020304", runtimelib.ErrTooLarge},
		"uint16 of 65536":     {"0200010280800404", runtimelib.ErrTooLarge},
		"too large, then cut": {"02808004", runtimelib.ErrTooLarge},
	} {
		body, err := hex.AppendDecode(integersHeader(), []byte(c.payload))
		if err != nil {
			t.Fatal(err)
		}
		refuse(name, seal(body), c.want)
	}
	good := save(t, &before)
	for bit := range 8 * len(good) {
		damaged := slices.Clone(good)
		damaged[bit/8] ^= 1 << (bit % 8)
		refuse("flipped bit", damaged, runtimelib.ErrCorrupt)
	}
	refuse("other machine", save(t, &Three{core: suspended}), runtimelib.ErrVersion)
	setLimit(t, len(good)-1)
	refuse("past the limit", good, runtimelib.ErrTooLarge)
	if got, err := before.AppendBinary([]byte("before")); !errors.Is(err, runtimelib.ErrTooLarge) || string(got) != "before" {
		t.Errorf("saving past the limit gave %q, %v", got, err)
	}
}
