package c

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/gen/schema"
)

// C restores a string as a part of its constants, and an error as an index into
// its names. So the lock file keeps those of each version, for the builds after it.

// remember adds to v the strings and errors that its snapshots can hold.
func (o *Output) remember(v lock.Version) {
	shape := v.Shape
	for _, text := range o.constants {
		if v.Schema.Holds("string") && text != "" {
			shape.Strings = append(shape.Strings, strconv.Quote(text))
		}
	}
	for _, err := range o.data.Errors {
		if v.Schema.Holds(schema.Interface) && !slices.Contains(o.retired, err.Const) {
			shape.Errors = append(shape.Errors, err.Name)
		}
	}
	slices.Sort(shape.Strings)
	slices.Sort(shape.Errors)
	shape.Strings, shape.Errors = slices.Compact(shape.Strings), slices.Compact(shape.Errors)
}

// recall adds those of an older version to this build.
func (o *Output) recall(v lock.Version) {
	for _, quoted := range v.Shape.Strings {
		text, _ := strconv.Unquote(quoted) // remember wrote it
		o.constants = append(o.constants, text)
	}
	for _, name := range v.Shape.Errors {
		if slices.ContainsFunc(o.data.Errors, func(err Error) bool { return err.Name == name }) {
			continue
		}
		pkg, dot := o.pkg.Types, strings.LastIndexByte(name, '.')
		if dot >= 0 {
			pkg = types.NewPackage(name[:dot], name[strings.LastIndexByte(name, '/')+1:dot])
		}
		sentinel, declared := pkg.Scope().Lookup(name).(*types.Var)
		if !declared {
			sentinel = types.NewVar(token.NoPos, pkg, name[dot+1:], ir.ErrorType)
		}
		if constant := o.sentinel(sentinel); !declared && dot < 0 {
			o.retired = append(o.retired, constant)
		}
	}
}

// refuseRetired fails if a value holds an error that the package no longer declares.
func (p *printer) refuseRetired(value part) {
	if value.text == "" || len(p.retired) == 0 {
		return
	}
	switch t := value.typ.Underlying().(type) {
	case *types.Interface:
		p.failIf(value.text + " == " + strings.Join(p.retired, " || "+value.text+" == "))
	case *types.Array:
		p.eachElement(t, func(at string) { p.refuseRetired(part{value.text + at, t.Elem()}) })
	case *types.Struct:
		for field := range t.Fields() {
			if isError(field.Type()) || !p.isRuntime(value.typ, "Unwind") {
				p.refuseRetired(value.field(field.Name()))
			}
		}
	}
}
