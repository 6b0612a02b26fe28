package runtimelib

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVisitsMarkEachNumberOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		seen, model := visits{}, make([]bool, 20*pageBits)
		for range 100 {
			start := random.IntN(len(model))
			end := start + random.IntN(min(len(model)-start, 1<<random.IntN(15))+1)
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
