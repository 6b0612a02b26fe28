// Package snapshot turns a machine's schema into the data of the "snapshot"
// template, which renders the methods that save and restore it.
//
// A flat machine, whose types cannot alias, gets a plain list of calls that
// needs no heap; if it holds only integers and bools, they are straight-line
// code that needs no Codec either. Any other hands its variables to the object
// graph of runtimelib, along with a table that describes their types.
package snapshot

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/gosrc"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/schema"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

// Data is what the "snapshot" template renders. Its strings are Go text.
type Data struct {
	// Hooked is set if the machine has onRestore hooks.
	Hooked bool
	Schema *schema.Schema
	// Typed is Schema with its Go types.
	Typed *schema.Typed
	// Name is the generator's, and Self its type: Merge[T].
	Name, Self string
	// TypeParams and TypeArgs have their brackets, or are empty.
	TypeParams, TypeArgs string
	// Runtime is the qualifier of runtimelib, with its dot.
	Runtime string
	Names   Names
	Points  Points
	// HeaderSum is the checksum of the bytes before the payload.
	HeaderSum uint32
	// Flat is set if no types can alias, and Straight if also no Step needs a Codec.
	Flat, Straight bool
	// Copy is set if Clone needs no snapshot.
	Copy *Copy
	// Frozen is set if the generator has a DuffHistory method.
	Frozen bool
	// Input is the field that holds a lexer's Scanner.
	Input string

	PointField, ErrField, OriginField string
	MaxDepth                          int
	Env                               []Env

	// State is what every site saves. Stacks, then Cases, follow it.
	State  []Step
	Stacks []Stack
	Cases  []Case
	Parts  []Part
	// Calls is set if the point can have a chain of callers.
	Calls   bool
	Helpers []Helper

	// Fields are those that pointers may point into.
	Fields    []Field
	Types     []Type
	Funcs     []Func
	Bindings  []Binding
	Sentinels []Sentinel
	// Shapes must still hold for the codec to be right.
	Shapes []Shape
}

// A Shape is a saved type, and what it was made of at generation time.
type Shape struct{ TypeParams, Type, Underlying string }

// SchemaLiteral returns the schema as a Go string.
func (d *Data) SchemaLiteral() string { return format.Literal(d.Schema) }

// Points are the constants of the two points after the sites. Failed is thus
// also the number of sites.
type Points struct{ Failed, Closed string }

// Names are the identifiers that the template declares.
type Names struct {
	// Of the package.
	Restore, Version, HeaderSum, Code, Describe, Registration string
	// Of locals.
	G, Codec, Table, Buffer, Data, Err, Old, Site, Callee, Frame, Value, Index, Start, Payload, Pos, Stale string
}

// Env is an env param of the restore function.
type Env struct{ Param, Type, Field string }

type planner struct {
	*Data
	file    *gosrc.File
	machine *layout.Machine
	schema  *schema.Typed
	prefix  string
	helpers map[int]string // by type index
}

// Plan decides how m is saved. If it cannot be, the error is a diag.List.
func Plan(file *gosrc.File, m *layout.Machine, points Points) (*Data, error) {
	typed, err := schema.Build(m)
	if err != nil {
		return nil, err
	}
	sum, err := headerSum(typed.Version)
	if err != nil {
		return nil, err
	}
	p := &planner{
		Data: &Data{
			Schema: &typed.Schema, Typed: typed, Name: m.Name, Runtime: file.Runtime(""),
			PointField: m.PointField, ErrField: m.ErrField, OriginField: m.OriginField,
			Points: points, HeaderSum: sum, MaxDepth: m.MaxDepth,
		},
		file: file, machine: m, schema: typed, prefix: gosrc.Prefix(m.Name), helpers: map[int]string{},
	}
	p.planSelf()
	p.planNames()
	p.planEnv()
	p.Flat = p.isFlat()
	p.planWalk()
	p.Straight = p.isStraight()
	p.Copy = p.planCopy()
	p.planTable()
	p.planSentinels()
	return p.Data, nil
}

func (p *planner) planSelf() {
	var params, args []string
	for _, param := range p.machine.TypeParams {
		name := param.Obj().Name()
		p.file.Reserve(name)
		params, args = append(params, name+" "+p.file.Type(param.Constraint())), append(args, name)
	}
	if len(args) > 0 {
		p.TypeParams, p.TypeArgs = "["+strings.Join(params, ", ")+"]", "["+strings.Join(args, ", ")+"]"
	}
	p.Self = p.Name + p.TypeArgs
}

func (p *planner) planNames() {
	global := func(hint string) string { return p.file.Name(p.prefix + hint) }
	local := p.file.Local
	p.Names = Names{
		Restore: load.RestoreName(p.Name), Version: global("version"), Code: global("code"),
		Describe: global("describe"), Registration: global("registration"), HeaderSum: global("headerSum"),

		G: local("g"), Codec: local("codec"), Table: local("table"), Buffer: local("buf"), Data: local("data"),
		Err: local("err"), Old: local("old"), Site: local("site"), Callee: local("callee"),
		Frame: local("frame"), Value: local("value"), Index: local("index"),
		Start: local("start"), Payload: local("payload"), Pos: local("pos"), Stale: local("generateAgain"),
	}
}

// planEnv keeps the user's names for the params where they hide nothing that
// the restore function uses.
func (p *planner) planEnv() {
	used := []string{p.Name, "nil", "_", p.Names.G, p.Names.Data, p.Names.Err}
	for _, slot := range p.machine.Env {
		param := slot.Name
		if !token.IsIdentifier(param) || slices.Contains(used, param) {
			param = p.file.Name("env")
		}
		used = append(used, param)
		p.Env = append(p.Env, Env{param, p.file.Type(slot.Type), slot.Field})
	}
}

func (p *planner) isFlat() bool {
	known := map[int]bool{}
	var flat func(v schema.Var) bool
	flat = func(v schema.Var) bool {
		if _, ok := known[v.Type]; !ok {
			t := p.schema.Types[v.Type]
			known[v.Type] = t.Kind.Basic() || t.Empty ||
				t.Kind == schema.Array && flat(schema.Var{Type: t.Elem}) ||
				t.Kind == schema.Struct && all(t.Fields, flat)
		}
		return known[v.Type]
	}
	flatSlot := func(slot *layout.Slot) bool {
		return slot.Rebind != nil || slot.Transient || slot.Nil || flat(schema.Var{Type: p.schema.Index(slot.Type)})
	}
	return p.TypeArgs == "" && all(p.machine.State, flatSlot) &&
		all(p.machine.Sites, func(site *layout.Site) bool { return all(site.Saved, flatSlot) })
}

func all[T any](list []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(list, func(v T) bool { return !ok(v) })
}

func (p *planner) goType(index int) string { return p.file.Type(p.schema.GoTypes[index]) }

// plain returns a signature as the type of a func value.
func plain(signature *types.Signature) types.Type {
	return types.NewSignatureType(nil, nil, nil, signature.Params(), signature.Results(), signature.Variadic())
}
