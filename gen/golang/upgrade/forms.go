package upgrade

import (
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/carry"
	"github.com/duffgen/duffgen/gen/gosrc"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/gen/schema"
)

// A form is a saved type as a body sees it: the real type where the current
// build saves it alike, and otherwise a look-alike. Versions that save a type
// alike share its form, so that a body can assign one to the other.
type form struct {
	savedType
	goType types.Type
	// real says that goType can be printed as it is.
	real, opaque bool
	key, elem    *form
	fields       []*form
	// name and view are those of its declarations, once a body needs them.
	name, view string
}

// A savedType is an entry of some version's type table.
type savedType struct {
	version lock.Version
	index   int
}

func (t savedType) entry() schema.Type { return t.version.Schema.Types[t.index] }

func (t savedType) at(index int) savedType { return savedType{t.version, index} }

var typeName = regexp.MustCompile(`^[\pL_][\pL\pN_.]*(\[.*\])?$`)

func (t savedType) isNamed() bool {
	name := t.entry().Name
	return typeName.MatchString(name) && !strings.HasPrefix(name, "map[") && !schema.Kind(name).Basic()
}

// parts returns the types that t is made of.
func (t savedType) parts() (parts []savedType) {
	switch entry := t.entry(); entry.Kind {
	case schema.Map:
		return []savedType{t.at(entry.Key), t.at(entry.Elem)}
	case schema.Array, schema.Slice, schema.Pointer:
		return []savedType{t.at(entry.Elem)}
	case schema.Struct:
		for _, field := range entry.Fields {
			parts = append(parts, t.at(field.Type))
		}
	default:
	}
	return parts
}

func (t savedType) constants() []carry.Constant {
	return slices.DeleteFunc(slices.Clone(t.version.Shape.Constants), func(c carry.Constant) bool { return c.Type != t.entry().Name })
}

// alike reports whether a value of a means the same as one of b.
func alike(a, b savedType, assumed map[[2]int]bool) bool {
	if assumed[[2]int{a.index, b.index}] {
		return true
	}
	assumed[[2]int{a.index, b.index}] = true
	x, y := a.entry(), b.entry()
	return x.Kind == y.Kind && x.Len == y.Len && (x.Name == y.Name || !a.isNamed() && !b.isNamed()) &&
		agree(a.constants(), b.constants()) &&
		slices.EqualFunc(x.Fields, y.Fields, func(f, g schema.Var) bool { return f.Name == g.Name }) &&
		slices.EqualFunc(a.parts(), b.parts(), func(a, b savedType) bool { return alike(a, b, assumed) })
}

// agree reports whether one list of constants only adds to the other.
func agree(a, b []carry.Constant) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return !slices.ContainsFunc(a, func(c carry.Constant) bool { return !slices.Contains(b, c) })
}

// A catalogue holds the forms of one generator's versions.
type catalogue struct {
	data   Data
	file   *gosrc.File
	source Source
	opaque *form
	known  map[typeKey]*form
	named  map[string][]*form
}

type typeKey struct {
	id    string
	index int
}

func newCatalogue(file *gosrc.File, src Source) *catalogue {
	pkg := types.NewPackage(src.Generator.Spec.Runtime.Path()+"/migrate", "migrate")
	opaque := types.NewNamed(types.NewTypeName(token.NoPos, pkg, "Opaque", nil), types.NewStruct(nil, nil), nil)
	return &catalogue{
		file: file, source: src, opaque: &form{goType: opaque, real: true, opaque: true},
		known: map[typeKey]*form{}, named: map[string][]*form{},
	}
}

// migrate returns the qualified name of a member of runtimelib/migrate.
func (c *catalogue) migrate(member string) string {
	return c.file.Qualifier(c.opaque.goType.(*types.Named).Obj().Pkg()) + "." + member
}

func (c *catalogue) form(v lock.Version, index int) *form { return c.formOf(savedType{v, index}) }

func (c *catalogue) formOf(t savedType) *form {
	key, entry := typeKey{t.version.ID(), t.index}, t.entry()
	if known := c.known[key]; known != nil {
		return known
	}
	for _, other := range c.named[entry.Name] {
		if alike(t, other.savedType, map[[2]int]bool{}) {
			return other
		}
	}
	f := &form{savedType: t, goType: c.realType(t)}
	if f.real = f.goType != nil; !f.real && !isBuilt(t) {
		return c.opaque
	}
	var named *types.Named
	if t.isNamed() {
		// Only a named type can hold itself, so only it is listed before its parts.
		c.known[key], c.named[entry.Name] = f, append(c.named[entry.Name], f)
		if !f.real {
			name := types.NewTypeName(token.NoPos, c.source.Package.Types, entry.Name+"@"+strings.TrimPrefix(label(t.version), "the "), nil)
			named = types.NewNamed(name, nil, nil)
			f.goType = named
		}
	}
	c.addParts(f)
	if named != nil {
		named.SetUnderlying(c.underlying(f))
	} else if !f.real {
		f.goType = c.underlying(f)
	}
	c.known[key] = f
	return f
}

func (c *catalogue) addParts(f *form) {
	var parts []*form
	for _, part := range f.parts() {
		parts = append(parts, c.formOf(part))
	}
	if f.entry().Kind == schema.Struct {
		f.fields = parts
	} else if len(parts) > 0 {
		f.key, f.elem = parts[0], parts[len(parts)-1]
	}
}

// isBuilt reports whether Go can declare a type that is saved as t is.
func isBuilt(t savedType) bool {
	entry := t.entry()
	if entry.Kind == schema.Pointer {
		kind := t.at(entry.Elem).entry().Kind
		return kind != schema.Generator && kind != schema.Self && kind != schema.Unsaved
	}
	return entry.Kind.Basic() || entry.Kind == schema.Struct || len(t.parts()) > 0
}

// isViewed reports whether a body can see all of a value of t.
func isViewed(t savedType, assumed map[int]bool) bool {
	if assumed[t.index] {
		return true
	}
	assumed[t.index] = true
	return (isBuilt(t) || leafViews[t.entry().Kind] != "") &&
		!slices.ContainsFunc(t.parts(), func(part savedType) bool { return !isViewed(part, assumed) })
}

// realType returns the type that the current build saves as t, or nil.
func (c *catalogue) realType(t savedType) types.Type {
	if !isViewed(t, map[int]bool{}) {
		return nil
	}
	history := c.source.History
	current := savedType{version: history.Versions[history.Index(history.Current)]}
	for index, goType := range c.source.Schema.GoTypes {
		if goType != nil && current.at(index).entry().Name == t.entry().Name && alike(t, current.at(index), map[[2]int]bool{}) {
			if named, ok := goType.(*types.Named); ok && named.TypeArgs().Len() > 0 && len(c.source.Generator.TypeParams) > 0 {
				return nil // it may mention a type parameter, and views are declared outside their scope
			}
			return goType
		}
	}
	if pkg := c.source.Package.Imported("time"); pkg != nil && t.entry().Kind == schema.Time {
		return pkg.Scope().Lookup("Time").Type()
	}
	return nil
}

func (c *catalogue) underlying(f *form) types.Type {
	switch entry := f.entry(); entry.Kind {
	case schema.Array:
		return types.NewArray(f.elem.goType, entry.Len)
	case schema.Slice:
		return types.NewSlice(f.elem.goType)
	case schema.Pointer:
		return types.NewPointer(f.elem.goType)
	case schema.Map:
		return types.NewMap(f.key.goType, f.elem.goType)
	case schema.Struct:
		var fields []*types.Var
		for i, field := range entry.Fields {
			fields = append(fields, types.NewField(token.NoPos, c.source.Package.Types, field.Name, f.fields[i].goType, false))
		}
		return types.NewStruct(fields, nil)
	default:
		return types.Universe.Lookup(string(entry.Kind)).Type()
	}
}

// standIns returns the look-alikes of v's types, and their constants, under the
// names that the real ones have.
func (c *catalogue) standIns(v lock.Version) map[types.Object]*form {
	objects, pkg := map[types.Object]*form{}, c.source.Package.Types
	for index, entry := range v.Schema.Types {
		t := savedType{v, index}
		if !token.IsIdentifier(entry.Name) || !t.isNamed() || c.formOf(t).real {
			continue
		}
		f := c.formOf(t)
		objects[types.NewTypeName(token.NoPos, pkg, entry.Name, f.goType)] = f
		for _, constant := range t.constants() {
			if value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, constant.Value); err == nil && value.Value != nil {
				objects[types.NewConst(token.NoPos, pkg, constant.Name, f.goType, value.Value)] = f
			}
		}
	}
	return objects
}
