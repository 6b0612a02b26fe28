package heapless_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"runtime"
	"testing"
	"unsafe"
	"weak"

	"github.com/duffgen/duffgen/gen/internal/heapless"
	"github.com/duffgen/duffgen/gen/internal/heapless/linked"
	"github.com/duffgen/duffgen/runtimelib"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func solve(discs, from, to, via uint8) []heapless.Move {
	if discs == 0 {
		return nil
	}
	moves := append(solve(discs-1, from, via, to), heapless.Move{From: from, To: to})
	return append(moves, solve(discs-1, via, to, from)...)
}

// payload returns a snapshot without its version id and checksum.
func payload(data []byte) []byte { return data[9 : len(data)-4] }

func TestArrayAndSliceGiveTheSameItemsAndBytes(t *testing.T) {
	fixed, growing := heapless.NewHanoi(8), heapless.NewRoomy(8)
	for i, want := range solve(8, 0, 2, 1) {
		if a, b := must(fixed.Next()), must(growing.Next()); a != want || b != want {
			t.Fatalf("move %d is %v and %v, want %v", i, a, b, want)
		}
		a, b := must(fixed.MarshalBinary()), must(growing.MarshalBinary())
		if !bytes.Equal(payload(a), payload(b)) {
			t.Fatalf("move %d saves as %x and %x", i, a, b)
		}
		fixed = must(heapless.RestoreHanoi(a))
		if a, b := fixed.Point(), growing.Point(); a[len("Hanoi"):] != b[len("Roomy"):] {
			t.Fatalf("move %d is at %s and %s", i, a, b)
		}
	}
}

func TestAHugeLimitReservesNothing(t *testing.T) {
	if size := unsafe.Sizeof(heapless.Roomy{}); size > 64 {
		t.Errorf("the machine takes %d bytes", size)
	}
}

// 255 is also the most that the counter of frames holds.
func TestTheLimitIsExact(t *testing.T) {
	for levels, want := range map[int]runtimelib.Status{255: runtimelib.ErrStopIteration, 256: runtimelib.ErrTooDeep} {
		g := heapless.NewZigzag(levels)
		var err error
		for err == nil {
			g = must(g.Clone())
			_, err = g.Next()
		}
		if wantStatus(t, err, want); g.Left != 256 {
			t.Errorf("%d levels ran %d defers, want 256", levels, g.Left)
		}
	}
}

func TestASnapshotDeeperThanTheArrayIsRefused(t *testing.T) {
	deep := heapless.NewRoomy(12)
	must(deep.Next())
	header := must(heapless.NewHanoi(1).MarshalBinary())[:9]
	data := append(header, payload(must(deep.MarshalBinary()))...)
	data = binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
	_, err := heapless.RestoreHanoi(data)
	wantStatus(t, err, runtimelib.ErrTooLarge)
}

func TestFramesWithPointersAreSavedAndLetGo(t *testing.T) {
	root := &linked.Node{Value: 3, Left: &linked.Node{Value: 2, Left: &linked.Node{Value: 1}}}
	g, held := linked.NewInOrder(root), weak.Make(root)
	must(g.Next())
	clone := must(g.Clone())
	if a, b := must(clone.Next()), must(clone.Next()); a != 2 || b != 3 {
		t.Errorf("the clone gave %d and %d, want 2 and 3", a, b)
	}
	g.Release()
	if runtime.GC(); held.Value() != nil {
		t.Error("a released generator keeps its frames' values alive")
	}
	runtime.KeepAlive(g)
}

func TestTheParentKeepsAFlatGeneratorsStandardError(t *testing.T) {
	g := linked.NewKeeps(context.Canceled)
	must(g.Next())
	if _, err := must(g.Clone()).Next(); any(err) != any(context.Canceled) {
		t.Errorf("got %#v, want context.Canceled itself", err)
	}
}

func TestAResultThatIsSetBeforeAYieldIsSaved(t *testing.T) {
	lingers, early := linked.NewLingers(), linked.NewEarly()
	must(lingers.Next())
	must(early.Next())
	for _, g := range []runtimelib.Generator[int]{must(lingers.Clone()), must(early.Clone())} {
		if _, err := g.Next(); !errors.Is(err, heapless.ErrOverload) {
			t.Errorf("%T ended with %v", g, err)
		}
	}
}
