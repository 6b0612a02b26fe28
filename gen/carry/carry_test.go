package carry_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/duffgen/duffgen/gen/carry"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/lower"
	"github.com/duffgen/duffgen/gen/schema"
	"github.com/duffgen/duffgen/spec"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A fixture has a spec before and after a change. One named after a rule breaks
// just that rule until it is given its answers; one named safe-... needs none.
// Either way it then carries as its moves say.
func TestFixtures(t *testing.T) {
	root, repo := t.TempDir(), must(filepath.Abs("../.."))
	write := func(path string, data []byte) {
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(root, "go.mod"), []byte("module m\ngo 1.26.0\nrequire github.com/duffgen/duffgen v0.0.0\n"+
		"replace github.com/duffgen/duffgen => "+strconv.Quote(repo)+"\n"))
	var folders []load.Folder
	files := map[string]map[string]string{}
	for _, path := range must(filepath.Glob("../../testdata/carry/*.txtar")) {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		files[name] = map[string]string{}
		for _, file := range must(txtar.ParseFile(path)).Files {
			if files[name][file.Name] = string(file.Data); strings.HasSuffix(file.Name, spec.Suffix) {
				path, data := filepath.Join(root, name, file.Name), append([]byte("package: job\n"), file.Data...)
				write(path, data)
				folders = append(folders, load.Folder{Dir: filepath.Dir(path), Specs: []*spec.File{must(spec.Parse(path, data))}})
			}
		}
	}
	packages, findings, err := load.Load(t.Context(), load.View{Env: []string{"GOFLAGS=-mod=mod", "GOPROXY=off"}}, folders)
	if err != nil || len(findings) > 0 {
		t.Fatal(err, findings)
	}
	versions := map[string]carry.Version{}
	for _, pkg := range packages {
		versions[must(filepath.Rel(root, pkg.Dir))] = versionOf(pkg)
	}

	for name, fixture := range files {
		t.Run(name, func(t *testing.T) {
			before, after := versions[filepath.Join(name, "before")], versions[filepath.Join(name, "after")]
			step, problems := carry.Plan(before, after, carry.Answers{})
			if !strings.HasPrefix(name, "safe-") {
				if len(problems) == 0 {
					t.Fatal("carried without an answer")
				}
				for _, problem := range problems {
					if rule, _, _ := strings.Cut(name, "."); problem.Rule != rule {
						t.Errorf("breaks %s: %s", problem.Rule, problem.Message)
					}
				}
				var answers carry.Answers
				if err := json.Unmarshal([]byte(fixture["answers.json"]), &answers); err != nil {
					t.Fatal(err)
				}
				step, problems = carry.Plan(before, after, answers)
			}
			if len(problems) > 0 {
				t.Fatalf("not carried: %+v", problems)
			}
			if got := moves(before.Schema, after.Schema, step); got != fixture["moves"] {
				t.Errorf("moves:\n%swant:\n%s", got, fixture["moves"])
			}
		})
	}
}

func versionOf(pkg *load.Package) carry.Version {
	gen, newName := pkg.Specs[0].Generators[0], func(hint string) string { return "job_" + hint }
	plan := must(layout.New(pkg, gen, must(lower.Lower(pkg, gen, lower.Options{NewName: newName})), layout.Options{NewName: newName}))
	typed := must(schema.Build(plan.Machine))
	return carry.Version{Schema: &typed.Schema, Shape: carry.ShapeOf(pkg, gen, plan, typed)}
}

// moves lists where each site goes, and where its variables come from.
func moves(before, after *schema.Schema, step *carry.Step) string {
	var text strings.Builder
	for id, move := range step.Sites {
		was := before.Sites[id]
		if move.To < 0 {
			fmt.Fprintf(&text, "%s -> none\n", was.Name)
			continue
		}
		is := after.Sites[move.To]
		fmt.Fprintf(&text, "%s -> %s", was.Name, is.Name)
		for i, source := range move.Vars {
			from := "0"
			if source >= 0 {
				from = before.LiveSets[was.LiveSet][source].Name
			}
			fmt.Fprintf(&text, " %s=%s", after.LiveSets[is.LiveSet][i].Name, from)
		}
		text.WriteString("\n")
	}
	for _, statement := range step.Initialise {
		text.WriteString(statement + "\n")
	}
	return text.String()
}
