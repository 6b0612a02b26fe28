package upgrade

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/duffgen/duffgen/gen/carry"
	"github.com/duffgen/duffgen/gen/gosrc"
	"github.com/duffgen/duffgen/gen/schema"
)

// A LookAlike declares the type Of as the version with an id saves it.
type LookAlike struct{ Name, Underlying, Of, Version string }

// A View is a function that returns the migrate.View of a named type: a struct
// with Fields, or else what Value gives.
type View struct {
	Name, Type, Value string
	// Param names the struct in the function that lists Fields.
	Param  string
	Fields []Field
}

// A Field is a field of a struct, with its view.
type Field struct{ Name, View string }

var leafViews = map[schema.Kind]string{schema.Time: "Time", schema.BigInt: "BigInt", schema.Marshaler: "Marshaler"}

func (c *catalogue) newName(hint string, f *form) string {
	if f.isNamed() {
		hint += carry.LocalName(f.entry().Name)
	}
	return c.file.Name(gosrc.Prefix(c.source.History.Name) + hint)
}

// typeText returns f as Go text, and declares the look-alikes that it mentions.
func (c *catalogue) typeText(f *form) string {
	switch {
	case f.real:
		return c.file.Type(f.goType)
	case !f.isNamed():
		return c.underlyingText(f)
	case f.name == "":
		f.name = c.newName("saved", f)
		declaration := LookAlike{f.name, c.underlyingText(f), f.entry().Name, f.version.ID()}
		c.data.LookAlikes = append(c.data.LookAlikes, declaration)
	}
	return f.name
}

func (c *catalogue) underlyingText(f *form) string {
	switch entry := f.entry(); entry.Kind {
	case schema.Array:
		return fmt.Sprintf("[%d]%s", entry.Len, c.typeText(f.elem))
	case schema.Slice:
		return "[]" + c.typeText(f.elem)
	case schema.Pointer:
		return "*" + c.typeText(f.elem)
	case schema.Map:
		return "map[" + c.typeText(f.key) + "]" + c.typeText(f.elem)
	case schema.Struct:
		text := "struct {\n"
		for i, field := range entry.Fields {
			text += field.Name + " " + c.typeText(f.fields[i]) + "\n"
		}
		return text + "}"
	default:
		return string(entry.Kind)
	}
}

// viewText returns an expression for the migrate.View of f.
func (c *catalogue) viewText(f *form) string {
	switch {
	case f.opaque:
		return c.migrate("Any()")
	case f.entry().Kind == schema.Struct:
		return c.declareView(f) + "()"
	case f.isNamed() && f.elem != nil:
		return c.migrate("Lazy(" + c.declareView(f) + ")") // it may hold itself
	}
	return c.plainView(f)
}

func (c *catalogue) declareView(f *form) string {
	if f.view != "" {
		return f.view
	}
	f.view = c.newName("view", f)
	view := View{Name: f.view, Type: c.typeText(f), Param: c.file.Local("value")}
	for i, field := range f.fields {
		view.Fields = append(view.Fields, Field{f.entry().Fields[i].Name, c.viewText(field)})
	}
	if f.elem != nil {
		view.Value = c.plainView(f)
	}
	c.data.Views = append(c.data.Views, view)
	return f.view
}

// plainView is viewText for anything but a struct, without a declaration.
func (c *catalogue) plainView(f *form) string {
	kind, text := f.entry().Kind, c.typeText(f)
	call := func(name string, args ...string) string {
		return c.migrate(name + "[" + text + "](" + strings.Join(args, ", ") + ")")
	}
	switch kind {
	case schema.Array:
		array := c.file.Local("value")
		return c.migrate(fmt.Sprintf("Array(func(%s *%s) []%s { return %[1]s[:] }, %[4]s)", array, text, c.typeText(f.elem), c.viewText(f.elem)))
	case schema.Slice:
		return call("Slice", c.viewText(f.elem))
	case schema.Pointer:
		return call("Pointer", c.viewText(f.elem))
	case schema.Map:
		return call("Map", c.viewText(f.key), c.viewText(f.elem))
	case schema.Time:
		return c.migrate("Time()")
	case schema.BigInt, schema.Marshaler:
		return call(leafViews[kind])
	default:
		return call(basicView(f.goType.Underlying().(*types.Basic).Info()))
	}
}

func basicView(info types.BasicInfo) string {
	switch {
	case info&types.IsBoolean != 0:
		return "Bool"
	case info&types.IsUnsigned != 0:
		return "Uint"
	case info&types.IsInteger != 0:
		return "Int"
	case info&types.IsFloat != 0:
		return "Float"
	case info&types.IsComplex != 0:
		return "Complex"
	}
	return "String"
}
