package snapshot

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/duffgen/duffgen/gen/schema"
)

// A Type is an entry of the type table: a call of the runtime's Describe<Func>,
// or for a struct the type and its fields.
type Type struct {
	Index int
	// Func has its type arguments, and Args a leading comma.
	Func, Args string
	Struct     string
	Fields     []Field
	Codec      *Codec
}

// A Field is a field that pointers can point into.
type Field struct {
	Name, Field string
	Env         bool
}

// A Func is a named function (Value), or a closure over Record.
type Func struct{ Signature, Value, Record, Match string }

// A Binding gives the env Fields of the parent to a nested generator.
type Binding struct {
	Type   string
	Fields []string
}

func (p *planner) planTable() {
	for _, slot := range p.machine.State {
		if slot.Rebind == nil && !slot.Transient {
			p.Fields = append(p.Fields, Field{Name: slot.Name, Field: slot.Field})
		}
	}
	for _, slot := range p.machine.Env {
		p.Fields = append(p.Fields, Field{Name: slot.Name, Field: slot.Field, Env: true})
	}
	for index, t := range p.schema.GoTypes {
		if t != nil {
			p.Types = append(p.Types, p.describe(index))
		}
	}
	for _, value := range p.schema.GoFuncValues {
		f := Func{Signature: p.file.Type(plain(value.Signature))}
		if value.Func != nil {
			f.Value = p.file.Object(value.Func)
		} else {
			f.Record, f.Match = p.file.Type(value.Record), value.Match+p.TypeArgs
		}
		p.Funcs = append(p.Funcs, f)
	}
	for _, nested := range p.machine.Nested {
		binding := Binding{Type: p.file.Type(nested.Type)}
		for _, slot := range nested.Env {
			binding.Fields = append(binding.Fields, slot.Field)
		}
		p.Bindings = append(p.Bindings, binding)
	}
}

var describers = map[schema.Kind]string{
	schema.Generator: "Nested", schema.Param: "Param", schema.Unsaved: "Unsaved", schema.Array: "Array",
	schema.Slice: "Slice", schema.Pointer: "Pointer", schema.Map: "Map", schema.Interface: "Interface",
	schema.Function: "Func", schema.Marshaler: "Marshaler", schema.Time: "Time", schema.BigInt: "BigInt",
	schema.Builder: "Builder", schema.Buffer: "Buffer",
}

func (p *planner) describe(index int) Type {
	t, entry := p.schema.Types[index], Type{Index: index}
	describer, typeArgs := describers[t.Kind], []string{p.goType(index)}
	switch t.Kind {
	case schema.Struct:
		entry.Struct, entry.Func = typeArgs[0], "Struct"
		if p.isPartial(index) {
			entry.Func = "Partial"
		}
		for _, field := range t.Fields {
			entry.Fields = append(entry.Fields, Field{Name: field.Name, Field: field.Name, Env: field.MayBeEnv})
		}
		return entry
	case schema.Proxy:
		entry.Codec = p.codec(p.machine.Settings.CodecOf(p.schema.GoTypes[index]))
		return entry
	case schema.Array:
		typeArgs = append(typeArgs, p.goType(t.Elem))
	case schema.Function:
		typeArgs = append(typeArgs, p.file.Type(plain(p.schema.GoTypes[index].Underlying().(*types.Signature))))
	case schema.Buffer:
		entry.Args = ", " + p.file.Std("bytes", "bytes", "NewBuffer")
	case schema.Time:
		entry.Args = fmt.Sprintf(`, %[1]sTimePackage[%[2]sTime, %[2]sLocation]{
Unix: %[2]sUnix, LoadLocation: %[2]sLoadLocation, FixedZone: %[2]sFixedZone, UTC: &%[2]sUTC, Local: &%[2]sLocal,
}`, p.Runtime, p.file.Std("time", "time", ""))
	default:
		if t.Kind.Basic() {
			describer, entry.Args = "Basic", ", "+p.kindConstant(t.Kind)
		}
	}
	entry.Func = describer + "[" + strings.Join(typeArgs, ", ") + "]"
	return entry
}
