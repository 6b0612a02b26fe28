package machines

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

func seal(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli)))
}

func unseal(data []byte) []byte { return slices.Clone(data[:len(data)-4]) }

func samples(t testing.TB) []runtimelib.Savable {
	return []runtimelib.Savable{tangle(), family(), standard(t), deep(3), &Flat{core: suspended, one: extremes}}
}

var blanks = []func() runtimelib.Savable{
	func() runtimelib.Savable { return new(Graph) },
	func() runtimelib.Savable { return newParent() },
	func() runtimelib.Savable { return new(Standard) },
	func() runtimelib.Savable { return new(Deep) },
	func() runtimelib.Savable { return new(Flat) },
}

func setLimit(t testing.TB, bytes int) {
	runtimelib.SetSnapshotLimit(bytes)
	t.Cleanup(func() { runtimelib.SetSnapshotLimit(0) })
}

func TestDamageLeavesTheReceiver(t *testing.T) {
	for _, g := range samples(t) {
		data := save(t, g)
		for i := range data {
			flipped := slices.Clone(data)
			flipped[i] ^= 1
			wantError(t, g.UnmarshalBinary(flipped), runtimelib.ErrCorrupt, "")
			wantError(t, g.UnmarshalBinary(data[:i]), runtimelib.ErrCorrupt, "")
			if i < len(data)-4 {
				wantError(t, g.UnmarshalBinary(seal(data[:i])), runtimelib.ErrCorrupt, "")
			}
		}
		wantError(t, g.UnmarshalBinary(seal(append(unseal(data), 0))), runtimelib.ErrCorrupt, "")
		wantError(t, g.UnmarshalBinary(save(t, new(Three))), runtimelib.ErrVersion, "")
		if !bytes.Equal(save(t, g), data) {
			t.Errorf("%T changed", g)
		}
	}
}

func TestCallChainIsChecked(t *testing.T) {
	header := save(t, deep(1))[:9]
	for name, body := range map[string][]byte{
		"a call as the point":  {3, 0},
		"a yield as a caller":  {2, 0, 0, 0, 2, 0, 0, 3},
		"the start as one":     {2, 0, 0, 0, 0},
		"a frame too few":      {2, 0, 0, 0, 4, 0, 0, 3},
		"a frame too many":     {2, 1, 0, 0, 3},
		"a failed machine":     {5},
		"a site past the last": {2, 0, 0, 0, 9},
	} {
		if _, err := RestoreDeep(seal(slices.Concat(header, body))); !errors.Is(err, runtimelib.ErrCorrupt) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := RestoreDeep(seal(slices.Concat(header, []byte{2, 1, 0, 0, 4, 0, 0, 3}))); err != nil {
		t.Error(err)
	}
}

func TestIntTooLarge(t *testing.T) {
	body := binary.AppendVarint(append(save(t, new(Three))[:9], yielded, 0, 0), math.MaxInt32+1)
	if _, err := RestoreThree(seal(body)); errors.Is(err, runtimelib.ErrTooLarge) != (math.MaxInt == math.MaxInt32) {
		t.Error(err)
	}
}

// At every limit, a state either is refused or restores.
func TestWhateverWasSavedRestores(t *testing.T) {
	for i, g := range samples(t) {
		saved, refused := 0, 0
		for limit := 16; limit < 1<<17; limit += 1 + limit/50 {
			setLimit(t, limit)
			data, err := g.MarshalBinary()
			if err != nil {
				wantError(t, err, runtimelib.ErrTooLarge, "")
				refused++
			} else if saved++; blanks[i]().UnmarshalBinary(data) != nil {
				t.Fatalf("%T does not restore at %d", g, limit)
			}
		}
		check(t, map[string]bool{"the limit is crossed": saved > 0 && refused > 0})
	}
}

func restoreAnything(t *testing.T, which int, body []byte) {
	g := blanks[which]()
	if err := g.UnmarshalBinary(seal(body)); err != nil {
		if runtimelib.StatusOf(err) == runtimelib.Failed {
			t.Fatalf("an untyped error: %v", err)
		}
		return
	}
	// Saving walks all that was restored.
	if data, err := g.MarshalBinary(); err == nil {
		if err := blanks[which]().UnmarshalBinary(data); err != nil {
			t.Fatalf("%x was saved but does not restore: %v", data, err)
		}
	}
}

func TestAnyPayload(t *testing.T) {
	const limit = 1 << 20
	setLimit(t, limit)
	random := rand.New(rand.NewPCG(1, 2))
	for which, g := range samples(t) {
		data := save(t, g)
		for range 3000 {
			body := unseal(data)
			for range 1 + random.IntN(2) {
				at := 9 + random.IntN(len(body)-9)
				body = slices.Replace(body, at, at+1, binary.AppendUvarint(nil, random.Uint64()>>[]int{0, 33, 48, 59, 61, 61}[random.IntN(6)])...)
			}
			restoreAnything(t, which, body)
		}
	}
}

func TestLimitBoundsAllocation(t *testing.T) {
	const limit = 4 << 20
	many := map[string]int{}
	for i := range 200000 {
		many[strings.Repeat("k", i%7)+string(rune(i))] = i
	}
	for _, g := range []*Graph{linked(100000), {core: suspended, maps: []map[string]int{many}}, {core: suspended, slices: [][]int{make([]int, 0, 1<<22)}}} {
		setLimit(t, 0)
		data := save(t, g)
		setLimit(t, limit)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := RestoreGraph(data)
		runtime.ReadMemStats(&after)
		if wantError(t, err, runtimelib.ErrTooLarge, ""); after.TotalAlloc-before.TotalAlloc > limit {
			t.Errorf("%d bytes allocated", after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func FuzzRestore(f *testing.F) {
	for which, g := range samples(f) {
		f.Add(uint8(which), unseal(save(f, g)))
	}
	f.Fuzz(func(t *testing.T, which uint8, body []byte) {
		setLimit(t, 1<<20)
		restoreAnything(t, int(which)%len(blanks), body)
	})
}
