package main

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func Example() {
	main()
	// Output:
	// [ant bee cat dog]
	// [1 2 3 4] and, from the snapshot, [5 6 7 8 9]
}

// checkAgainstSort merges random runs, saving after each possible number of items.
func checkAgainstSort[T cmp.Ordered](t *testing.T, item func(int) T) {
	r := rand.New(rand.NewPCG(3, 4))
	for k := range 12 {
		runs := make([][]T, k)
		for i := range runs {
			for range r.IntN(8) {
				runs[i] = append(runs[i], item(r.IntN(30)))
			}
			slices.Sort(runs[i])
		}
		want := slices.Concat(runs...)
		slices.Sort(want)

		for cut := range len(want) + 1 {
			g, got := NewMerge(runs...), make([]T, cut)
			if _, err := g.Fill(got); err != nil {
				t.Fatal(err)
			}
			snapshot, err := g.MarshalBinary()
			if err != nil {
				t.Fatal(err)
			}
			if g, err = RestoreMerge[T](snapshot); err != nil {
				t.Fatal(err)
			}
			if got = slices.AppendSeq(got, g.All()); !slices.Equal(got, want) {
				t.Fatalf("%v, saved after %d:\n got %v\nwant %v", runs, cut, got, want)
			}
		}
	}
}

func TestInts(t *testing.T)    { checkAgainstSort(t, func(n int) int { return n - 15 }) }
func TestFloats(t *testing.T)  { checkAgainstSort(t, func(n int) float64 { return float64(n) / 3 }) }
func TestStrings(t *testing.T) { checkAgainstSort(t, strconv.Itoa) }

func TestSnapshotOfAnotherItemTypeIsRefused(t *testing.T) {
	snapshot, err := NewMerge([]int64{-1, 2}).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	if g, err := RestoreMerge[uint64](snapshot); err == nil {
		t.Errorf("int64s were restored as %v", slices.Collect(g.All()))
	}
}
