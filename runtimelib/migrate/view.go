package migrate

import (
	"bytes"
	"math/big"
	"time"
	"unsafe"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

// A View moves values of a Go type out of a snapshot and back. It must match
// the saved type. Views hold no state, and may be shared.
type View[T any] struct {
	load, store func(s *session, at place, p *T)
	// elements gives the view of an array's elements, and otherwise nil.
	elements func(s *session) innermost
	isScalar bool
}

// scalar is the view of a type whose leaf holds only Bits and Raw.
func scalar[T any](get func(*graph.Value, *T), put func(*graph.Value, *T)) View[T] {
	return View[T]{
		isScalar: true,
		load: func(s *session, at place, p *T) {
			v := at.run.Peek(at.start, &s.peeked)
			s.Spend(len(v.Raw), 2) // one copy to load, and one to compare
			get(v, p)
		},
		store: func(s *session, at place, p *T) {
			v, was := &s.scalar, at.run.Peek(at.start, &s.peeked)
			v.ResetScalar(at.t)
			if put(v, p); v.Bits != was.Bits || !bytes.Equal(v.Raw, was.Raw) {
				s.set(at, v.Copy())
			}
		},
	}
}

// Bool is the view of a bool.
func Bool[T ~bool]() View[T] {
	return scalar(func(v *graph.Value, p *T) { *p = v.Bits != 0 }, func(v *graph.Value, p *T) {
		if *p {
			v.Bits = 1
		}
	})
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Int is the view of an integer.
func Int[T integer]() View[T] {
	return scalar(func(v *graph.Value, p *T) {
		if *p = T(v.Bits); uint64(*p) != v.Bits {
			graph.Fail(runtimelib.ErrTooLarge, "an integer does not fit this architecture's "+v.Type.Name)
		}
	}, func(v *graph.Value, p *T) { v.Bits = uint64(*p) })
}

// Uint is Int, for an unsigned integer.
func Uint[T integer]() View[T] { return Int[T]() }

// Float is the view of a float.
func Float[T ~float32 | ~float64]() View[T] {
	return scalar(func(v *graph.Value, p *T) { *p = T(v.Float()) }, func(v *graph.Value, p *T) { v.SetFloat(float64(*p)) })
}

// Complex is the view of a complex number.
func Complex[T ~complex64 | ~complex128]() View[T] {
	return scalar(func(v *graph.Value, p *T) { *p = T(v.Complex()) }, func(v *graph.Value, p *T) { v.SetComplex(complex128(*p)) })
}

// String is the view of a string.
func String[T ~string]() View[T] {
	view := scalar(func(v *graph.Value, p *T) {
		*p = T(unsafe.String(unsafe.SliceData(v.Raw), len(v.Raw))) // the bytes of a string are never written to
	}, func(v *graph.Value, p *T) { v.Raw = []byte(*p) })
	store := view.store
	view.store = func(s *session, at place, p *T) {
		if string(at.leaf().Raw) != string(*p) {
			store(s, at, p)
		}
	}
	return view
}

// BigInt is the view of a big.Int.
func BigInt[T big.Int]() View[T] {
	return scalar(func(v *graph.Value, p *T) { any(p).(*big.Int).Set(v.BigInt()) }, func(v *graph.Value, p *T) {
		n := any(p).(*big.Int)
		v.Bits, v.Raw = 1, append([]byte{byte(max(-n.Sign(), 0))}, n.Bytes()...)
	})
}

// Marshaler is the view of a type with binary marshalling methods of its own.
func Marshaler[T any, P interface {
	*T
	MarshalBinary() ([]byte, error)
	UnmarshalBinary([]byte) error
}]() View[T] {
	return scalar(func(v *graph.Value, p *T) {
		if v.Bits != 0 {
			graph.Check(P(p).UnmarshalBinary(bytes.Clone(v.Raw)))
		}
	}, func(v *graph.Value, p *T) {
		data, err := P(p).MarshalBinary()
		graph.Check(err)
		v.Bits, v.Raw = 1, data
	})
}

// Time is the view of a time.Time.
func Time() View[time.Time] {
	return View[time.Time]{
		load: func(s *session, at place, p *time.Time) { *p = at.leaf().Time(s.zones) },
		store: func(s *session, at place, p *time.Time) {
			if was := at.leaf().Time(s.zones); !was.Equal(*p) || was.Location() != p.Location() {
				v := graph.New(at.t)
				v.SetTime(*p)
				s.set(at, v)
			}
		},
	}
}

// An Opaque is a value that a body cannot look into, but can move: from old to
// new, or among the new. It is valid during that body. The zero Opaque is the
// zero value of any type.
type Opaque struct{ at place }

// Any is the view of a value of any type.
func Any() View[Opaque] {
	return View[Opaque]{
		load: func(_ *session, at place, p *Opaque) { p.at = at },
		store: func(s *session, at place, p *Opaque) {
			if p.at.run == at.run && p.at.start == at.start || at.t.Empty() {
				return
			}
			v := s.valueOf(p.at, at.t)
			for i := range at.t.Leaves() {
				s.set(at.element(at.t.Leaf(), i), v.Leaf(i))
			}
		},
	}
}

// valueOf returns a copy of what is at a place, as a new value of type t.
func (s *session) valueOf(from place, t *graph.Type) (v *graph.Value) {
	if from.run == nil {
		return graph.New(t)
	}
	at := origin{variable: "a value that the body moves"}
	if v = from.run.Leaves(from.start, from.t.Leaves()).Copy(); from.old {
		v = s.carry(v, from.t, t, at)
		s.drain()
	} else if !s.Same(from.t, t) {
		at.refuse("is a " + from.t.Name + ", and not a " + t.Name)
	}
	if v == nil {
		return graph.New(t)
	}
	return v
}

// Lazy is the view that a function returns, which may use Lazy of itself.
func Lazy[T any](view func() View[T]) View[T] {
	get := func(s *session) *View[T] {
		if s.views[typeKey[T]()] == nil {
			made := view()
			s.views[typeKey[T]()] = &made
		}
		return s.views[typeKey[T]()].(*View[T])
	}
	return View[T]{
		load:  func(s *session, at place, p *T) { get(s).load(s, at, p) },
		store: func(s *session, at place, p *T) { get(s).store(s, at, p) },
		elements: func(s *session) innermost {
			if elements := get(s).elements; elements != nil {
				return elements(s)
			}
			return nil
		},
	}
}

// Array is the view of an array, whose elements all returns.
func Array[A, E any](all func(*A) []E, elem View[E]) View[A] {
	return View[A]{
		elements: func(*session) innermost { return &elem },
		load:     func(s *session, at place, p *A) { loadRun(s, at.element(at.t.Elem, 0), all(p), elem) },
		store:    func(s *session, at place, p *A) { storeRun(s, at.element(at.t.Elem, 0), all(p), elem) },
	}
}

func storeRun[E any](s *session, first place, values []E, elem View[E]) {
	for i := 0; i < len(values) && !first.t.Empty(); i++ {
		elem.storeAt(s, first.element(first.t, i), &values[i])
	}
}

// A Field is a field of a struct.
type Field struct {
	name string
	// index is the field's among the saved ones, once fieldsOf has found it.
	index int
	// offset is the field's address, until fieldsOf has subtracted the struct's.
	offset      uintptr
	load, store func(s *session, at place, p unsafe.Pointer)
}

// FieldOf describes the field at p.
func FieldOf[T any](name string, p *T, view View[T]) Field {
	return Field{
		name: name, offset: uintptr(unsafe.Pointer(p)),
		load:  func(s *session, at place, p unsafe.Pointer) { view.loadAt(s, at, (*T)(p)) },
		store: func(s *session, at place, p unsafe.Pointer) { view.storeAt(s, at, (*T)(p)) },
	}
}

// structPlan is the fields of S that a saved type has.
type structPlan[S any] struct{ fields []Field }

// fieldsOf lists the fields of S that t has, and keeps them with t.
func fieldsOf[S any](t *graph.Type, list func(*S) []Field) []Field {
	plan, ok := t.Plan.(*structPlan[S])
	if !ok {
		plan = new(structPlan[S])
		sample := new(S) // on the heap, where it does not move, as list is unknown
		for i, f := range list(sample) {
			if f.index = t.FieldIndex(f.name, i); f.index >= 0 {
				f.offset -= uintptr(unsafe.Pointer(sample))
				plan.fields = append(plan.fields, f)
			}
		}
		t.Plan = plan
	}
	return plan.fields
}

// Struct is the view of a struct. list gives all the fields that are saved: one
// that was left out would not follow a value that the body moves.
func Struct[S any](list func(*S) []Field) View[S] {
	return View[S]{
		load:  func(s *session, at place, p *S) { eachField(s, at, unsafe.Pointer(p), fieldsOf(at.t, list), false) },
		store: func(s *session, at place, p *S) { eachField(s, at, unsafe.Pointer(p), fieldsOf(at.t, list), true) },
	}
}

func eachField(s *session, at place, p unsafe.Pointer, fields []Field, storing bool) {
	for i := range fields {
		f := &fields[i]
		do := f.load
		if storing {
			do = f.store
		}
		do(s, at.field(f.index), unsafe.Add(p, f.offset))
	}
	if len(fields) != len(at.t.Fields) {
		graph.Fail(runtimelib.ErrVersion, "a body does not see every field of "+at.t.Name+"; run duffgen generate")
	}
}
