package graph

import (
	"slices"
	"strconv"

	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

func versionOf(s *format.Schema) uint64 {
	id, _ := strconv.ParseUint(s.Version, 16, 64) // no snapshot has a malformed id
	return id
}

// A Table is the types of one version of a generator, for one list of type arguments.
type Table struct {
	Schema *format.Schema
	// Args must have a parameter's argument before a type that uses it is asked for.
	Args []*Type

	universe *Universe
	version  uint64
	types    []*Type
	named    map[string]int
	// charged is the last turn of the universe that has paid for the table.
	charged uint64
}

// firstParam is where the type parameters begin in a schema's types.
const firstParam = 2

func paramCount(s *format.Schema) (n int) {
	for firstParam+n < len(s.Types) && s.Types[firstParam+n].Kind == format.Param {
		n++
	}
	return n
}

// Table returns the one table of s or, if s is generic, a new one without Args.
func (u *Universe) Table(s *format.Schema) *Table {
	t := u.plain[s]
	if t == nil {
		t = &Table{Schema: s, universe: u, version: versionOf(s), types: make([]*Type, len(s.Types))}
		if paramCount(s) == 0 {
			u.plain[s] = t
		} else {
			u.generic = true
		}
	}
	return t.charge()
}

func (t *Table) charge() *Table {
	if t != nil && t.charged != t.universe.turn {
		t.charged = t.universe.turn
		t.universe.Spend(len(t.types), valueCost)
	}
	return t
}

// TableOf returns the table of a generator of type t and version s, or nil if
// s is not of that generator.
func (t *Type) TableOf(s *format.Schema) *Table {
	if t.Kind == format.Self && t.Table.Schema == s {
		return t.Table
	}
	if t.tables[s] == nil && t.Kind == format.Generator && generatorName(t.Name) == s.Name && paramCount(s) == len(t.Args) {
		if t.tables == nil {
			t.tables = map[*format.Schema]*Table{}
		}
		t.tables[s] = t.Table.universe.Table(s)
		t.tables[s].Args = t.Args
	}
	return t.tables[s].charge()
}

// Type returns the type at an index of the schema.
func (t *Table) Type(index int) *Type {
	if known := t.types[index]; known != nil {
		return known
	}
	entry := &t.Schema.Types[index]
	if entry.Kind == format.Param {
		if index-firstParam < len(t.Args) {
			return t.Args[index-firstParam]
		}
		return Unknown()
	}
	made := &Type{
		Name: entry.Name, Kind: entry.Kind, Table: t, Index: index, Len: int(entry.Len), empty: entry.Empty,
		Basic: entry.Kind.Basic(), width: entry.Kind.Width(), signed: Signed(entry.Kind), unsigned: Unsigned(entry.Kind),
	}
	t.types[index] = made
	switch entry.Kind {
	case format.Self:
		made.Args = slices.Clip(t.Args)
	case format.Map:
		made.Key, made.Elem = t.Type(entry.Key), t.Type(entry.Elem)
	case format.Array, format.Slice, format.Pointer, format.Proxy:
		made.Elem = t.Type(entry.Elem)
	case format.Buffer:
		made.Fields = t.universe.Builtin.Type(bufferIndex).Fields
	case format.Time:
		made.Fields = t.universe.Builtin.Type(timeIndex).Fields
	default:
	}
	for _, f := range entry.Fields {
		made.Fields = append(made.Fields, Field{f.Name, t.Type(f.Type)})
	}
	for _, arg := range entry.Args {
		made.Args = append(made.Args, t.Type(arg))
	}
	return made
}

// Named returns the type of a name, or nil.
func (t *Table) Named(name string) *Type {
	if t.named == nil {
		t.named = map[string]int{}
		for i, entry := range t.Schema.Types {
			if _, twice := t.named[entry.Name]; twice {
				i = -1 // types local to two functions: neither may stand for the other
			}
			t.named[entry.Name] = i
		}
	}
	if i, ok := t.named[name]; ok && i >= 0 {
		return t.Type(i)
	}
	return nil
}

// Vars returns the live variables of a site.
func (t *Table) Vars(site int) []format.Var { return t.Schema.LiveSets[t.Schema.Sites[site].LiveSet] }

func (t *Table) equal(other *Table) bool {
	return t == other || t.Schema == other.Schema && slices.EqualFunc(t.Args, other.Args, func(a, b *Type) bool {
		return t.universe.Same(a, b) && a.BareName() == b.BareName()
	})
}

// maxTables ends a walk through type arguments that grow.
const maxTables = 1024

// instances returns the tables of the generic s that t leads to, in the order
// in which snapshots number them. A schema has only the names of the generators
// that it nests, so known gives, for the current version of each, the one meant.
func (t *Table) instances(s *format.Schema, known map[*format.Schema]*format.Schema) []*Table {
	var all []*Table
	var open func(*Table)
	open = func(table *Table) {
		if table == nil || len(all) == maxTables || slices.ContainsFunc(all, table.equal) {
			return
		}
		all = append(all, table)
		for i, entry := range table.Schema.Types {
			nested := table.Type(i)
			if entry.Kind == format.Param && nested.Kind == format.Pointer {
				nested = nested.Elem
			}
			if !nested.IsGenerator() {
				continue
			}
			library := t.universe.library
			current := library.generatorOf(nested)
			for _, version := range []*format.Schema{s, known[current], current} {
				if version != nil && library.current[version.Version] == current && nested.TableOf(version) != nil {
					open(nested.TableOf(version))
					break
				}
			}
		}
	}
	open(t)
	return slices.DeleteFunc(all, func(table *Table) bool { return table.Schema != s })
}
