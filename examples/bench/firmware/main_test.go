package main

import (
	"os/exec"
	"testing"

	"github.com/duffgen/duffgen/examples/firmware/board"
	"github.com/duffgen/duffgen/examples/firmware/board/boardtest"
	"github.com/duffgen/duffgen/runtimelib"
)

func TestEveryVariantGivesTheItemsOfGo(t *testing.T) {
	_, missing := exec.LookPath("g++")
	boardtest.Need(t, missing)
	timings, err := timeMachines(t.Context(), t.TempDir(), 1)
	if err != nil {
		t.Fatal(err)
	}
	inGo := map[string]runtimelib.Generator[uint32]{"fibonacci": NewFibonacci(), "products": NewProducts(1<<32 - 1), "manchester": NewManchester(7)}
	for name, g := range inGo {
		var want uint32
		for left := uint32(itemsPerRun); left > 0; left-- {
			item, err := g.Next()
			if err != nil {
				t.Fatal(err)
			}
			want += item ^ left
		}
		for _, kind := range []string{"generated", "hand", "coroutine"} {
			if got := timings[variant{name, kind}].hash; got != want {
				t.Errorf("%s, %s: the items hash to %d, and Go's to %d", name, kind, got, want)
			}
		}
	}
}

func TestSizesOnACortexM3(t *testing.T) {
	boardtest.Need(t, board.CortexM3.Missing())
	// The live words, and a word for the two bytes and their padding.
	for name, state := range map[string]int{"fibonacci": 12, "products": 16, "manchester": 12} {
		s, err := sizeOn(t.Context(), t.TempDir(), board.CortexM3, subject{name, "c/machines.c"})
		if err != nil {
			t.Fatal(err)
		}
		if s.next == 0 || s.next*4 > s.byHand*5 || s.snapshots >= 1024 || s.state != state || s.otherRAM != 0 {
			t.Errorf("%+v: want next within 1.25x of byHand, snapshots under 1 KiB, and only %d bytes of RAM", s, state)
		}
	}
}

func TestSnapshotsOfAGeneratorOnFuelTakeUnder1KiB(t *testing.T) {
	boardtest.Need(t, board.CortexM3.Missing())
	s, err := sizeOn(t.Context(), t.TempDir(), board.CortexM3, subject{"count_primes", "../../firmware/tasks/c/tasks.c"})
	if err != nil || s.snapshots == 0 || s.snapshots >= 1024 {
		t.Errorf("got %+v, %v", s, err)
	}
}
