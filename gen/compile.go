package gen

import (
	"cmp"
	"errors"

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
	set, err := templates.Parse("go")
	if err != nil {
		return nil, err
	}
	out := golang.NewOutput(pkg, s, set)
	plans := map[*load.Generator]*layout.Plan{}
	var findings diag.List
	collect := func(err error) error {
		var list diag.List
		if errors.As(err, &list) {
			findings = append(findings, list...)
			return nil
		}
		return err
	}
	for _, generator := range s.Generators {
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
		if err == nil {
			out.Add(generator, plans[generator], func(current carry.Version) *lock.Generator { return versions.advance(generator.Source, current) })
		} else if err := collect(err); err != nil {
			return nil, err
		}
	}
	text, err := out.Bytes()
	if err := collect(err); err != nil {
		return nil, err
	}
	if len(findings) > 0 {
		return nil, findings
	}
	pasts := map[*load.Generator]c.Past{}
	for _, generator := range s.Generators {
		pasts[generator] = c.Past{History: versions.after.Generator(generator.Source.Name.Value), Planned: out.UpgradeOf(generator)}
	}
	firmware, err := compileC(pkg, s, plans, pasts, cfg)
	return append([]File{{Path: load.OutputPath(s.Source.Path), Content: text}}, firmware...), err
}
