package schema

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
)

// A problem is why a type cannot be saved.
type problem struct {
	// path leads from a value of the type to the part at fault: ".conns[].file".
	path string
	why  string
	// copies is set if the value could be saved, but only as a silent copy.
	copies bool
	// typ is the type at fault, if a codec or copy: could answer for it.
	typ types.Type
	// wayOut replaces the usual ones.
	wayOut string
}

func (p *problem) under(step string) *problem {
	if p != nil {
		p.path = step + p.path
	}
	return p
}

// A checker decides which types a machine can save.
type checker struct {
	machine *layout.Machine
	savable typeutil.Map
	// heldBy has the name of an env param for each named type that env holds.
	heldBy typeutil.Map
}

func newChecker(m *layout.Machine) *checker {
	c := &checker{machine: m}
	var seen typeutil.Map
	for _, env := range m.Env {
		c.noteHeld(env.Name, env.Type, false, &seen)
	}
	return c
}

// noteHeld records the named types that a body could reach through an env
// param and point to. shared says that t lies behind a pointer or a slice.
func (c *checker) noteHeld(env string, t types.Type, shared bool, seen *typeutil.Map) {
	if before, ok := seen.At(t).(bool); ok && (before || !shared) {
		return
	}
	seen.Set(t, shared)
	if _, named := types.Unalias(t).(*types.Named); named && shared {
		c.heldBy.Set(t, env)
	}
	switch under := t.Underlying().(type) {
	case *types.Pointer, *types.Slice:
		c.noteHeld(env, elemOf(t), true, seen)
	case *types.Array:
		c.noteHeld(env, under.Elem(), shared, seen)
	case *types.Map:
		c.noteHeld(env, under.Key(), false, seen)
		c.noteHeld(env, under.Elem(), false, seen)
	case *types.Struct:
		for field := range under.Fields() {
			if c.visible(field) {
				c.noteHeld(env, field.Type(), shared, seen)
			}
		}
	}
}

func (c *checker) own(pkg *types.Package) bool {
	return pkg == nil || pkg.Path() == c.machine.Package.Path()
}

func (c *checker) visible(obj types.Object) bool { return obj.Exported() || c.own(obj.Pkg()) }

func (c *checker) name(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if c.own(pkg) {
			return ""
		}
		return pkg.Name()
	})
}

// check returns why t cannot be saved, or nil.
func (c *checker) check(t types.Type) *problem {
	var seen typeutil.Map
	p := c.walk(t, &seen)
	if p == nil {
		seen.Iterate(func(t types.Type, _ any) { c.savable.Set(t, true) })
	}
	return p
}

func (c *checker) walk(t types.Type, seen *typeutil.Map) *problem {
	if c.savable.At(t) != nil || seen.Set(t, true) != nil {
		return nil
	}
	if p := c.walkParts(t, seen); p != nil {
		if p.typ == nil || p.typ == pointee(t) {
			p.typ = t
		}
		return p
	}
	if hidden := c.unnameable(t); hidden != nil {
		return &problem{why: "has a type that names " + hidden.Pkg().Name() + "." + hidden.Name() + ", which this package cannot"}
	}
	return nil
}

func (c *checker) walkParts(t types.Type, seen *typeutil.Map) *problem {
	switch c.kindOf(t) {
	case Unsaved:
		if _, ok := t.Underlying().(*types.Chan); ok {
			return &problem{why: "is a channel"}
		}
		return &problem{why: "has type " + c.name(t)}
	case Pointer:
		if p := c.walk(elemOf(t), seen); p != nil {
			return p
		}
		if env, ok := c.heldBy.At(elemOf(t)).(string); ok && !c.machine.Settings.MayCopy(t) {
			return &problem{why: "points to type " + c.name(elemOf(t)) + ", which the env param " + env + " holds too", copies: true}
		}
	case Array, Slice:
		return c.walk(elemOf(t), seen).under("[]")
	case Map:
		if p := c.walk(t.Underlying().(*types.Map).Key(), seen); p != nil {
			return p.under("[key]")
		}
		return c.walk(elemOf(t), seen).under("[]")
	case Struct:
		return c.walkStruct(t, seen)
	case Generator:
		return c.strayType(t)
	default:
	}
	return nil
}

func (c *checker) walkStruct(t types.Type, seen *typeutil.Map) *problem {
	if _, ok := load.IsGenerator(t); ok {
		return &problem{why: "has type " + c.name(t) + ", a generator with snapshot: false"}
	}
	fields := c.machine.Settings.SavedFields(t)
	if i := slices.IndexFunc(fields, func(f *types.Var) bool { return !c.visible(f) }); i >= 0 {
		return &problem{why: "has type " + c.name(t) + ", whose field " + fields[i].Name() + " is private to package " + fields[i].Pkg().Name()}
	}
	for _, field := range fields {
		if p := c.walk(field.Type(), seen); p != nil {
			return p.under("." + field.Name())
		}
	}
	return nil
}

// unnameable returns something in the spelling of t that generated code cannot
// refer to, or nil.
func (c *checker) unnameable(t types.Type) types.Object {
	var parts []types.Type
	var names []types.Object
	switch t := t.(type) {
	case *types.Alias:
		parts = append(parts, types.Unalias(t))
	case *types.Named:
		names, parts = append(names, t.Obj()), slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		parts = append(parts, t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		parts = append(parts, t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			names, parts = append(names, field), append(parts, field.Type())
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			names, parts = append(names, method), append(parts, method.Type())
		}
		parts = slices.AppendSeq(parts, t.EmbeddedTypes())
	case *types.Signature:
		parts = append(parts, t.Params(), t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	}
	for _, obj := range names {
		if !Nameable(obj, c.machine.Package) {
			return obj
		}
	}
	for _, part := range parts {
		if obj := c.unnameable(part); obj != nil {
			return obj
		}
	}
	return nil
}

// Nameable reports whether code of package from can refer to obj.
func Nameable(obj types.Object, from *types.Package) bool {
	if obj.Pkg() == nil || obj.Pkg().Path() == from.Path() {
		return true
	}
	path := "/" + obj.Pkg().Path() + "/"
	internal := strings.LastIndex(path, "/internal/")
	return obj.Exported() && (internal < 0 || internal > 0 && strings.HasPrefix("/"+from.Path()+"/", path[:internal+1]))
}

// envTarget returns what a closure's pointer points to, if that may be an env
// field.
func (c *checker) envTarget(t types.Type) types.Type {
	if pointer, ok := t.(*types.Pointer); ok {
		for _, env := range c.machine.Env {
			if types.Identical(env.Type, pointer.Elem()) {
				return pointer.Elem()
			}
		}
	}
	return nil
}

// checkCell checks the pointer through which a variable is reached. It cannot
// point into env's objects, whatever its type.
func (c *checker) checkCell(t types.Type) *problem {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return c.check(t)
}

func (c *checker) checkFuncValue(value *layout.FuncValue) *problem {
	if c.unnameable(value.Signature) != nil {
		return &problem{why: "has a type that this package cannot name"}
	}
	if value.Func != nil {
		return nil
	}
	for _, field := range c.machine.Settings.SavedFields(value.Record) {
		if c.machine.Settings.Transient[field.Pos()] {
			return &problem{why: "captures " + field.Name() + ", which is transient", wayOut: "pass " + field.Name() + " to the closure as an argument"}
		}
		if c.envTarget(field.Type()) != nil {
			continue
		}
		p := c.checkCell(field.Type())
		if t := pointee(field.Type()); t != nil {
			p = c.checkSource(t, value.TakenFrom[field.Pos()], p)
		}
		if p != nil {
			return p.under(" captures " + field.Name() + ", and " + field.Name())
		}
	}
	return nil
}

// checkSource returns the problem of a variable of type t, which has the problem p of its type.
func (c *checker) checkSource(t types.Type, from *layout.Binding, p *problem) *problem {
	if from != nil && (p == nil || p.copies) && c.machine.Settings.Shares(t) {
		return &problem{why: "is taken from " + describe(from), copies: true, typ: t}
	}
	return p
}
