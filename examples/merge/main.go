// Command merge merges sorted runs with a generic generator, which it saves
// part way and restores.
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"fmt"
	"log"
	"slices"
)

func main() {
	fmt.Println(slices.Collect(MergeSeq([]string{"ant", "cat"}, []string{"bee", "dog"})))

	g := NewMerge([]int{1, 4, 7}, []int{2, 5, 8}, []int{3, 6, 9})
	first := make([]int, 4)
	if _, err := g.Fill(first); err != nil {
		log.Fatal(err)
	}
	snapshot, err := g.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	restored, err := RestoreMerge[int](snapshot)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(first, "and, from the snapshot,", slices.Collect(restored.All()))
}
