package schema

import (
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec/diag"
)

// A Typed is a schema with the Go types that it was built from.
type Typed struct {
	Schema
	// GoTypes is parallel to Types. Its first two are nil.
	GoTypes []types.Type
	// GoFuncValues is parallel to FuncValues: those that can be saved.
	GoFuncValues []*layout.FuncValue

	indexes typeutil.Map
}

// Index returns the place in Types of the type of a saved variable.
func (s *Typed) Index(t types.Type) int {
	index, _ := s.indexes.At(t).(int)
	return index
}

type builder struct {
	*Typed
	machine  *layout.Machine
	checker  *checker
	findings diag.List
	checked  map[*layout.Slot]bool
	slotIDs  map[*layout.Slot]int
}

var siteKinds = map[layout.SiteKind]string{
	layout.Start: "start", layout.Finished: "finished", layout.Yield: "yield",
	layout.Wait: "wait", layout.Pause: "pause", layout.Call: "call",
}

// Build returns the schema of m. If a live variable cannot be saved, the error
// is a diag.List.
func Build(m *layout.Machine) (*Typed, error) {
	b := &builder{
		Typed: &Typed{GoTypes: make([]types.Type, 2)}, machine: m, checker: newChecker(m),
		checked: map[*layout.Slot]bool{}, slotIDs: map[*layout.Slot]int{},
	}
	b.Name = m.Name
	b.Types = []Type{{Name: m.Name, Kind: Self}, {Name: "*" + m.Name, Kind: Pointer}}
	for _, param := range m.TypeParams {
		b.add(param)
	}
	b.State = b.vars(m.State, nil)
	b.Env = slotNames(m.Env)
	b.addSites()
	b.checkSettings()
	if len(b.findings) > 0 {
		return nil, b.findings
	}
	b.addFuncValues()
	for _, t := range m.Dynamic {
		// The others are refused when a snapshot meets one, as most never do.
		if t = types.Default(t); b.checker.check(t) == nil {
			b.add(t)
		}
	}
	b.addRegistered()
	for _, nested := range m.Nested {
		b.Bindings = append(b.Bindings, Binding{Generator: b.checker.name(nested.Type), Env: slotNames(nested.Env)})
	}
	var err error
	b.Version, err = versionID(m.Source, b.Schema)
	return b.Typed, err
}

func slotNames(slots []*layout.Slot) (names []string) {
	for _, slot := range slots {
		names = append(names, slot.Name)
	}
	return names
}

func (b *builder) addSites() {
	funcs := map[*layout.Func]int{}
	for i, f := range b.machine.Funcs {
		funcs[f] = i
		b.Funcs = append(b.Funcs, Func{Name: f.Name, HasStack: f.Stack != ""})
	}
	liveSets := map[string]int{}
	for _, site := range b.machine.Sites {
		key := b.liveSetKey(site.Saved)
		if _, ok := liveSets[key]; !ok {
			liveSets[key] = len(b.LiveSets)
			b.LiveSets = append(b.LiveSets, b.vars(site.Saved, site))
		}
		saved := Site{
			Name: site.Name, Kind: siteKinds[site.Kind], Func: funcs[site.Func],
			LiveSet: liveSets[key], Stacked: site.Stacked,
		}
		for _, callee := range site.Callees {
			saved.Callees = append(saved.Callees, funcs[callee])
		}
		b.Sites = append(b.Sites, saved)
	}
}

func (b *builder) liveSetKey(slots []*layout.Slot) string {
	var key []byte
	for _, slot := range slots {
		if _, ok := b.slotIDs[slot]; !ok {
			b.slotIDs[slot] = len(b.slotIDs)
		}
		key = append(strconv.AppendInt(key, int64(b.slotIDs[slot]), 10), ' ')
	}
	return string(key)
}

// vars returns those of slots that are written. site is nil for state.
func (b *builder) vars(slots []*layout.Slot, site *layout.Site) []Var {
	vars := []Var{}
	for _, slot := range slots {
		if slot.Rebind != nil || slot.Transient {
			continue
		}
		if _, ok := b.checked[slot]; !ok {
			b.checked[slot] = b.accept(slot, site)
		}
		if b.checked[slot] {
			vars = append(vars, Var{Name: slot.Name, Type: b.add(slot.Type), Boxed: slot.Boxed})
		}
	}
	return vars
}

func (b *builder) addFuncValues() {
	for _, value := range b.machine.FuncValues {
		b.addFuncValue(value)
	}
}

func (b *builder) addFuncValue(value *layout.FuncValue) {
	if b.checker.checkFuncValue(value) != nil {
		return
	}
	saved := FuncValue{Name: value.Name}
	if value.Func == nil {
		saved.Record = b.addRecord(value.Record)
	}
	b.FuncValues = append(b.FuncValues, saved)
	b.GoFuncValues = append(b.GoFuncValues, value)
}

func (b *builder) addRecord(record *types.Named) int {
	var mayBeEnv []string
	for _, field := range b.machine.Settings.SavedFields(record) {
		if elem := b.checker.envTarget(field.Type()); elem != nil {
			mayBeEnv = append(mayBeEnv, field.Name())
			if b.checker.check(elem) != nil && b.Index(elem) == 0 {
				b.reserve(elem, Unsaved)
			}
		}
	}
	index := b.add(record)
	for i := range b.Types[index].Fields {
		field := &b.Types[index].Fields[i]
		field.MayBeEnv = slices.Contains(mayBeEnv, field.Name)
	}
	return index
}

func (b *builder) reserve(t types.Type, kind Kind) int {
	b.indexes.Set(t, len(b.Types))
	b.GoTypes = append(b.GoTypes, t)
	b.Types = append(b.Types, Type{Name: b.checker.name(t), Kind: kind, Empty: isEmpty(t)})
	return len(b.Types) - 1
}

// add returns the index of a type that has passed the checker.
func (b *builder) add(t types.Type) int {
	if index := b.Index(t); index != 0 {
		return index
	}
	t = types.Unalias(t)
	index := b.reserve(t, b.checker.kindOf(t))
	entry := b.Types[index]
	switch entry.Kind {
	case Array:
		array := t.Underlying().(*types.Array)
		entry.Len, entry.Elem = array.Len(), b.add(array.Elem())
	case Map:
		entry.Key = b.add(t.Underlying().(*types.Map).Key())
		entry.Elem = b.add(elemOf(t))
	case Slice, Pointer:
		entry.Elem = b.add(elemOf(t))
	case Struct:
		for _, field := range b.machine.Settings.SavedFields(t) {
			entry.Fields = append(entry.Fields, Var{Name: field.Name(), Type: b.add(field.Type())})
		}
	case Proxy:
		codec := b.machine.Settings.CodecOf(t)
		entry.Elem, entry.Save = b.add(codec.As), codec.Save.String()
	case Generator:
		entry.Empty, entry.HasEnv = false, load.OwnMethod(t, "SetEnv") != nil
		entry.Args = b.addArgs(t.(*types.Named))
	default:
	}
	b.Types[index] = entry
	return index
}

// addArgs adds the type arguments of a nested generator, which only its parent
// can describe.
func (b *builder) addArgs(generator *types.Named) (args []int) {
	for arg := range generator.TypeArgs().Types() {
		if b.checker.check(arg) != nil && b.Index(arg) == 0 {
			b.reserve(arg, Unsaved)
		}
		args = append(args, b.add(arg))
	}
	return args
}
