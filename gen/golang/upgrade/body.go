package upgrade

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/carry"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/gen/schema"
	"github.com/duffgen/duffgen/spec"
)

// A body is checked statements, with what their names stand for.
type body struct {
	*load.Statements
	// in is the function of the new schema that it runs for; empty for the root.
	in         string
	old, point *types.Var
	// before are the fields of old, and after the new variables.
	before, after map[types.Object]*variable
	// standIns are the look-alike types and their constants, under the real ones' names.
	standIns map[types.Object]*form
}

// A variable is what one name in a body stands for.
type variable struct {
	name   string
	form   *form
	object *types.Var
	// saved are its names in the schema: several where blocks that are never
	// live together each declare it.
	saved []string
	state bool
	// ambiguous is set if another variable of its function has its name.
	ambiguous bool
}

// variablesOf returns the state of v, and the variables of some of its functions.
func (m *migration) variablesOf(v lock.Version, of func(function int) bool) []*variable {
	formOf := func(saved schema.Var) *form {
		if saved.Boxed {
			return m.form(v, v.Schema.Types[saved.Type].Elem)
		}
		return m.form(v, saved.Type)
	}
	byName, seen := map[string]*variable{}, map[string]bool{}
	var liveSets [][]schema.Var
	for _, site := range v.Schema.Sites {
		if of(site.Func) {
			liveSets = append(liveSets, v.Schema.LiveSets[site.LiveSet])
		}
	}
	liveWith := func(name string, others []string) bool {
		return slices.ContainsFunc(liveSets, func(set []schema.Var) bool {
			return slices.ContainsFunc(set, func(s schema.Var) bool { return s.Name == name }) &&
				slices.ContainsFunc(set, func(s schema.Var) bool { return slices.Contains(others, s.Name) })
		})
	}
	all := slices.SortedStableFunc(slices.Values(slices.Concat(liveSets...)), func(a, b schema.Var) int { return strings.Compare(a.Name, b.Name) })
	for _, saved := range all {
		if isHidden(saved) || seen[saved.Name] {
			continue
		}
		seen[saved.Name] = true
		next := &variable{name: carry.BaseName(saved.Name), form: formOf(saved), saved: []string{saved.Name}}
		if first := byName[next.name]; first != nil {
			if types.Identical(first.form.goType, next.form.goType) && !liveWith(saved.Name, first.saved) {
				first.saved = append(first.saved, saved.Name)
				continue
			}
			first.ambiguous, next.ambiguous, next.name = true, true, strings.ReplaceAll(saved.Name, "#", "_")
		}
		byName[next.name] = next
	}
	for _, saved := range v.Schema.State {
		if !isHidden(saved) && byName[saved.Name] == nil {
			byName[saved.Name] = &variable{name: saved.Name, form: formOf(saved), saved: []string{saved.Name}, state: true}
		}
	}
	return slices.SortedFunc(maps.Values(byName), byVariableName)
}

func byVariableName(a, b *variable) int { return strings.Compare(a.name, b.name) }

// readBodies checks the body of an entry, once for each function that it runs
// for, and adds what it sets to the answers.
func (m *migration) readBodies(entry *spec.Migration) (bodies []*body) {
	if !entry.Body.IsSet() {
		if entry.In.IsSet() {
			m.findings.Addf(entry.In.Pos, "in: is not used: it says where the body runs, and this entry has none")
		}
		return nil
	}
	var names []string
	known := false
	for i, function := range m.to.Schema.Funcs {
		name := carry.BaseName(function.Name)
		if names = append(names, name); name != entry.In.Value && (i > 0 || entry.In.IsSet()) {
			continue
		}
		known = true
		after := m.variablesOf(m.to, func(f int) bool { return f == i })
		b, err := m.check(entry.Body, m.variablesOf(m.from, m.sourcesOf(i)), after)
		if err != nil {
			m.note(entry.Body.Pos, err)
			continue
		}
		if i > 0 {
			b.in, m.answers.In = function.Name, append(m.answers.In, name)
		}
		m.addAssignments(b, function.Name)
		bodies = append(bodies, b)
	}
	if !known {
		m.unknown(entry.In, label(m.to)+" has no suspending function", names)
	}
	return bodies
}

// sourcesOf selects the old functions whose frames can become those of a new
// one: its namesake or, if it has none, those that are gone.
func (m *migration) sourcesOf(function int) func(old int) bool {
	old, now := m.from.Schema.Funcs, m.to.Schema.Funcs
	find := func(funcs []schema.Func, name string) int {
		return slices.IndexFunc(funcs, func(f schema.Func) bool { return f.Name == name })
	}
	namesake := find(old, now[function].Name)
	if function == 0 {
		namesake = 0
	}
	return func(f int) bool { return f == namesake || namesake < 0 && f > 0 && find(now, old[f].Name) < 0 }
}

// initialisers returns the bodies that give new state fields their first values.
func (m *migration) initialisers(statements []string) (bodies []*body) {
	for _, statement := range statements {
		field, _, _ := strings.Cut(statement, " ")
		state := m.variablesOf(m.to, func(int) bool { return false })
		switch b, err := m.check(spec.Text{Value: statement, Pos: m.place()}, nil, state); {
		case err == nil:
			bodies = append(bodies, b)
		case !slices.Contains(m.answers.Assigned, carry.Name{Var: field}):
			m.note(m.place(), err)
			m.findings[len(m.findings)-1].
				Notef("this is in `%s`, which gives the new state field its value in snapshots of %s", statement, m.from.Frozen).
				Notef("set %s in the body of a migrate entry, or let it start as zero", field)
		}
	}
	return bodies
}

func (m *migration) check(text spec.Text, before, after []*variable) (*body, error) {
	pkg := m.Package.Types
	b := &body{
		before: map[types.Object]*variable{}, after: map[types.Object]*variable{}, standIns: m.standIns(m.to),
		point: types.NewField(token.NoPos, pkg, "Point", types.Typ[types.String], false),
	}
	given, fields := slices.Collect(maps.Keys(b.standIns)), []*types.Var{b.point}
	for _, v := range before {
		if field := types.NewField(token.NoPos, pkg, v.name, v.form.goType, false); v.name != b.point.Name() {
			v.object, b.before[field], fields = field, v, append(fields, field)
		}
	}
	for _, v := range after {
		obj := types.NewVar(token.NoPos, pkg, v.name, v.form.goType)
		v.object, b.after[obj], given = obj, v, append(given, obj)
	}
	oldType := types.NewNamed(types.NewTypeName(token.NoPos, pkg, m.History.Name+"@"+m.from.Frozen, nil), types.NewStruct(fields, nil), nil)
	b.old = types.NewVar(token.NoPos, pkg, "old", oldType)
	var err error
	b.Statements, err = m.Package.CheckStatements(m.Generator.Spec, text, append(given, b.old))
	return b, err
}

// addAssignments adds the variables and fields that b sets to the answers.
func (m *migration) addAssignments(b *body, function string) {
	for _, target := range b.targets() {
		root, field := b.split(target)
		if root == nil || b.Info.Uses[root] == b.old {
			continue
		}
		if field != nil {
			m.addField(ownerOf(b.Info.Selections[field]), field.Sel.Name)
		}
		switch v := b.after[b.Info.Uses[root]]; {
		case v == nil:
		case v.ambiguous:
			m.findings.Addf(m.Package.Position(root.Pos()), "%s has several variables named %s, and a body cannot tell them apart", function, carry.BaseName(v.saved[0])).
				Notef("give them different names in the generator")
		case v.state:
			m.answers.Assigned = append(m.answers.Assigned, carry.Name{Var: v.name})
		default:
			m.answers.Assigned = append(m.answers.Assigned, carry.Name{Func: function, Var: v.saved[0]})
		}
	}
	for node := range ast.Preorder(b.Block) {
		literal, ok := node.(*ast.CompositeLit)
		if !ok {
			continue
		}
		for _, element := range literal.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				if key, ok := pair.Key.(*ast.Ident); ok && isField(b.Info.Uses[key]) {
					m.addField(pointee(b.Info.TypeOf(literal)), key.Name)
				}
			}
		}
	}
}

// addField notes that a body sets a field of owner, if the new version saves that type.
func (m *migration) addField(owner types.Type, name string) {
	for i, t := range m.to.Schema.Types {
		field := carry.Field{Type: t.Name, Name: name}
		if t.Kind == schema.Struct && !slices.Contains(m.answers.Fields, field) && types.Identical(m.form(m.to, i).goType, owner) {
			m.answers.Fields = append(m.answers.Fields, field)
		}
	}
}

// ownerOf returns the struct that has a selected field, which may be an embedded one.
func ownerOf(selection *types.Selection) types.Type {
	owner, path := pointee(selection.Recv()), selection.Index()
	for _, i := range path[:len(path)-1] {
		owner = pointee(owner.Underlying().(*types.Struct).Field(i).Type())
	}
	return owner
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

func isField(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && v.IsField()
}

// targets returns the expressions that b assigns to, or takes the address of.
func (b *body) targets() (targets []ast.Expr) {
	for node := range ast.Preorder(b.Block) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			targets = append(targets, node.Lhs...)
		case *ast.IncDecStmt:
			targets = append(targets, node.X)
		case *ast.RangeStmt:
			targets = append(targets, node.Key, node.Value)
		case *ast.UnaryExpr:
			if node.Op == token.AND {
				targets = append(targets, node.X)
			}
		}
	}
	return targets
}

// split returns the variable that a target is part of, and its last field.
func (b *body) split(target ast.Expr) (root *ast.Ident, field *ast.SelectorExpr) {
	for {
		switch e := ast.Unparen(target).(type) {
		case *ast.Ident:
			return e, field
		case *ast.SelectorExpr:
			if target = e.X; field == nil && isField(b.Info.Uses[e.Sel]) {
				field = e
			}
		case *ast.IndexExpr:
			target = e.X
		case *ast.StarExpr:
			target = e.X
		default:
			return nil, nil
		}
	}
}
