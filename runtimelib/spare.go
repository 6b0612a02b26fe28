package runtimelib

import "sync/atomic"

// spares keep Codecs, with their lists, for the next snapshot. A goroutine
// picks one by the address of its stack, so that those that save at once mostly
// pick different ones. Each has a cache line to itself.
var spares [1 << spareBits]struct {
	atomic.Pointer[Codec]
	_ [64]byte
}

const spareBits = 5

func borrowCodec(m Machine) *Codec {
	const smallestStack, goldenRatio = 2048, 0x9e3779b1
	home := &spares[uint32(uintptr(addressOf(&m))/smallestStack)*goldenRatio>>(32-spareBits)].Pointer
	c := home.Swap(nil)
	if c == nil {
		c = &Codec{graph: &graph{home: home}}
	}
	outermost := catalogOf(m)
	c.root, c.catalogs, c.scopes = m.address, outermost.alone[:], outermost.tables[:fixedScopes:fixedScopes]
	return c
}

// release keeps c for reuse, holding on to nothing of the snapshot's.
func (c *Codec) release() {
	c.objects.empty()
	c.pending.empty()
	if c.surveyed {
		c.noted.empty()
		c.findings = findings{noted: c.noted, regions: emptied(c.regions), tasks: emptied(c.tasks)}
	}
	if len(c.maps) > fewObjects {
		c.maps = nil
	} else if len(c.maps) > 0 {
		clear(c.maps)
	}
	if cap(c.order) > keptItems || cap(c.unsorted.bytes) > keptBytes {
		c.order, c.unsorted = nil, texts{}
	}
	c.progress = progress{}
	*c = Codec{graph: c.graph}
	c.home.Store(c)
}

// The longest lists that a spare keeps.
const (
	keptItems = 1024
	keptBytes = 16 << 10
)

// emptied returns s for reuse, if it is small, holding on to nothing.
func emptied[T any](s []T) []T {
	if cap(s) > 2*chunkLength {
		return nil
	}
	clear(s[:cap(s)])
	return s[:0]
}

// A worklist grows by chunks, so that it allocates little more than it holds.
type worklist[T any] struct {
	chunks []*[chunkLength]T
	len    int
}

const chunkLength = 32

func (w *worklist[T]) at(i int) *T { return &w.chunks[uint(i)/chunkLength][uint(i)%chunkLength] }

// add returns a new item, which is zero.
func (w *worklist[T]) add() *T {
	if w.len == len(w.chunks)*chunkLength {
		w.chunks = append(w.chunks, new([chunkLength]T))
	}
	w.len++
	return w.at(w.len - 1)
}

// empty keeps the chunks if they are few, holding on to nothing.
func (w *worklist[T]) empty() {
	if w.len > keptItems {
		*w = worklist[T]{}
	}
	for i := 0; i < w.len; i += chunkLength {
		clear(w.chunks[i/chunkLength][:min(w.len-i, chunkLength)])
	}
	w.len = 0
}
