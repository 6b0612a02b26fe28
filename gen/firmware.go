package gen

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/duffgen/duffgen/gen/c"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/lower"
	"github.com/duffgen/duffgen/gen/schema"
	"github.com/duffgen/duffgen/templates"
)

// compileC renders the generators of s that have C as a target. plans are how
// they were laid out for Go, whose snapshots C has to share.
func compileC(pkg *load.Package, s *load.Spec, plans map[*load.Generator]*layout.Plan, pasts map[*load.Generator]c.Past, folder *templates.Folder, cfg Config) ([]File, error) {
	if !slices.ContainsFunc(s.Generators, func(g *load.Generator) bool { return s.Source.TargetsC(g.Source) }) {
		return nil, nil
	}
	out := c.NewOutput(pkg, s, folder.Set(templates.C))
	type machine struct {
		plan    *layout.Plan
		version string
		holds   []*load.Generator
	}
	waiting := map[*load.Generator]machine{}
	for _, generator := range s.Generators {
		if !s.Source.TargetsC(generator.Source) {
			continue
		}
		// C cannot call the package's Go, so this time every helper is compiled.
		sameName := func(hint string) string { return generator.Source.Name.Value + " " + hint }
		program, err := lower.Lower(pkg, generator, lower.Options{NewName: sameName, Optimise: !cfg.Unoptimised, Whole: true})
		if err != nil {
			return nil, err
		}
		plan, err := layout.New(pkg, generator, program, layout.Options{Optimise: !cfg.Unoptimised, NewName: sameName})
		if err != nil {
			return nil, err
		}
		version, err := sharedVersion(generator, plans[generator], plan)
		if err != nil {
			return nil, err
		}
		waiting[generator] = machine{plan, version, out.Holds(plan)}
	}
	// A struct is declared before those that hold it.
	var add func(*load.Generator)
	add = func(generator *load.Generator) {
		if m, ok := waiting[generator]; ok {
			delete(waiting, generator)
			for _, held := range m.holds {
				add(held)
			}
			out.Add(generator, m.plan, m.version)
		}
	}
	for _, generator := range s.Generators {
		add(generator)
	}
	out.Carry(pasts)
	contents, err := out.Files()
	dir := cFolder(filepath.Dir(s.Source.Path), cfg)
	var files []File
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files = append(files, File{Path: filepath.Join(dir, name), Content: contents[name]})
	}
	return files, err
}

// sharedVersion returns the version id of the Go target, or "" without snapshots.
func sharedVersion(generator *load.Generator, forGo, forC *layout.Plan) (string, error) {
	if generator.Source.InProcess {
		return "", nil
	}
	alike := slices.EqualFunc(forGo.Sites, forC.Sites, func(a, b *layout.Site) bool {
		return a.Kind == b.Kind && slices.EqualFunc(a.Saved, b.Saved, func(x, y *layout.Slot) bool { return x.Name == y.Name })
	})
	if !alike {
		return "", fmt.Errorf("internal error: %s saves other variables in C than in Go", forGo.Name)
	}
	typed, err := schema.Build(forGo.Machine)
	if err != nil {
		return "", err
	}
	return typed.Version, nil
}

// addFiles adds outputs. Specs may share one, such as duff.h, only if they agree on it.
func (r *Result) addFiles(files []File) error {
	for _, file := range files {
		at := slices.IndexFunc(r.Files, func(other File) bool { return other.Path == file.Path })
		if at < 0 {
			r.Files = append(r.Files, file)
		} else if string(r.Files[at].Content) != string(file.Content) {
			return fmt.Errorf("two specs would both render %s: rename one", file.Path)
		}
	}
	return nil
}
