package migrate

import (
	"unsafe"

	"github.com/duffgen/duffgen/runtimelib/migrate/format"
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
				s.follow(func() { *p = &valuesAt(s, to, 1, elem)[0] })
			case at.leaf().Bits != 0:
				*p = &allocate[E](s, 1)[0]
			}
		},
		store: func(s *session, at place, p *P) {
			if cell := (*E)(*p); cell != nil {
				storeReference(s, at, unsafe.Slice(cell, 1), elem)
			} else {
				storeReference(s, at, nil, elem)
			}
		},
	}
}

func (s *session) follow(reference func()) {
	s.Spend(1, loadCost)
	s.references = graph.Push(s.references, reference)
}

// Slice is the view of a slice, with its spare capacity.
func Slice[S ~[]E, E any](elem View[E]) View[S] {
	return View[S]{
		load: func(s *session, at place, p *S) {
			if v := at.leaf(); v.To != nil {
				s.follow(func() { *p = valuesAt(s, at.target(), v.Cap, elem)[:v.Len] })
			} else if v.Bits != 0 {
				*p = allocate[E](s, v.Cap)[:v.Len]
			}
		},
		store: func(s *session, at place, p *S) { storeReference(s, at, *p, elem) },
	}
}

// storeReference stores a slice, or a pointer as a slice of one. If it leads to
// new memory it waits, as that may prove to be a part of a larger object.
func storeReference[E any](s *session, at place, values []E, elem View[E]) {
	if all := values[:cap(values)]; len(all) > 0 && !at.t.Elem.Empty() {
		if _, known := placeOf(s, all, at.t.Elem, elem); !known {
			s.Spend(1, loadCost)
			s.waiting = graph.Push(s.waiting, waiting{extentOf(all), func() { storeKnown(s, at, values, elem) }})
			return
		}
	}
	storeKnown(s, at, values, elem)
}

func storeKnown[E any](s *session, at place, values []E, elem View[E]) {
	var to place
	if cap(values) > 0 && !at.t.Elem.Empty() {
		to = refer(s, values[:cap(values)], at.t.Elem, elem)
		to.run.Referenced = true
	}
	v := s.blank(at.t)
	if v.To, v.Start = to.run, int32(to.start); values != nil {
		v.Bits = 1
	}
	if at.t.Kind == format.Slice {
		v.Len, v.Cap = len(values), cap(values)
	}
	s.setReference(at, v)
}

// placeOf returns where values were loaded from, or have been stored.
func placeOf[E any](s *session, values []E, t *graph.Type, elem View[E]) (place, bool) {
	at, known := elem.find(s, unsafe.Pointer(&values[0]), t)
	if !known {
		at, known = s.places[&values[0]]
	}
	at.t = t
	return at, known && at.start+len(values)*t.Leaves() <= int(at.run.Count)
}

// refer returns the new place of values: where they were loaded from, what that
// has become if it was old, or else a new object.
func refer[E any](s *session, values []E, t *graph.Type, elem View[E]) place {
	at, known := placeOf(s, values, t, elem)
	switch last := &values[len(values)-1]; {
	case !known:
		at, s.made = place{run: graph.NewRun(t, len(values)), t: t}, graph.Push(s.made, extentOf(values))
		storeRunLater(s, at, values, elem)
	case at.old:
		if at = s.adopt(at, t); !s.adopted[last] {
			s.adopted[last] = true
			storeRunLater(s, at, values, elem)
		}
	}
	return at
}

// blank returns a zero reference, which lasts until the next value is stored.
func (s *session) blank(t *graph.Type) *graph.Value {
	s.reference = graph.Value{Type: t, Count: 1}
	return &s.reference
}

// adopt returns where an old object is in the new graph, as a t.
func (s *session) adopt(old place, t *graph.Type) place {
	run := s.forward(old.run, t, origin{variable: "an object that the body moves"})
	s.drain()
	return place{run: run, start: old.start, t: t}
}

func (s *session) setReference(at place, v *graph.Value) {
	if was := at.leaf(); v.To != was.To || v.Start != was.Start || v.Len != was.Len || v.Cap != was.Cap || v.Bits != was.Bits {
		s.set(at, v.Copy())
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
			m, ok := s.maps[entries.run].(map[K]V)
			if !ok && entries.run != nil {
				if s.maps[entries.run] != nil {
					refuseSharing(at.t)
				}
				s.Spend(1+len(entries.run.Parts), 2*loadCost)
				m = map[K]V{}
				s.maps[entries.run], s.places[mapIdentity(m)] = m, entries
				s.loads = append(s.loads, func() { loadEntries(s, entries, m, key, elem) })
				if !at.old {
					s.stores = append(s.stores, func() { storeEntries(s, entries.run, m) })
				}
			}
			*p = m
		},
		store: func(s *session, at place, p *M) {
			v, m := s.blank(at.t), map[K]V(*p)
			entries, known := s.places[mapIdentity(m)]
			if m != nil && (!known || entries.old) {
				if known {
					entries = s.adopt(entries, at.t)
				} else {
					entries.run = graph.Make(at.t, 0)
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
	keys, values := allocate[K](s, len(parts)/2), allocate[V](s, len(parts)/2)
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
