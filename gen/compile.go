package gen

import (
	"cmp"

	"github.com/duffgen/duffgen/gen/c"
	"github.com/duffgen/duffgen/gen/carry"
	"github.com/duffgen/duffgen/gen/golang"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/gen/lower"
	"github.com/duffgen/duffgen/spec/diag"
	"github.com/duffgen/duffgen/templates"
)

// compileSpec takes each generator of a spec through the stages.
func (r *Result) compileSpec(pkg *load.Package, s *load.Spec, versions *history, cfg Config) ([]File, error) {
	folder, err := templatesOf(s.Source, cfg)
	if err != nil {
		return nil, err
	}
	if folder != nil {
		r.TemplateDirs = append(r.TemplateDirs, folder.Dirs...)
	} else if cfg.Locks {
		r.noteLostTemplates(s.Source.Path)
	}
	out := golang.NewOutput(pkg, s, folder.Set(templates.Go))
	plans := map[*load.Generator]*layout.Plan{}
	var findings diag.List
	for _, generator := range s.Generators {
		if cfg.Only != "" && cfg.Only != generator.Source.Name.Value {
			continue
		}
		if g := generator.Source; g.InProcess && (g.Durable || len(g.Migrate) > 0) {
			findings.Addf(g.Name.Pos, "%s has snapshot: false, so durable: and migrate: would have no effect", g.Name.Value)
		}
		newName := out.Namer(generator)
		program, err := lower.Lower(pkg, generator, lower.Options{NewName: newName, Optimise: !cfg.Unoptimised})
		if err == nil {
			for _, call := range program.Overruns {
				r.Overruns.Addf(cmp.Or(pkg.Position(call.Pos), generator.Source.Name.Pos), "%s cannot pause during this call of %s", generator.Source.Name.Value, call.Callee)
			}
			plans[generator], err = layout.New(pkg, generator, program, layout.Options{Optimise: !cfg.Unoptimised, NewName: newName})
		}
		if err == nil && !cfg.SkipFiles {
			out.Add(generator, plans[generator], func(current carry.Version) *lock.Generator { return versions.advance(generator.Source, current) })
		} else if err := addFindings(&findings, err); err != nil {
			return nil, err
		}
	}
	text, err := out.Bytes()
	if err := cmp.Or(addFindings(&findings, err), findings.Err()); err != nil {
		return nil, err
	}
	added, err := r.describeAndAdd(pkg, s, plans, folder, cfg)
	if err != nil || cfg.SkipFiles {
		return nil, err
	}
	pasts := map[*load.Generator]c.Past{}
	for _, generator := range s.Generators {
		pasts[generator] = c.Past{History: versions.after.Generator(generator.Source.Name.Value), Planned: out.UpgradeOf(generator)}
	}
	firmware, err := compileC(pkg, s, plans, pasts, folder, cfg)
	if err != nil {
		return nil, err
	}
	if cfg.Templates != "" && (folder.Changes(templates.Go) || folder.Changes(templates.C) && len(firmware) > 0) {
		text = append(text, "\n"+flagMark+"\n"...)
	}
	files := append([]File{{Path: load.OutputPath(s.Source.Path), Content: text}}, firmware...)
	return append(files, added...), checkHeaders(files, folder)
}

// describeAndAdd describes a spec if anything needs that, and returns its added outputs.
func (r *Result) describeAndAdd(pkg *load.Package, s *load.Spec, plans map[*load.Generator]*layout.Plan, folder *templates.Folder, cfg Config) ([]File, error) {
	adds := folder != nil && len(folder.Outputs) > 0 && !cfg.SkipFiles
	if !adds && !cfg.Describe {
		return nil, nil
	}
	described, err := describeSpec(pkg, s, plans)
	if err != nil {
		return nil, err
	}
	if cfg.Describe {
		r.Descriptions = append(r.Descriptions, Description{s.Source.Path, described, folder})
	}
	if !adds {
		return nil, nil
	}
	return renderAdded(folder, s.Source.Path, described)
}
