package runtimelib

import "slices"

// Kind is the form in which a type is saved.
type Kind uint8

// The kinds of basic type.
const (
	kindUnsaved Kind = iota
	KindInt
	KindInt8
	KindInt16
	KindInt32
	KindInt64
	KindUint
	KindUint8
	KindUint16
	KindUint32
	KindUint64
	KindUintptr
	KindFloat32
	KindFloat64
	KindComplex64
	KindComplex128
	KindBool
	KindString
	kindArray
	kindStruct
	kindPointer
	kindSlice
	kindMap
	kindInterface
	kindFunc
	kindProxy
	kindCodec
	kindMachine
)

func (k Kind) numeric() bool { return k >= KindInt && k <= KindComplex128 }

// A typ describes a Go type, as reflect would.
type typ struct {
	id   any // a nil pointer to the type
	kind Kind
	size uintptr
	// table and index name the type in a snapshot.
	table *Table
	index int

	alloc func(n int) address
	load  func(p address) any
	// store reports whether v is of this type, or implements it. With a nil p
	// it only asks.
	store func(p address, v any) bool

	elem      *typ // also what stands for a proxy
	length    int  // of an array
	fields    []Field
	partial   bool // a struct with fields that are not listed
	signature any  // the id of a func's underlying type
	mapOps    *mapOps
	proxy     *proxyOps
	machine   *machineOps

	// The rest is derived by settle.
	settled bool
	leaf    *typ // an array, however nested, is so many leaves
	leaves  int
	parts   []Field // a struct's fields, or else the value itself
	depth   int     // of structs within structs
	refers  bool    // a value may refer to others, or be unsavable
}

// A Field is a field of a struct or of a machine.
type Field struct {
	name     string
	address  address // within a sample value
	offset   uintptr
	typ      *typ
	shortcut shortcut
	env      bool // a machine's env field, or a pointer that may be to one
}

// A Table lists the types that a generator saves, in the order of its schema.
// It is for generated code, in which each Describe call adds one entry.
type Table struct {
	catalog   *catalog
	version   uint64
	instance  int // among the catalog's tables of this version
	types     []*typ
	args      []*typ
	funcs     []*funcValue
	sentinels func() []Sentinel
}

// typeOf returns the catalog's description of T, which is unsaved until some
// table defines it. That is how a generic machine learns of its arguments.
func typeOf[T any](t *Table) *typ {
	id := any((*T)(nil))
	if known := t.catalog.types[id]; known != nil {
		return known
	}
	created := &typ{
		id: id, size: sizeOf[T](),
		alloc: func(n int) address {
			if n == 1 {
				return addressOf(new(T))
			}
			return firstOf(make([]T, n))
		},
		load: func(p address) any { return *at[T](p) },
		store: func(p address, v any) bool {
			value, ok := v.(T)
			if ok && p != nil {
				*at[T](p) = value
			}
			return ok
		},
	}
	t.catalog.types[id] = created
	return created
}

// define adds T to the table, and returns the description to fill in. If an
// earlier table has described T, that description stays.
func define[T any](t *Table, kind Kind) *typ {
	described := typeOf[T](t)
	t.types = append(t.types, described)
	if described.kind != kindUnsaved {
		t.catalog.agree(described.kind == kind)
		return &typ{}
	}
	described.kind, described.table, described.index = kind, t, len(t.types)-1
	if word := typeWord(*new(T)); word != nil {
		t.catalog.dynamic[word] = described
	}
	return described
}

// DescribeUnsaved adds a type that is pointed to but never saved.
func DescribeUnsaved[T any](t *Table) { t.types = append(t.types, typeOf[T](t)) }

// DescribeBasic adds a type whose underlying type is of a basic kind.
func DescribeBasic[T number | ~bool | ~string](t *Table, kind Kind) { define[T](t, kind) }

// DescribeArray adds A, an array of E.
func DescribeArray[A, E any](t *Table) {
	array := define[A](t, kindArray)
	array.elem = typeOf[E](t)
	if array.elem.size != 0 {
		array.length = int(sizeOf[A]() / array.elem.size)
	}
}

// DescribePointer adds a pointer type.
func DescribePointer[P ~*E, E any](t *Table) { define[P](t, kindPointer).elem = typeOf[E](t) }

// DescribeSlice adds a slice type.
func DescribeSlice[S ~[]E, E any](t *Table) { define[S](t, kindSlice).elem = typeOf[E](t) }

// DescribeInterface adds an interface type.
func DescribeInterface[I any](t *Table) { define[I](t, kindInterface) }

// DescribeFunc adds F, a func type whose underlying type is S.
func DescribeFunc[F, S any](t *Table) { define[F](t, kindFunc).signature = (*S)(nil) }

// DescribeStruct adds a struct type, with the fields of a sample value.
func DescribeStruct[S any](t *Table, fields func(*S) []Field) {
	listed := layOut(fields)
	define[S](t, kindStruct).fields = listed
	t.catalog.agree(slices.EqualFunc(listed, typeOf[S](t).fields, func(a, b Field) bool { return a.name == b.name }))
}

func layOut[S any](list func(*S) []Field) []Field {
	sample := new(S)
	fields := list(sample)
	for i := range fields {
		f := &fields[i]
		f.offset, f.address = uintptr(f.address)-uintptr(addressOf(sample)), nil
	}
	return fields
}

// FieldAt describes the field at p.
func FieldAt[T any](t *Table, name string, p *T) Field {
	return Field{name: name, address: addressOf(p), typ: typeOf[T](t)}
}

// EnvFieldAt describes a machine's env field, or a closure's pointer that may
// point to one.
func EnvFieldAt[T any](t *Table, name string, p *T) Field {
	field := FieldAt(t, name, p)
	field.env = true
	return field
}

func (t *typ) settle() {
	if t.settled {
		return
	}
	t.settled, t.leaf, t.leaves = true, t, 1
	switch t.kind {
	case kindArray:
		t.elem.settle()
		t.leaf, t.leaves = t.elem.leaf, t.length*t.elem.leaves
		t.depth, t.refers = t.elem.depth, t.elem.refers
	case kindStruct, kindMachine:
		t.refers = t.kind == kindMachine
		for i, f := range t.fields {
			f.typ.settle()
			t.fields[i].shortcut = shortcutFor(f.typ)
			t.depth, t.refers = max(t.depth, f.typ.depth+1), t.refers || f.typ.refers
		}
	case kindProxy, kindCodec:
		t.elem.settle()
		t.refers = t.elem.refers
	default:
		t.refers = t.kind == kindUnsaved || t.kind > KindString
	}
	t.refers = t.refers && t.size != 0
	if t.parts = t.fields; t.kind != kindStruct {
		t.parts = []Field{{typ: t, shortcut: shortcutFor(t)}}
	}
}

// convertible reports whether memory of type t may be seen as type u, as a
// pointer conversion allows. Decoding relies on it for memory safety.
func (t *typ) convertible(u *typ) bool {
	if t == u || t.id == u.id {
		return true
	}
	if t.kind != u.kind || t.size != u.size || len(t.fields) != len(u.fields) || t.partial || u.partial {
		return false
	}
	switch t.kind {
	case kindStruct:
		for i, f := range t.fields {
			if other := u.fields[i]; f.offset != other.offset || f.typ.id != other.typ.id {
				return false
			}
		}
		return true
	case kindPointer, kindSlice:
		return t.elem.id == u.elem.id
	case kindMap:
		return t.elem.id == u.elem.id && t.mapOps.key.id == u.mapOps.key.id
	case kindFunc:
		return t.signature == u.signature
	}
	return t.kind != kindUnsaved && t.kind <= KindString
}
