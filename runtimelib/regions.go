package runtimelib

import (
	"cmp"
	"slices"
)

// A region is a run of values of one type that is not an array.
type region struct {
	first  address
	bytes  uintptr
	typ    *typ
	number int // of its object, or -1 until it is written
}

func (r *region) end() uintptr { return uintptr(r.first) + r.bytes }

func (r *region) holds(p address) bool { return uintptr(p)-uintptr(r.first) < r.bytes }

// note records that n values at first are referred to, if they take memory.
func (c *Codec) note(t *typ, first address, n int) bool {
	if first == nil || n == 0 || t.size == 0 {
		return false
	}
	noted, last := region{first, uintptr(n) * t.size, t.leaf, -1}, c.noted.at(c.noted.len-1)
	// Frames tend to share a pointer, and windows to follow each other.
	if last.typ == noted.typ && (last.holds(first) || noted.holds(last.first)) {
		end := max(last.end(), noted.end())
		if uintptr(first) < uintptr(last.first) {
			last.first = first
		}
		last.bytes = end - uintptr(last.first)
	} else {
		*c.noted.add() = noted
	}
	return true
}

// merge joins overlapping regions. The outermost type among them describes the
// whole.
func (c *Codec) merge() {
	places, other := c.roomToSort(c.noted.len)
	for i := range places {
		places[i].rank = uint64(uintptr(c.noted.at(i).first))
	}
	sortRanked(places, other)
	c.regions = slices.Grow(c.regions, len(places))
	for i := 0; i < len(places); {
		outer := c.noted.at(places[i].index)
		whole := *outer
		for i++; i < len(places) && uintptr(places[i].rank) < whole.end(); i++ {
			part := c.noted.at(places[i].index)
			whole.bytes = max(whole.end(), part.end()) - uintptr(whole.first)
			if part.typ.outranks(outer.typ) {
				outer = part
			}
		}
		whole.typ = outer.typ
		if size := whole.typ.size; whole != *outer && (whole.bytes%size != 0 || (uintptr(outer.first)-uintptr(whole.first))%size != 0) {
			c.unsavable(overlap)
		}
		c.regions = append(c.regions, whole)
	}
	c.noted.empty()
}

const overlap = "it shares memory with a value of another type, or with the inside of one that is saved as a whole"

func (t *typ) outranks(u *typ) bool {
	// The index only makes the choice between convertible types repeatable.
	return t != u && cmp.Or(cmp.Compare(t.size, u.size), cmp.Compare(t.depth, u.depth), cmp.Compare(t.index, u.index)) > 0
}

// regionFrom returns the index of the first region that ends after p.
func (c *Codec) regionFrom(p address) int {
	low, high := 0, len(c.regions)
	for low < high {
		if middle := int(uint(low+high) / 2); uintptr(p) >= c.regions[middle].end() {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// regionAt returns the region that holds p, or nil. It tries the neighbours of
// the last one first: what is linked was mostly allocated in a row.
func (c *Codec) regionAt(p address) *region {
	for i := max(c.lastRegion-1, 0); i < min(c.lastRegion+2, len(c.regions)); i++ {
		if c.regions[i].holds(p) {
			c.lastRegion = i
			return &c.regions[i]
		}
	}
	if c.lastRegion = c.regionFrom(p); c.lastRegion < len(c.regions) && c.regions[c.lastRegion].holds(p) {
		return &c.regions[c.lastRegion]
	}
	return nil
}
