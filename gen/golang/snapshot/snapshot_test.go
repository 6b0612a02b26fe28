package snapshot_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/format"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/duffgen/duffgen/gen/golang/snapshot"
	"github.com/duffgen/duffgen/gen/gosrc"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/schema"
	"github.com/duffgen/duffgen/templates"
)

const fixtures = "./testdata/machines"

var innerFlags = flag.String("machines", "", "flags for go test of "+fixtures+", such as -bench=. or -fuzz=Restore")

var loadFixtures = sync.OnceValues(func() ([]*packages.Package, error) {
	return packages.Load(&packages.Config{
		Mode:       packages.NeedTypes | packages.NeedSyntax | packages.NeedName,
		BuildFlags: []string{"-tags=stubs"},
	}, fixtures)
})

func fixturePackage(t *testing.T) *types.Package {
	t.Helper()
	loaded, err := loadFixtures()
	if err != nil || len(loaded[0].Errors) > 0 {
		t.Fatal(err, loaded)
	}
	return loaded[0].Types
}

// machineOf lays out a struct of the fixtures. A field is live at the one
// yield, unless its tag says that it is state or env.
func machineOf(pkg *types.Package, name string) (*layout.Machine, map[string]*layout.Slot) {
	named := pkg.Scope().Lookup(name).Type().(*types.Named)
	root := &layout.Func{Name: name}
	m := &layout.Machine{
		Name: name, Package: pkg, Source: name, PointField: "pc", ErrField: "failure",
		PointType: types.Typ[types.Uint8], Funcs: []*layout.Func{root}, MaxDepth: 1 << 21,
	}
	for param := range named.TypeParams().TypeParams() {
		m.TypeParams = append(m.TypeParams, param)
	}
	for id, kind := range []layout.SiteKind{layout.Start, layout.Finished, layout.Yield} {
		m.Sites = append(m.Sites, &layout.Site{ID: id, Kind: kind, Name: "wait", Func: root})
	}
	slots, fields := map[string]*layout.Slot{}, named.Underlying().(*types.Struct)
	for i := 1; i < fields.NumFields(); i++ {
		slot := &layout.Slot{Name: fields.Field(i).Name(), Field: fields.Field(i).Name(), Type: fields.Field(i).Type()}
		slots[slot.Name] = slot
		switch reflect.StructTag(fields.Tag(i)).Get("slot") {
		case "state":
			m.State = append(m.State, slot)
		case "env":
			m.Env = append(m.Env, slot)
		case "":
			m.Sites[2].Saved = append(m.Sites[2].Saved, slot)
		}
	}
	return m, slots
}

func fixtureMachines(pkg *types.Package) (machines []*layout.Machine) {
	lookup := pkg.Scope().Lookup
	named := func(name string) *types.Named { return lookup(name).Type().(*types.Named) }
	for _, name := range []string{"Three", "Integers", "Flat", "Bulk", "Graph", "Standard", "Generic", "Stranger"} {
		m, _ := machineOf(pkg, name)
		machines = append(machines, m)
	}
	closure := func(record, match string) *layout.FuncValue {
		signature := lookup("answer").Type().(*types.Signature)
		return &layout.FuncValue{Name: record, Signature: signature, Record: named(record), Match: match}
	}

	child, slots := machineOf(pkg, "Child")
	slots["items"].Rebind = &layout.Binding{Env: slots["world"], Path: []string{"Items"}}
	child.FuncValues = []*layout.FuncValue{closure("childRecord", "matchChild")}

	parent, slots := machineOf(pkg, "Parent")
	parent.Nested = []*layout.Nested{
		{Type: named("Child"), Env: []*layout.Slot{slots["left"]}},
		{Type: named("Child"), Env: []*layout.Slot{slots["right"]}},
	}
	parent.FuncValues = []*layout.FuncValue{
		{Name: "answer", Signature: lookup("answer").Type().(*types.Signature), Func: lookup("answer").(*types.Func)},
		closure("counterRecord", "matchCounter"),
	}
	parent.Dynamic = []types.Type{named("cons"), types.NewPointer(named("codeError")), named("world"), types.NewChan(types.SendRecv, named("cons"))}

	// The root calls walk at site 3. walk yields at 2, and calls itself at 4.
	deep, slots := machineOf(pkg, "Deep")
	walk := &layout.Func{Name: "walk", Caller: slots["caller"], Stack: "stack", Frame: named("frame")}
	deep.Funcs, deep.Sites[2].Func = append(deep.Funcs, walk), walk
	deep.Sites = append(deep.Sites,
		&layout.Site{ID: 3, Kind: layout.Call, Func: deep.Funcs[0], Callees: []*layout.Func{walk}},
		&layout.Site{ID: 4, Kind: layout.Call, Func: walk, Callees: []*layout.Func{walk}, Stacked: true, Saved: deep.Sites[2].Saved})
	return append(machines, child, parent, deep)
}

func render(t *testing.T, pkg *types.Package, machines ...*layout.Machine) []byte {
	t.Helper()
	set := (*templates.Folder)(nil).Set(templates.Go)
	file := gosrc.NewFile(pkg, types.NewPackage("github.com/duffgen/duffgen/runtimelib", "runtimelib"))
	var body bytes.Buffer
	for _, m := range machines {
		data, err := snapshot.Plan(file, m, snapshot.Points{Failed: fmt.Sprint(len(m.Sites)), Closed: fmt.Sprint(len(m.Sites) + 1)})
		if err != nil {
			t.Fatal(err)
		}
		text, err := set.Render("snapshot", data)
		if err != nil {
			t.Fatal(err)
		}
		body.WriteString(text)
	}
	text := "package machines\n"
	for _, line := range file.Imports() {
		text += fmt.Sprintf("import %s %q\n", line.Name, line.Path)
	}
	source, err := format.Source(append([]byte(text), body.Bytes()...))
	if err != nil {
		t.Fatalf("%v\n%s", err, &body)
	}
	return source
}

// TestMachines runs the tests of the fixtures on their generated codecs.
func TestMachines(t *testing.T) {
	pkg, dir := fixturePackage(t), t.TempDir()
	// The test cache notices a change only in what this process itself reads.
	for _, source := range []string{fixtures, "../../../runtimelib"} {
		if _, err := os.ReadDir(source); err != nil {
			t.Fatal(err)
		}
	}
	target, err := filepath.Abs(filepath.Join(fixtures, "codecs.go"))
	if err != nil {
		t.Fatal(err)
	}
	overlay := fmt.Appendf(nil, `{"Replace": {%q: %q}}`, target, filepath.Join(dir, "codecs.go"))
	for name, content := range map[string][]byte{"overlay.json": overlay, "codecs.go": render(t, pkg, fixtureMachines(pkg)...)} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	args := append([]string{"test", "-overlay", filepath.Join(dir, "overlay.json"), fixtures}, strings.Fields(*innerFlags)...)
	out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Fatal(err)
	}
}

func TestRefusals(t *testing.T) {
	m, slots := machineOf(fixturePackage(t), "Refused")
	slots["taken"].TakenFrom = &layout.Binding{Env: slots["world"], Path: []string{"Items"}}
	slots["number"].TakenFrom = slots["taken"].TakenFrom
	slots["cell"].Boxed = true
	_, err := schema.Build(m)
	if err == nil {
		t.Fatal("nothing was refused")
	}
	want := []string{
		"cannot save jobs at wait: jobs[][].done is a channel",
		"cannot save file at wait: file has type os.File, whose field file is private to package os",
		"cannot save taken at wait: taken is taken from the env param world.Items",
		"cannot save friends at wait: friends[key] points to type npc, which the env param world holds too",
		"cannot save renamed at wait: renamed has type moment, whose field wall is private to package time",
		"cannot save live at wait: live has type inProcess, a generator with snapshot: false",
	}
	for _, message := range want {
		if !strings.Contains(err.Error(), message) {
			t.Errorf("missing %q in\n%v", message, err)
		}
	}
	if got := strings.Count(err.Error(), "cannot save"); got != len(want) || strings.Count(err.Error(), "or set snapshot: false") != got {
		t.Errorf("want %d findings, each with a way out:\n%v", len(want), err)
	}
}

func TestVersionAndJSON(t *testing.T) {
	build := func(change func(*layout.Machine)) schema.Schema {
		m, _ := machineOf(fixturePackage(t), "Graph")
		change(m)
		typed, err := schema.Build(m)
		if err != nil {
			t.Fatal(err)
		}
		return typed.Schema
	}
	base := build(func(*layout.Machine) {})
	for name, c := range map[string]struct {
		change func(*layout.Machine)
		same   bool
	}{
		"field name": {func(m *layout.Machine) { m.Sites[2].Saved[0].Field = "other" }, true},
		"position":   {func(m *layout.Machine) { m.Sites[2].Pos.Line = 9 }, true},
		"source":     {func(m *layout.Machine) { m.Source += "x" }, false},
		"type":       {func(m *layout.Machine) { m.Sites[2].Saved[0].Type = types.Typ[types.Int8] }, false},
	} {
		if same := build(c.change).Version == base.Version; same != c.same {
			t.Errorf("%s: same version is %v", name, same)
		}
	}
	text, err := json.Marshal(base)
	var back schema.Schema
	if err != nil || json.Unmarshal(text, &back) != nil || !reflect.DeepEqual(back, base) {
		t.Errorf("the schema does not survive JSON: %v\n%s", err, text)
	}
}

func TestSitesShareTheirCode(t *testing.T) {
	pkg := fixturePackage(t)
	m, _ := machineOf(pkg, "Graph")
	small := render(t, pkg, m)
	const added = 10000
	for range added {
		site := *m.Sites[2]
		site.ID = len(m.Sites)
		m.Sites = append(m.Sites, &site)
	}
	// Each site is also an entry of the schema that the output carries.
	large, call := render(t, pkg, m), []byte("CodeValue(")
	if grown := len(large) - len(small); grown > 64*added || bytes.Count(large, call) != bytes.Count(small, call) {
		t.Errorf("%d sites added %d bytes", added, grown)
	}
}
