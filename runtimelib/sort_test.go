package runtimelib

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestSortRanked(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, mask := range []uint64{0, 0xff0, 0xffff0, 0x7000_0fff_f008, 1<<64 - 1} {
		list := make([]ranked, 30*fewRanked)
		for i := range list {
			list[i] = ranked{random.Uint64() & mask, i}
		}
		want := slices.SortedStableFunc(slices.Values(list), func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
		if sortRanked(list, make([]ranked, len(list))); !slices.Equal(list, want) {
			t.Errorf("mask %x: not sorted", mask)
		}
	}
}

func TestSortTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		common, n := strings.Repeat("x", random.IntN(2*countedBytes)), random.IntN(20*fewRanked)
		all, list := texts{starts: []int{0}}, make([]ranked, n)
		var want [][]byte
		for i := range list {
			tail := make([]byte, random.IntN(12))
			for j := range tail {
				tail[j] = byte(random.IntN(3) * 0x7f)
			}
			text := append(append(AppendUint(nil, uint(len(common)+len(tail))), common...), tail...)
			all.bytes, want, list[i].index = append(all.bytes, text...), append(want, text), i
			all.starts = append(all.starts, len(all.bytes))
		}
		slices.SortFunc(want, bytes.Compare)
		all.sort(list, make([]ranked, n), 0)
		if !slices.EqualFunc(list, want, func(r ranked, text []byte) bool { return bytes.Equal(all.at(r.index), text) }) {
			t.Fatalf("%d texts with %d bytes in common: not sorted", n, len(common))
		}
	}
}
