package snapshot

import (
	"go/types"
	"regexp"
	"slices"

	"github.com/duffgen/duffgen/gen/schema"
)

// A Sentinel is a package-level error, and the name that a snapshot gives it.
type Sentinel struct {
	Name, Value string
	// Standard is set for those that every build has.
	Standard bool
}

// standardSentinels reach a body without its naming them.
var standardSentinels = []struct {
	path, pkg string
	names     []string
}{
	{"io", "io", []string{"EOF", "ErrUnexpectedEOF", "ErrShortWrite", "ErrShortBuffer", "ErrClosedPipe", "ErrNoProgress"}},
	{"io/fs", "fs", []string{"ErrNotExist", "ErrExist", "ErrPermission", "ErrClosed", "ErrInvalid", "SkipDir", "SkipAll"}},
	{"context", "context", []string{"Canceled", "DeadlineExceeded"}},
	{"errors", "errors", []string{"ErrUnsupported"}},
}

var sentinelName = regexp.MustCompile(`^[Ee]rr\p{Lu}`)

// planSentinels lists the errors that keep their identity. They are saved by
// name, so the list is no part of the version.
func (p *planner) planSentinels() {
	listed := map[string]bool{}
	add := func(name, value string, standard bool) {
		if !listed[name] {
			listed[name] = true
			p.Sentinels = append(p.Sentinels, Sentinel{name, value, standard})
		}
	}
	vars := slices.Concat(p.machine.Sentinels, p.machine.Settings.Errors, errorVars(p.machine.Package))
	// A flat machine saves an error only as its failure inside a parent, which
	// lists these. So it need not import their packages.
	if p.HoldsErrors() && !p.Flat {
		for _, std := range standardSentinels {
			for _, name := range std.names {
				add(std.path+"."+name, p.file.Std(std.path, std.pkg, name), true)
			}
		}
	}
	if p.HoldsErrors() {
		vars = append(vars, p.envErrorVars()...)
	}
	for _, v := range vars {
		if !types.AssignableTo(v.Type(), types.Universe.Lookup("error").Type()) || !schema.Nameable(v, p.machine.Package) {
			continue
		}
		name := v.Name()
		if v.Pkg().Path() != p.machine.Package.Path() {
			name = v.Pkg().Path() + "." + name
		}
		add(name, p.file.Object(v), false)
	}
}

// NamedErrors returns the sentinels that snapshots can hold and a later build could lack.
func (d *Data) NamedErrors() (names []string) {
	for _, sentinel := range d.Sentinels {
		if !sentinel.Standard && d.HoldsErrors() {
			names = append(names, sentinel.Name)
		}
	}
	return names
}

// HoldsErrors reports whether a snapshot can hold an error, if only as the
// failure of a nested generator.
func (d *Data) HoldsErrors() bool {
	return d.Schema.Holds(schema.Interface, schema.Param, schema.Generator)
}

// envErrorVars returns the errors that calls on env are likely to return:
// sql.ErrNoRows for a *sql.DB.
func (p *planner) envErrorVars() (vars []*types.Var) {
	for _, env := range p.machine.Env {
		t := types.Unalias(env.Type)
		if pointer, ok := t.(*types.Pointer); ok {
			t = types.Unalias(pointer.Elem())
		}
		if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil {
			vars = append(vars, errorVars(named.Obj().Pkg())...)
		}
	}
	return vars
}

// errorVars returns the variables of pkg that are named as sentinels are.
func errorVars(pkg *types.Package) (vars []*types.Var) {
	for _, name := range pkg.Scope().Names() {
		if v, ok := pkg.Scope().Lookup(name).(*types.Var); ok && sentinelName.MatchString(name) {
			vars = append(vars, v)
		}
	}
	return vars
}
