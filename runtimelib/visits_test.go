package runtimelib

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVisitsMarkEachNumberOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		seen, model := visits{pages: map[uintptr]*page{}}, make([]bool, 20*pageBits)
		for range 100 {
			start := random.IntN(len(model))
			end := start + random.IntN(min(len(model)-start, 1<<random.IntN(13))+1)
			var got, want []int
			for here := uintptr(start); here < uintptr(end); here = seen.skip(here, uintptr(end)) {
				for stop := seen.mark(here, uintptr(end)); here < stop; here++ {
					got = append(got, int(here))
				}
			}
			for i := start; i < end; i++ {
				if !model[i] {
					model[i], want = true, append(want, i)
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%d to %d: got %v, want %v", start, end, got, want)
			}
		}
	}
}

func TestSortPlaces(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, mask := range []uint64{0, 0xff0, 0x7000_0fff_f008, 1<<64 - 1} {
		places := make([]place, 3*fewPlaces)
		for i := range places {
			places[i] = place{uintptr(random.Uint64() & mask), i}
		}
		want := slices.SortedStableFunc(slices.Values(places), func(a, b place) int { return cmp.Compare(a.start, b.start) })
		if !slices.Equal(sortPlaces(places), want) {
			t.Errorf("mask %x: not sorted", mask)
		}
	}
}
