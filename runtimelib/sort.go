package runtimelib

import (
	"cmp"
	"slices"
)

// A ranked is an index and what it is sorted by. It has no pointer, so that
// sorting gives the garbage collector no work.
type ranked struct {
	rank  uint64
	index int
}

// fewRanked is how many are not worth counting.
const fewRanked = 48

// sortRanked takes time in proportion to the length of list. other is as long, and is overwritten.
func sortRanked(list, other []ranked) {
	if len(list) < fewRanked {
		slices.SortFunc(list, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
		return
	}
	var differing uint64
	for _, r := range list {
		differing |= r.rank ^ list[0].rank
	}
	from, to := list, other
	for shift := uint(0); differing>>shift != 0; shift += 8 {
		for differing>>shift&1 == 0 {
			shift++
		}
		var counts [256]int
		for _, r := range from {
			counts[byte(r.rank>>(shift&63))]++
		}
		total := 0
		for digit, n := range &counts {
			counts[digit], total = total, total+n
		}
		for _, r := range from {
			next := &counts[byte(r.rank>>(shift&63))]
			to[*next] = r
			*next++
		}
		from, to = to, from
	}
	if &from[0] != &list[0] {
		copy(list, from)
	}
}

// texts are encodings of values of one type, so none is the start of another.
// Text i is bytes[starts[i]:starts[i+1]].
type texts struct {
	bytes  []byte
	starts []int
}

func (t *texts) at(i int) []byte { return t.bytes[t.starts[i]:t.starts[i+1]] }

// countedBytes is how far into texts sorting goes by counting, before it compares them.
const countedBytes = 64

// sort orders list by its texts, whose first depth bytes are equal.
func (t *texts) sort(list, other []ranked, depth int) {
	for i := range list {
		var next [8]byte
		if text := t.at(list[i].index); len(text) >= depth+len(next) {
			next = [8]byte(text[depth:])
		} else if len(text) > depth {
			copy(next[:], text[depth:])
		}
		list[i].rank = bigEndian64(next[:])
	}
	if len(list) < fewRanked || depth >= countedBytes {
		slices.SortFunc(list, func(a, b ranked) int {
			if a.rank != b.rank {
				return cmp.Compare(a.rank, b.rank)
			}
			return cmp.Compare(freeze(t.at(a.index)), freeze(t.at(b.index)))
		})
		return
	}
	sortRanked(list, other[:len(list)])
	eachTie(list, func(a, b ranked) bool { return a.rank == b.rank }, func(tied []ranked) { t.sort(tied, other, depth+8) })
}

// eachTie calls settle for each run of more than one that are equal.
func eachTie(list []ranked, equal func(a, b ranked) bool, settle func([]ranked)) {
	for len(list) > 1 {
		n := 1
		for n < len(list) && equal(list[0], list[n]) {
			n++
		}
		if n > 1 {
			settle(list[:n])
		}
		list = list[n:]
	}
}

// roomToSort returns the indexes below n, and as much room again. They last until the next call.
func (c *Codec) roomToSort(n int) (list, other []ranked) {
	c.order = slices.Grow(c.order[:0], 2*n)
	list, other = c.order[:n], c.order[n:2*n]
	for i := range list {
		list[i].index = i
	}
	return list, other
}
