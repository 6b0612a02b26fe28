package schema

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
)

// checkSettings refuses the codecs and the registered types that cannot work.
func (b *builder) checkSettings() {
	c := b.checker
	for _, codec := range b.machine.Settings.Codecs {
		if !isDefined(codec.Type) || isEmpty(codec.Type) {
			b.findings.Addf(codec.Source.Type.Pos, "%s cannot have a codec", c.name(codec.Type)).
				Notef("a codec is for a defined type that holds something, or one built on it, such as a pointer; and not for a generator")
		} else if p := c.check(codec.As); p != nil {
			b.findings.Addf(codec.Source.As.Pos, "cannot save as %s: v%s %s", c.name(codec.As), p.path, p.why)
		} else if part := c.notPlain(codec.As, new(typeutil.Map)); part != nil {
			b.findings.Addf(codec.Source.As.Pos, "cannot save as %s: a value of type %s may not be complete when load runs", c.name(codec.As), c.name(part)).
				Notef("use numbers, strings, times, and structs, arrays, slices and pointers of them; for a map, a slice of pairs")
		}
	}
	for _, listed := range b.machine.Settings.Types {
		if p := c.check(listed.Type); p != nil {
			b.findings.Addf(listed.Pos, "cannot register %s: v%s %s", c.name(listed.Type), p.path, p.why).
				Notef("give the type at fault an entry under codecs:, or list the field under transient:")
		}
	}
}

// isDefined reports whether t is built on a type that no snapshot has built in.
func isDefined(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		_, generator := load.IsGenerator(t)
		return t.Obj().Pkg() != nil && !generator
	case *types.Map:
		return isDefined(t.Key()) || isDefined(t.Elem())
	case *types.Chan:
		return true
	case interface{ Elem() types.Type }:
		return isDefined(t.Elem())
	}
	return false
}

// notPlain returns a part of t that a restore completes only at its end, or nil.
func (c *checker) notPlain(t types.Type, seen *typeutil.Map) types.Type {
	if seen.Set(t, true) != nil {
		return nil
	}
	switch c.kindOf(t) {
	case Map, Interface, Function, Generator, Proxy:
		return t
	case Array, Slice, Pointer:
		return c.notPlain(elemOf(t), seen)
	case Struct:
		for _, field := range c.machine.Settings.SavedFields(t) {
			if part := c.notPlain(field.Type(), seen); part != nil {
				return part
			}
		}
	default:
	}
	return nil
}

// addRegistered adds what only a snapshot with an interface, a func or a type
// argument in it can hold, so that other generators' versions do not depend on it.
func (b *builder) addRegistered() {
	settings := &b.machine.Settings
	if b.Holds(Interface, Param, Generator) {
		for _, listed := range settings.Types {
			b.add(listed.Type)
		}
		for _, codec := range settings.Codecs {
			b.add(codec.Type)
		}
		for _, t := range settings.Arguments {
			if b.checker.check(t) == nil {
				b.add(t)
			}
		}
	}
	if !b.Holds(Interface, Param, Generator, Function) {
		return
	}
	for _, fn := range settings.Funcs {
		if !slices.ContainsFunc(b.GoFuncValues, func(value *layout.FuncValue) bool { return value.Func == fn }) {
			b.addFuncValue(b.machine.NamedFunc(fn))
		}
	}
}

// pointee returns what t points to, or nil.
func pointee(t types.Type) types.Type {
	if pointer, ok := t.(*types.Pointer); ok {
		return pointer.Elem()
	}
	return nil
}

// strayType refuses a generator that the code only ever gives an env of its own.
func (c *checker) strayType(t types.Type) *problem {
	if slices.ContainsFunc(c.machine.Nested, func(n *layout.Nested) bool { return types.Identical(n.Type, t) }) {
		return nil
	}
	for _, stray := range c.machine.Strays {
		if types.Identical(stray.Type, t) {
			return c.strayProblem(stray)
		}
	}
	return nil
}

func (c *checker) strayProblem(stray *layout.Stray) *problem {
	return &problem{
		why: "is a generator whose env param " + stray.Param + " is not given an env param of " + c.machine.Name +
			", so a restore could not give it again",
		wayOut: "pass " + load.NewName(stray.Type.Obj().Name()) + " one of this generator's own env params, by its name",
	}
}
