package migrate

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

// This file ties places to Go memory, in both directions. A run is always
// loaded whole, and an array is known by its innermost elements, so that every
// pointer and slice into a run leads to the same memory.

// A cell is the Go memory of a run.
type cell struct {
	first  any // a pointer to its first element
	leaves int // to an element
}

// A span is Go memory that was loaded from a place on.
type span struct {
	first unsafe.Pointer
	n     int
	at    place
}

// An extent is the addresses of an object that the body has made.
type extent struct{ from, to uintptr }

func extentOf[E any](values []E) extent {
	from := uintptr(unsafe.Pointer(&values[0]))
	return extent{from, from + uintptr(len(values))*unsafe.Sizeof(values[0])}
}

// A waiting reference leads to memory that the body has made.
type waiting struct {
	extent
	store func()
}

func typeKey[T any]() any { return (*T)(nil) }

func refuseSharing(t *graph.Type) {
	graph.Fail(runtimelib.ErrVersion, "a body reaches one "+t.Name+" as two types or two variables; use each in a migrate entry of its own")
}

// loadRun loads values, and makes them the memory that references lead to. They
// replace what was loaded for a reference that came before the struct around them.
func loadRun[E any](s *session, first place, values []E, elem View[E]) {
	if len(values) == 0 || first.t.Empty() {
		return
	}
	s.Spend(1, loadCost)
	if !elem.isArray(s) {
		if !elem.isScalar || s.link.mayReferTo(first.t.Kind) {
			s.addSpan(typeKey[E](), span{unsafe.Pointer(&values[0]), len(values), first})
		}
		if first.start == 0 && first.run.Referenced {
			if known, ok := s.cells[first.run]; ok {
				cellOf[E](known, first)
			}
			s.Spend(1, loadCost)
			s.cells[first.run] = cell{&values[0], first.t.Leaves()}
		}
	}
	for i := range values {
		elem.load(s, first.element(first.t, i), &values[i])
	}
}

func (s *session) addSpan(goType any, loaded span) {
	spans := s.spans[goType]
	if spans == nil {
		spans = new([]span)
		s.spans[goType] = spans
	}
	if len(*spans) == 0 {
		s.spanned = append(s.spanned, spans)
	}
	*spans = graph.Push(*spans, loaded)
}

func cellOf[E any](c cell, at place) *E {
	first, ok := c.first.(*E)
	if !ok || c.leaves != at.t.Leaves() || at.start%c.leaves != 0 {
		refuseSharing(at.t)
	}
	return first
}

func (view View[T]) loadAt(s *session, at place, p *T) { loadRun(s, at, unsafe.Slice(p, 1), view) }

// storeAt stores a value and, if it may be in a new object, notes where.
func (view View[T]) storeAt(s *session, at place, p *T) {
	if len(s.made) > 0 && !at.t.Empty() {
		s.Spend(1, loadCost)
		s.places[p] = at
	}
	view.store(s, at, p)
}

// An innermost is the view of what an array is made of, or of any other type.
type innermost interface {
	// address returns the memory of a place, loading its run if need be.
	address(s *session, at place) unsafe.Pointer
	// find returns where the memory at p, of type t, was loaded from.
	find(s *session, p unsafe.Pointer, t *graph.Type) (place, bool)
}

func (view View[T]) isArray(s *session) bool { return view.elements != nil && view.elements(s) != nil }

func (view View[T]) address(s *session, at place) unsafe.Pointer {
	if view.isArray(s) {
		return view.elements(s).address(s, at.element(at.t.Elem, 0))
	}
	leaves, count := at.t.Leaves(), int(at.run.Count)
	if count%leaves != 0 {
		refuseSharing(at.t)
	}
	if _, ok := s.cells[at.run]; !ok {
		first, all := place{at.run, 0, at.t, at.old}, allocate[T](s, count/leaves)
		at.run.Referenced = true
		if loadRun(s, first, all, view); !at.old {
			s.stores = graph.Push(s.stores, func() {
				if s.cells[first.run].first == any(&all[0]) { // or else it has been replaced
					storeRun(s, first, all, view)
				}
			})
		}
	}
	return unsafe.Pointer(&unsafe.Slice(cellOf[T](s.cells[at.run], at), count/leaves)[at.start/leaves])
}

func (view View[T]) find(s *session, p unsafe.Pointer, t *graph.Type) (place, bool) {
	if view.isArray(s) {
		return view.elements(s).find(s, p, t.Elem)
	}
	var spans []span
	if listed := s.spans[typeKey[T]()]; listed != nil {
		spans = *listed
	}
	i, exact := slices.BinarySearchFunc(spans, uintptr(p), func(c span, p uintptr) int { return cmp.Compare(uintptr(c.first), p) })
	if exact {
		return spans[i].at, true
	}
	if size := unsafe.Sizeof(*(*T)(p)); i > 0 {
		if c := spans[i-1]; uintptr(p)-uintptr(c.first) < uintptr(c.n)*size {
			return c.at.element(c.at.t, int((uintptr(p)-uintptr(c.first))/size)), true
		}
	}
	return place{}, false
}

// valuesAt returns the memory of n values from a place on.
func valuesAt[E any](s *session, at place, n int, elem View[E]) []E {
	if at.run.Type.Table == nil || n > (int(at.run.Count)-at.start)/at.t.Leaves() {
		graph.Fail(runtimelib.ErrCorrupt, "a reference leads to another type")
	}
	return unsafe.Slice((*E)(elem.address(s, at)), n)
}

func allocate[E any](s *session, n int) []E {
	var zero E
	s.Spend(n, unsafe.Sizeof(zero))
	return make([]E, n)
}

func (s *session) sortSpans() {
	for _, spans := range s.spanned {
		slices.SortFunc(*spans, func(a, b span) int { return cmp.Compare(uintptr(a.first), uintptr(b.first)) })
	}
}

// storeMade stores the new objects, each before those that it may contain.
func (s *session) storeMade() {
	for len(s.waiting) > 0 {
		round := s.waiting
		s.waiting = nil
		slices.SortFunc(round, func(a, b waiting) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to)) })
		for _, reference := range round {
			reference.store()
			s.finishStoring()
		}
	}
	s.checkMade()
}

// checkMade refuses new objects that were stored apart, although they overlap.
func (s *session) checkMade() {
	slices.SortFunc(s.made, func(a, b extent) int { return cmp.Compare(a.from, b.from) })
	for i := 1; i < len(s.made); i++ {
		if s.made[i].from < s.made[i-1].to {
			graph.Fail(runtimelib.ErrVersion, "a body keeps both an object that it has made and a pointer or slice into it; set the second in a later migrate entry")
		}
	}
}
