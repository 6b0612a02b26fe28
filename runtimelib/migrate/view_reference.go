package migrate

import (
	"unsafe"

	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

// target returns the place that the pointer or slice at a place leads to.
func (at place) target() place {
	v := at.leaf()
	return place{v.To, int(v.Start), at.t.Elem, at.old}
}

// Pointer is the view of a pointer.
func Pointer[P ~*E, E any](elem View[E]) View[P] {
	return View[P]{
		load: func(s *session, at place, p *P) {
			switch to := at.target(); {
			case to.run != nil:
				s.pointers = append(s.pointers, func() { *p = cellAt(s, to, elem) })
			case at.leaf().Bits != 0:
				*p = new(E)
			}
		},
		store: func(s *session, at place, p *P) {
			v := graph.New(at.t)
			if cell := (*E)(*p); cell != nil {
				refer(s, v, unsafe.Slice(cell, 1), elem)
			}
			s.setReference(at, v)
		},
	}
}

func cellAt[E any](s *session, at place, elem View[E]) *E {
	if cell, ok := s.cells[keyOf[E](at)].(*E); ok {
		return cell
	}
	if int(at.run.Count) > at.t.Leaves() {
		return &runFrom(s, at, elem)[0]
	}
	cell := new(E)
	if elem.loadAt(s, at, cell); !at.old {
		storeLater(s, at, cell, elem)
	}
	return cell
}

// runOf keeps the cell of a run apart from that of a slice in its first leaf.
type runOf[E any] []E

// runFrom returns the Go values from a place to the end of its run. The whole
// run is loaded, so that slices of it overlap in the body as they did before.
func runFrom[E any](s *session, at place, elem View[E]) []E {
	leaves := at.t.Leaves()
	first := place{at.run, at.start % leaves, at.t, at.old}
	all, ok := s.cells[keyOf[runOf[E]](first)].([]E)
	if !ok {
		all = make([]E, (int(at.run.Count)-first.start)/leaves)
		s.cells[keyOf[runOf[E]](first)] = all
		s.loads = append(s.loads, func() { loadRun(s, first, all, elem) })
		if !at.old {
			s.stores = append(s.stores, func() { storeRun(s, first, all, elem) })
		}
	}
	return all[at.start/leaves:]
}

// Slice is the view of a slice, with its spare capacity.
func Slice[S ~[]E, E any](elem View[E]) View[S] {
	return View[S]{
		load: func(s *session, at place, p *S) {
			if v := at.leaf(); v.To != nil {
				*p = runFrom(s, at.target(), elem)[:v.Len:v.Cap]
			} else if v.Bits != 0 {
				*p = make(S, v.Len, v.Cap)
			}
		},
		store: func(s *session, at place, p *S) {
			v := graph.New(at.t)
			if *p != nil {
				v.Len, v.Cap = len(*p), cap(*p)
				refer(s, v, (*p)[:cap(*p)], elem)
			}
			s.setReference(at, v)
		},
	}
}

// refer makes v lead to the place of the Go memory in values: where it was
// loaded from, what that has become if it was old, or else a new object.
func refer[E any](s *session, v *graph.Value, values []E, elem View[E]) {
	t := v.Type.Elem
	if v.Bits = 1; len(values) == 0 || t.Empty() {
		return
	}
	at, known := s.places[&values[0]]
	if known && at.old {
		at = s.adopt(at, t)
	} else if !known || at.start+len(values)*t.Leaves() > int(at.run.Count) {
		at, known = place{run: graph.NewRun(t, len(values)), t: t}, false
		for i := range values {
			s.places[&values[i]] = at.element(t, i)
		}
	}
	if !known || s.places[&values[0]].old && !s.adopted[&values[len(values)-1]] {
		s.adopted[&values[len(values)-1]] = true
		s.stores = append(s.stores, func() { storeRun(s, at, values, elem) })
	}
	v.To, v.Start = at.run, int32(at.start)
}

// adopt returns where an old object is in the new graph, as a t.
func (s *session) adopt(old place, t *graph.Type) place {
	run := s.forward(old.run, t, origin{variable: "an object that the body moves"})
	s.drain()
	return place{run: run, start: old.start, t: t}
}

func (s *session) setReference(at place, v *graph.Value) {
	if was := at.leaf(); v.To != was.To || v.Start != was.Start || v.Len != was.Len || v.Cap != was.Cap || v.Bits != was.Bits {
		s.set(at, v)
	}
}

// mapIdentity is the same for all copies of a map value, which Go cannot compare.
func mapIdentity[M ~map[K]V, K comparable, V any](m M) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(&m))
}

// Map is the view of a map.
func Map[M ~map[K]V, K comparable, V any](key View[K], elem View[V]) View[M] {
	storeEntries := func(s *session, entries *graph.Value, m map[K]V) {
		parts := make([]*graph.Value, 0, 2*len(m))
		for k, v := range m {
			keyAt := place{run: graph.New(entries.Type.Key), t: entries.Type.Key}
			elemAt := place{run: graph.New(entries.Type.Elem), t: entries.Type.Elem}
			storeLater(s, keyAt, &k, key)
			storeLater(s, elemAt, &v, elem)
			parts = append(parts, keyAt.run, elemAt.run)
		}
		s.writes = append(s.writes, func() { entries.Parts = parts })
	}
	return View[M]{
		load: func(s *session, at place, p *M) {
			entries := place{run: at.leaf().To, t: at.t, old: at.old}
			m, ok := s.cells[keyOf[map[K]V](entries)].(map[K]V)
			if !ok && entries.run != nil {
				m = map[K]V{}
				s.cells[keyOf[map[K]V](entries)], s.places[mapIdentity(m)] = m, entries
				s.loads = append(s.loads, func() { loadEntries(s, entries, m, key, elem) })
				if !at.old {
					s.stores = append(s.stores, func() { storeEntries(s, entries.run, m) })
				}
			}
			*p = m
		},
		store: func(s *session, at place, p *M) {
			v, m := graph.New(at.t), map[K]V(*p)
			entries, known := s.places[mapIdentity(m)]
			if m != nil && (!known || entries.old) {
				if known {
					entries = s.adopt(entries, at.t)
				} else {
					entries.run = &graph.Value{Type: at.t}
				}
				s.places[mapIdentity(m)] = entries
				s.stores = append(s.stores, func() { storeEntries(s, entries.run, m) })
			}
			v.To = entries.run
			s.setReference(at, v)
		},
	}
}

// loadEntries fills m last of all, when the pointers in its entries are set.
func loadEntries[K comparable, V any](s *session, entries place, m map[K]V, key View[K], elem View[V]) {
	parts := entries.run.Parts
	part := func(i int, t *graph.Type) place {
		if parts[i] == nil {
			parts[i] = graph.New(t)
		}
		return place{run: parts[i], t: t, old: entries.old}
	}
	keys, values := make([]K, len(parts)/2), make([]V, len(parts)/2)
	for i := range keys {
		key.load(s, part(2*i, entries.t.Key), &keys[i])
		elem.load(s, part(2*i+1, entries.t.Elem), &values[i])
	}
	s.fills = append(s.fills, func() {
		for i, k := range keys {
			m[k] = values[i]
		}
	})
}
