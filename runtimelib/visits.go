package runtimelib

import "math/bits"

// visits is a set of numbers that come from addresses. The bits are in pages,
// because values that are met together tend to lie together.
type visits struct {
	pages    map[uintptr]*page
	last     *page
	lastFrom uintptr
}

const (
	pageWords = 32
	pageBits  = 64 * pageWords
)

type page struct {
	words  [pageWords]uint64
	marked int
	// skipTo, in a full page, is a number up to which all are marked.
	skipTo uintptr
}

func (v *visits) pageOf(number uintptr) *page {
	if from := number &^ (pageBits - 1); v.last == nil || from != v.lastFrom {
		if v.last, v.lastFrom = v.pages[from], from; v.last == nil {
			if v.pages == nil {
				v.pages = map[uintptr]*page{}
			}
			v.last = &page{skipTo: from + pageBits}
			v.pages[from] = v.last
		}
	}
	return v.last
}

// mark marks the numbers from here on, up to end or the first that is marked
// already, and returns where it stopped.
func (v *visits) mark(here, end uintptr) uintptr {
	for here < end {
		p, bit := v.pageOf(here), here%64
		word := &p.words[here%pageBits/64]
		free := min(uintptr(bits.TrailingZeros64(*word>>bit)), 64-bit, end-here)
		if free == 0 {
			break
		}
		*word |= (1<<free - 1) << bit
		p.marked += int(free)
		here += free
	}
	return here
}

// skip returns the first number from here on that is not marked, or one past end.
func (v *visits) skip(here, end uintptr) uintptr {
	for here < end {
		p := v.pageOf(here)
		if p.marked == pageBits {
			// Links are shortened as they are followed, so that overlapping
			// slices cost no more than their union.
			if next := v.pageOf(p.skipTo); next.marked == pageBits {
				p.skipTo = next.skipTo
			}
			here = p.skipTo
			continue
		}
		marked := uintptr(bits.TrailingZeros64(^(p.words[here%pageBits/64] >> (here % 64))))
		if marked == 0 {
			break
		}
		here += marked
	}
	return here
}

// follow scans those of n values that have not been scanned. Two values of one
// type cannot overlap, so an address divided by their size numbers them.
func (c *Codec) follow(t *typ, first address, n int) {
	if !t.refers {
		return
	}
	if c.visited == nil {
		c.visited = map[*typ]*visits{}
	}
	seen := c.visited[t]
	if seen == nil {
		seen = new(visits)
		c.visited[t] = seen
	}
	start := uintptr(first) / t.size
	for here, end := start, start+uintptr(n); here < end; here = seen.skip(here, end) {
		fresh := here
		if here = seen.mark(here, end); here > fresh {
			c.later(t, advance(first, (fresh-start)*t.size), int(here-fresh))
		}
	}
}
