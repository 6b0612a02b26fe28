package migrate

import "github.com/duffgen/duffgen/runtimelib/migrate/graph"

// A place is where a value of type t lies, in the old graph or the new one.
type place struct {
	run   *graph.Value
	start int
	t     *graph.Type
	old   bool
}

func (at place) leaf() *graph.Value { return at.run.Leaf(at.start) }

func (at place) field(i int) place { return place{at.leaf().Field(i), 0, at.t.Fields[i].Type, at.old} }

// element returns the place of the value of type elem at an index from at.
func (at place) element(elem *graph.Type, i int) place {
	return place{at.run, at.start + i*elem.Leaves(), elem, at.old}
}

// What a session charges the budget for each run that it loads or each
// reference, and for each frame.
const (
	loadCost  = 192
	frameCost = 512
)

// A session is the Go values that one body works on, and where they came from.
// Storing compares them all with the graph before it changes any of it, so that
// a value that the body left alone never overwrites one that it set.
type session struct {
	*pass
	link *link
	// cells has the memory of each run that is referred to, and maps that of each map.
	cells map[*graph.Value]cell
	maps  map[*graph.Value]any
	// spans has all that was loaded and can be referred to, by Go type; once sorted, by address.
	spans map[any]*[]span
	// spanned are the lists of spans that are not empty.
	spanned []*[]span
	// places has where each map was loaded from, and each new value is stored.
	places  map[any]place
	made    []extent
	waiting []waiting
	// views has what Lazy has worked out, by Go type.
	views map[any]any
	// adopted are the old objects that the body has put among the new values.
	adopted map[any]bool

	// The work waits in lists, so that the depth of a graph costs no stack.
	loads, references, fills, bodies, stores, writes []func()

	zones graph.Zones
	// scalar and reference hold a value until it proves to have changed.
	scalar, reference, peeked graph.Value
}

// reset readies s for another body, holding on to nothing of the last one's.
func (s *session) reset(p *pass) {
	for _, spans := range s.spanned {
		clear(*spans)
		*spans = (*spans)[:0]
	}
	clear(s.bodies)
	clear(s.writes)
	*s = session{
		pass: p, cells: emptied(s.cells), maps: emptied(s.maps), places: emptied(s.places),
		views: emptied(s.views), adopted: emptied(s.adopted), zones: emptied(s.zones),
		spans: s.spans, spanned: s.spanned[:0],
		loads: s.loads, references: s.references, fills: s.fills, bodies: s.bodies[:0], stores: s.stores, writes: s.writes[:0],
	}
}

// emptied returns an empty map, which is m unless that has grown slow to clear.
func emptied[M ~map[K]V, K comparable, V any](m M) M {
	const few = 64
	if m == nil || len(m) > few {
		return M{}
	}
	clear(m)
	return m
}

func pop(list *[]func()) func() {
	n := len(*list) - 1
	last := (*list)[n]
	(*list)[n] = nil
	*list = (*list)[:n]
	return last
}

// finishLoading follows each reference twice: to load what it leads to, and
// then to find that inside whatever has been loaded around it since.
func (s *session) finishLoading() {
	for followed := 0; len(s.loads) > 0 || followed < len(s.references); {
		if len(s.loads) > 0 {
			pop(&s.loads)()
		} else {
			s.references[followed]()
			followed++
		}
	}
	for len(s.references) > 0 {
		pop(&s.references)()
	}
	for len(s.fills) > 0 {
		pop(&s.fills)()
	}
}

func (s *session) finishStoring() {
	for len(s.stores) > 0 {
		pop(&s.stores)()
	}
}

func (s *session) flush() {
	s.sortSpans()
	s.finishStoring()
	s.storeMade()
	for _, write := range s.writes {
		write()
	}
}

// set replaces a leaf, once everything has been compared.
func (s *session) set(at place, v *graph.Value) {
	s.writes = graph.Push(s.writes, func() { at.run.SetLeaf(at.start, v) })
}

func storeLater[T any](s *session, at place, p *T, view View[T]) {
	s.stores = graph.Push(s.stores, func() { view.store(s, at, p) })
}

func storeRunLater[E any](s *session, first place, values []E, elem View[E]) {
	s.stores = graph.Push(s.stores, func() { storeRun(s, first, values, elem) })
}
