package heapless_test

import (
	"testing"

	"github.com/duffgen/duffgen/gen/internal/heapless"
	"github.com/duffgen/duffgen/runtimelib"
)

func wantNoAllocs(t *testing.T, run func()) {
	t.Helper()
	if n := testing.AllocsPerRun(5, run); n != 0 {
		t.Errorf("%v allocations, want none", n)
	}
}

func wantStatus(t *testing.T, err error, want runtimelib.Status) {
	t.Helper()
	if runtimelib.StatusOf(err) != want {
		t.Fatalf("got %v, want %v", err, want)
	}
}

// The generators are made inside the measured functions, so these tests also
// fail if one escapes.

func TestRecursionAllocatesNothing(t *testing.T) {
	wantNoAllocs(t, func() {
		moves := 0
		for g := heapless.NewHanoi(8); ; moves++ {
			if _, err := g.Next(); err != nil {
				wantStatus(t, err, runtimelib.ErrStopIteration)
				break
			}
		}
		var batch [300]heapless.Move
		filled, _ := heapless.NewHanoi(8).Fill(batch[:])
		if moves != 255 || filled != 255 {
			t.Fatalf("%d moves by Next and %d by Fill, want 255", moves, filled)
		}
		_, err := heapless.NewHanoi(9).Next()
		wantStatus(t, err, runtimelib.ErrTooDeep)
	})
}

func TestDefersAndFuelAllocateNothing(t *testing.T) {
	wantNoAllocs(t, func() {
		g, pauses := heapless.NewZigzag(20), 0
		for {
			g.SetFuel(1)
			if _, err := g.Next(); runtimelib.StatusOf(err) == runtimelib.ErrPaused {
				pauses++
			} else if err != nil {
				wantStatus(t, err, runtimelib.ErrStopIteration)
				break
			}
		}
		if g.Left != 21 || pauses == 0 {
			t.Fatalf("%d defers ran, want 21, in %d pauses", g.Left, pauses)
		}
	})
}

func TestThrowAndCloseAllocateNothing(t *testing.T) {
	wantNoAllocs(t, func() {
		var batch [5]int
		thrown, closed := heapless.NewZigzag(20), heapless.NewZigzag(20)
		_, _ = thrown.Fill(batch[:])
		_, _ = closed.Fill(batch[:])
		_, err := thrown.Throw(heapless.ErrOverload)
		wantStatus(t, err, runtimelib.Failed)
		wantStatus(t, closed.Close(), runtimelib.OK)
		if thrown.Left != 5 || closed.Left != 5 {
			t.Fatalf("Throw ran %d defers and Close %d, want 5", thrown.Left, closed.Left)
		}
	})
}

func TestRepliesAndErrorsAllocateNothing(t *testing.T) {
	wantNoAllocs(t, func() {
		g := heapless.NewMeter(10)
		_, _ = g.Next()
		_, _ = g.Send(4)
		total, err := g.Throw(heapless.Fault(2))
		if wantStatus(t, err, runtimelib.OK); total != 4 || g.Faults != 1 {
			t.Fatalf("total %d and %d faults, want 4 and 1", total, g.Faults)
		}
		_, err = g.Send(7)
		if wantStatus(t, err, runtimelib.Failed); !g.Off {
			t.Fatal("the defer did not run")
		}
	})
}

func TestSavingFramesAllocatesNothing(t *testing.T) {
	buf := make([]byte, 0, 128)
	wantNoAllocs(t, func() {
		var g heapless.Zigzag
		data, err := heapless.NewZigzag(6).AppendBinary(buf)
		for err == nil {
			wantStatus(t, g.UnmarshalBinary(data), runtimelib.OK)
			if _, err = g.Next(); err == nil {
				data, err = g.AppendBinary(data[:0])
			}
		}
		if wantStatus(t, err, runtimelib.ErrStopIteration); g.Left != 7 {
			t.Fatalf("%d defers ran, want 7", g.Left)
		}
	})
}

func TestSavingWithDefersAndAnErrorResultAllocatesNothing(t *testing.T) {
	buf := make([]byte, 0, 128)
	wantNoAllocs(t, func() {
		g := heapless.NewMeter(10)
		_, _ = g.Next()
		_, _ = g.Send(4)
		data, err := g.AppendBinary(buf)
		wantStatus(t, err, runtimelib.OK)
		var restored heapless.Meter
		wantStatus(t, restored.UnmarshalBinary(data[1:]), runtimelib.ErrCorrupt)
		wantStatus(t, restored.UnmarshalBinary(data), runtimelib.OK)
		if total, err := restored.Send(3); total != 7 || err != nil {
			t.Fatalf("got %d, %v, want 7", total, err)
		}
	})
}
