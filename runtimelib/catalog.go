package runtimelib

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"
)

// A catalog holds the tables of a generator and of all that it can nest. It is
// built on first use and never changes afterwards.
type catalog struct {
	root    *typ
	tables  []*Table // the built-in types, the generator's, then depth first
	types   map[any]*typ
	dynamic map[address]*typ // by the type word of an interface value
	opened  map[any]bool
	alone   [1]*catalog // itself, as a list
	// conflict is set if two tables describe one type differently.
	conflict bool
}

// catalogs are by the type word of a pointer to the generator.
var catalogs atomic.Pointer[map[address]*catalog]

func catalogOf(m Machine) *catalog {
	for {
		known := catalogs.Load()
		if known != nil {
			if found := (*known)[typeWord(m.id)]; found != nil {
				return found
			}
		}
		next := map[address]*catalog{typeWord(m.id): newCatalog(m)}
		if known != nil {
			maps.Copy(next, *known)
		}
		catalogs.CompareAndSwap(known, &next)
	}
}

func newCatalog(m Machine) *catalog {
	c := &catalog{types: map[any]*typ{}, dynamic: map[address]*typ{}, opened: map[any]bool{}}
	c.open(Machine{describe: describeBuiltins})
	c.open(m)
	for _, t := range c.types {
		t.settle()
	}
	c.root, c.alone[0] = c.types[m.id], c
	return c
}

func (c *catalog) open(m Machine) {
	if c.opened[m.id] {
		return
	}
	c.opened[m.id] = true
	table := &Table{catalog: c, version: m.version}
	for _, earlier := range c.tables {
		if earlier.version == m.version {
			table.instance++
		}
	}
	c.tables = append(c.tables, table)
	m.describe(table)
}

func (c *catalog) version() uint64 { return c.tables[1].version }

// describeBuiltins lists the types that every snapshot may hold. Its order is
// part of the format.
func describeBuiltins(t *Table) {
	DescribeBasic[bool](t, KindBool)
	DescribeBasic[int](t, KindInt)
	DescribeBasic[int8](t, KindInt8)
	DescribeBasic[int16](t, KindInt16)
	DescribeBasic[int32](t, KindInt32)
	DescribeBasic[int64](t, KindInt64)
	DescribeBasic[uint](t, KindUint)
	DescribeBasic[uint8](t, KindUint8)
	DescribeBasic[uint16](t, KindUint16)
	DescribeBasic[uint32](t, KindUint32)
	DescribeBasic[uint64](t, KindUint64)
	DescribeBasic[uintptr](t, KindUintptr)
	DescribeBasic[float32](t, KindFloat32)
	DescribeBasic[float64](t, KindFloat64)
	DescribeBasic[complex64](t, KindComplex64)
	DescribeBasic[complex128](t, KindComplex128)
	DescribeBasic[string](t, KindString)
	DescribeSlice[[]byte](t)
	DescribeInterface[any](t)
	DescribeStruct(t, func(*struct{}) []Field { return nil })
	describeErrors(t)
	describeProxyStates(t)
}

// A Registration lets a generator be restored inside an interface value of a
// parent that does not know its type.
type Registration struct {
	generator Nestable
	next      *Registration
}

var registrations *Registration

// Register is called by generated init functions, with a nil generator. It
// allocates nothing.
func Register(r *Registration, generator Nestable) {
	r.generator, r.next = generator, registrations
	registrations = r
}

// registered returns the one registered generator of a version.
func registered(version uint64) (found Machine, ok bool) {
	for r := registrations; r != nil; r = r.next {
		if m := r.generator.DuffCodec(); m.version == version {
			if ok {
				return Machine{}, false
			}
			found, ok = m, true
		}
	}
	return found, ok
}

// admit makes the types of v known, if v is a registered generator.
func (c *Codec) admit(v any) {
	for r := registrations; r != nil; r = r.next {
		if typeWord(r.generator) != typeWord(v) {
			continue
		}
		if m, ok := registered(r.generator.DuffCodec().version); ok {
			c.catalogs = append(c.catalogs, catalogOf(m))
			slices.SortFunc(c.catalogs[1:], func(a, b *catalog) int { return cmp.Compare(a.version(), b.version()) })
		}
	}
}

// The scopes that need no introduction.
const (
	builtinScope = iota
	rootScope
	fixedScopes
)

// scope codes which table a type, func or sentinel is listed in. It returns nil
// on failure.
func (c *Codec) scope(table *Table) *Table {
	if c.sorting {
		c.version(table.version)
		return table
	}
	number := builtinScope
	if !c.reading && table != table.catalog.tables[builtinScope] {
		if number = slices.Index(c.scopes, table); number < 0 {
			number = len(c.scopes)
		}
	}
	if number = c.count(number); !c.Require(number <= len(c.scopes)) {
		return nil
	}
	if number < len(c.scopes) {
		return c.scopes[number]
	}
	if c.reading {
		table = c.findTable(c.version(0), c.version(0), c.count(0))
	} else {
		c.version(table.catalog.version())
		c.version(table.version)
		c.count(table.instance)
	}
	if table == nil || !c.Require(!slices.Contains(c.scopes, table)) {
		return nil
	}
	c.scopes = append(c.scopes, table)
	return table
}

func (c *Codec) findTable(outermost, version uint64, instance int) *Table {
	home := c.catalogs[0]
	if outermost != home.version() {
		if m, ok := registered(outermost); ok {
			home = catalogOf(m)
		}
	}
	for _, table := range home.tables[rootScope:] {
		if outermost == home.version() && table.version == version && table.instance == instance {
			return table
		}
	}
	c.fail(errNestedVersion())
	return nil
}

func errNestedVersion() error {
	return &StatusError{Status: ErrVersion, Detail: "it holds a generator that this build does not know"}
}

// typeName codes which type t is. It returns nil on failure.
func (c *Codec) typeName(t *typ) *typ {
	if !c.reading {
		c.scope(t.table)
		c.count(t.index)
		return t
	}
	table := c.scope(nil)
	index := c.count(0)
	if !c.Require(table != nil && index < len(table.types)) {
		return nil
	}
	return table.types[index]
}
