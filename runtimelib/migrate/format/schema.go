// Package format describes what a generator saves, in a form that needs no Go
// types: enough to read its snapshots, and to store in a lock file.
// docs/format.md gives the bytes that a schema stands for.
package format

import "slices"

// A Schema is the layout of one version of a generator.
type Schema struct {
	Name string `json:"name"`
	// Version is the version id, as its 16 hexadecimal digits.
	Version string `json:"version"`
	// Types starts with the generator and the pointer to it. Everything else
	// names a type by its index here.
	Types []Type `json:"types"`
	State []Var  `json:"state,omitempty"`
	// Env is never saved. The names follow State as the generator's fields.
	Env   []string `json:"env,omitempty"`
	Funcs []Func   `json:"funcs"`
	Sites []Site   `json:"sites"`
	// LiveSets are the distinct lists of variables that sites save.
	LiveSets   [][]Var     `json:"liveSets"`
	FuncValues []FuncValue `json:"funcValues,omitempty"`
	Bindings   []Binding   `json:"bindings,omitempty"`
}

// Holds reports whether the type table has a type of one of the kinds.
func (s *Schema) Holds(kinds ...Kind) bool {
	return slices.ContainsFunc(s.Types, func(t Type) bool { return slices.Contains(kinds, t.Kind) })
}

// Kind is the form in which a type is saved. That of a basic type is its name,
// such as "int32".
type Kind string

// The kinds that are not basic.
const (
	Self      Kind = "self"      // the generator that the schema is of
	Generator Kind = "generator" // one that is saved by a schema of its own
	Param     Kind = "param"     // a type parameter
	Unsaved   Kind = "unsaved"   // the type of an env field that a closure points to
	Array     Kind = "array"
	Slice     Kind = "slice"
	Pointer   Kind = "pointer"
	Map       Kind = "map"
	Struct    Kind = "struct"
	Interface Kind = "interface"
	Function  Kind = "func"
	Marshaler Kind = "marshaler"
	Proxy     Kind = "proxy" // saved by a codec, as its Elem
	Time      Kind = "time"
	BigInt    Kind = "bigint"
	Builder   Kind = "builder"
	Buffer    Kind = "buffer"
)

// A Type is one entry of the type table.
type Type struct {
	// Name is the type as Go text, qualified by package names.
	Name   string `json:"name"`
	Kind   Kind   `json:"kind"`
	Key    int    `json:"key,omitempty"`
	Elem   int    `json:"elem,omitempty"`
	Len    int64  `json:"len,omitempty"`
	Fields []Var  `json:"fields,omitempty"`
	// Args are the type arguments of a Generator.
	Args []int `json:"args,omitempty"`
	// Empty is set if values take no bytes, in memory or in a snapshot.
	Empty bool `json:"empty,omitempty"`
	// Save is the expression of a Proxy, which gives its Elem a meaning.
	Save string `json:"save,omitempty"`
	// HasEnv is set for a Generator with env.
	HasEnv bool `json:"hasEnv,omitempty"`
}

// A Var is a saved variable, or a field of a struct.
type Var struct {
	Name string `json:"name"`
	Type int    `json:"type"`
	// Boxed says that Type is a pointer to the variable.
	Boxed bool `json:"boxed,omitempty"`
	// MayBeEnv marks a closure's pointer that may point to an env field.
	MayBeEnv bool `json:"mayBeEnv,omitempty"`
}

// A Func is a function that can suspend. The first is the root.
type Func struct {
	Name     string `json:"name"`
	HasStack bool   `json:"hasStack,omitempty"`
}

// A Site is a place where a function can stand still.
type Site struct {
	Name string `json:"name"`
	// Kind is start, finished, yield, wait, pause or call.
	Kind    string `json:"kind"`
	Func    int    `json:"func,omitempty"`
	LiveSet int    `json:"liveSet"`
	Callees []int  `json:"callees,omitempty"`
	Stacked bool   `json:"stacked,omitempty"`
}

// A FuncValue is a named function or, if it has a Record, a closure.
type FuncValue struct {
	Name   string `json:"name"`
	Record int    `json:"record,omitempty"`
}

// A Binding gives a nested generator the named env params of its parent.
type Binding struct {
	Generator string   `json:"generator"`
	Env       []string `json:"env"`
}

// Basic reports whether k is that of a bool, a number or a string.
func (k Kind) Basic() bool { return k == "string" || k.Width() > 0 }

// Width returns the bytes that a bool or a number takes in a run, and otherwise 0.
func (k Kind) Width() int {
	switch k {
	case "bool", "int8", "uint8":
		return 1
	case "int16", "uint16":
		return 2
	case "int32", "uint32", "float32":
		return 4
	case "int", "int64", "uint", "uint64", "uintptr", "float64", "complex64":
		return 8
	case "complex128":
		return 16
	default:
		return 0
	}
}
