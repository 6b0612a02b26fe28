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

// A cellKey names the Go memory that stands for a place.
type cellKey struct {
	run    *graph.Value
	start  int
	goType any // a nil pointer to it
}

func keyOf[T any](at place) cellKey { return cellKey{at.run, at.start, (*T)(nil)} }

// A session is the Go values that one body works on, and where they came from.
// Storing compares them all with the graph before it changes any of it, so that
// a value that the body left alone never overwrites one that it set.
type session struct {
	*pass
	// cells has a pointer to the Go value of each place, and the slice for each run.
	cells map[cellKey]any
	// places has where each Go pointer was loaded from, or has been stored.
	places map[any]place
	// adopted are the old objects that the body has put among the new values.
	adopted map[any]bool

	// Loads and stores wait in lists, so that the depth of a graph costs no stack.
	// Pointers wait longest, so as to find what they point into.
	loads, pointers, fills, stores, writes []func()

	point *string
	zones graph.Zones
	// scratch holds a scalar until it proves to have changed.
	scratch graph.Value
}

func newSession(p *pass) *session {
	return &session{pass: p, cells: map[cellKey]any{}, places: map[any]place{}, adopted: map[any]bool{}, zones: graph.Zones{}}
}

func pop(list *[]func()) func() {
	last := (*list)[len(*list)-1]
	*list = (*list)[:len(*list)-1]
	return last
}

func (s *session) finishLoading() {
	for len(s.loads)+len(s.pointers) > 0 {
		if len(s.loads) > 0 {
			pop(&s.loads)()
		} else {
			pop(&s.pointers)()
		}
	}
	for len(s.fills) > 0 {
		pop(&s.fills)()
	}
}

func (s *session) flush() {
	for len(s.stores) > 0 {
		pop(&s.stores)()
	}
	for _, write := range s.writes {
		write()
	}
}

// set replaces a leaf, once everything has been compared.
func (s *session) set(at place, v *graph.Value) {
	s.writes = append(s.writes, func() { at.run.SetLeaf(at.start, v) })
}

func storeLater[T any](s *session, at place, p *T, view View[T]) {
	s.stores = append(s.stores, func() { view.store(s, at, p) })
}

// loadAt loads a value, and makes p the memory that pointers to it lead to.
func (view View[T]) loadAt(s *session, at place, p *T) {
	if !at.t.Empty() {
		s.cells[keyOf[T](at)], s.places[p] = p, at
		view.load(s, at, p)
	}
}
