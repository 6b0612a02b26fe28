package graph

import (
	"math"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

// A Type is an entry of a Table, with type arguments in place of parameters.
type Type struct {
	Name string
	Kind format.Kind
	// Basic, width, signed and unsigned are what Kind gives, which is too slow to ask of each value.
	Basic, signed, unsigned bool
	width                   int
	// Table and Index name the type in a snapshot.
	Table *Table
	Index int

	Key, Elem *Type
	Len       int
	// Fields are those of a struct, or of the struct that a time or buffer is saved as.
	Fields []Field
	// Args are the type arguments of a generator.
	Args []*Type
	// Plan is for what package migrate works out once about the type.
	Plan any

	settled, empty bool
	leaf           *Type
	leaves         int
	size           int64 // the least that a value takes in memory; 0 if it is saved as no bytes
	tables         map[*format.Schema]*Table
}

// A Field is a field of a struct.
type Field struct {
	Name string
	Type *Type
}

// Unknown returns a type that is never saved, such as that of an env field.
func Unknown() *Type { return &Type{Name: "?", Kind: format.Unsaved} }

// Leaf returns the innermost element type of an array, and any other type itself.
func (t *Type) Leaf() *Type { return t.settle().leaf }

// Leaves returns how many of its Leaf make up a value.
func (t *Type) Leaves() int { return t.settle().leaves }

// Empty reports whether values take no memory.
func (t *Type) Empty() bool { return t.settle().empty }

// IsGenerator reports whether values are generators.
func (t *Type) IsGenerator() bool { return t.Kind == format.Self || t.Kind == format.Generator }

// FieldIndex returns the place of a field, or -1. It looks at the likely one first.
func (t *Type) FieldIndex(name string, likely int) int {
	if likely < len(t.Fields) && t.Fields[likely].Name == name {
		return likely
	}
	return slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name })
}

func (t *Type) settle() *Type {
	if !t.settled {
		t.derive()
	}
	return t
}

func (t *Type) derive() {
	t.settled, t.leaf, t.leaves = true, t, 1
	switch t.Kind {
	case format.Array:
		t.leaf, t.empty = t.Elem.Leaf(), t.empty || t.Elem.Empty()
		t.leaves = int(min(int64(t.Len)*int64(t.Elem.Leaves()), math.MaxInt32))
		t.size = int64(t.leaves) * t.leaf.size
	case format.Struct:
		// Only a type argument can make empty what the schema says is not.
		allEmpty := len(t.Table.Args) > 0 && len(t.Fields) > 0
		for _, f := range t.Fields {
			t.size += f.Type.settle().size
			allEmpty = allEmpty && f.Type.empty
		}
		t.empty = t.empty || allEmpty
	case "int", "uint", "uintptr", "string", format.Pointer, format.Slice, format.Map, format.Interface, format.Function:
		t.size = 4
	default:
		t.size = int64(max(t.width, 1))
	}
	if t.size = min(t.size, math.MaxInt32); t.empty {
		t.size = 0
	}
}

// BareName returns the type's name without package names, which differ with
// the table that lists it.
func (t *Type) BareName() string { return bareName(t.Name) }

func bareName(name string) string {
	var bare []byte
	for i := range len(name) {
		if name[i] == '.' {
			bare = bare[:strings.LastIndexAny(string(bare), "[]*(){},; ")+1]
		} else {
			bare = append(bare, name[i])
		}
	}
	return string(bare)
}

// generatorName returns Merge for pkg.Merge[int].
func generatorName(typeName string) string {
	name, _, _ := strings.Cut(typeName, "[")
	return name[strings.LastIndexByte(name, '.')+1:]
}

// SameGenerator reports whether t and u are instances of one generator.
func SameGenerator(t, u *Type) bool {
	return t.IsGenerator() && u.IsGenerator() && generatorName(t.Name) == generatorName(u.Name)
}

// Same reports whether values of two types are saved in the same way.
func (u *Universe) Same(a, b *Type) bool {
	if a == b {
		return true
	}
	same, known := u.same[[2]*Type{a, b}]
	if !known {
		same = alike(a, b, map[[2]*Type]bool{})
		u.same[[2]*Type{a, b}] = same
	}
	return same
}

func alike(a, b *Type, assumed map[[2]*Type]bool) bool {
	if a == b || assumed[[2]*Type{a, b}] {
		return true
	}
	if a == nil || b == nil {
		return false
	}
	assumed[[2]*Type{a, b}] = true
	same := func(a, b *Type) bool { return alike(a, b, assumed) }
	if SameGenerator(a, b) {
		return slices.EqualFunc(a.Args, b.Args, same)
	}
	return a.Kind == b.Kind && a.Len == b.Len && !a.IsGenerator() && same(a.Key, b.Key) && same(a.Elem, b.Elem) &&
		(a.Kind != format.Marshaler || a.BareName() == b.BareName()) &&
		slices.EqualFunc(a.Fields, b.Fields, func(f, g Field) bool { return f.Name == g.Name && same(f.Type, g.Type) })
}
