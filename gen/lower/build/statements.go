package build

import (
	"go/types"
	"maps"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec"
)

// Statements builds code that stands outside gen, such as a migrate body, and
// all that it calls. The Root takes given and changed, and returns changed. The
// error is a diag.List.
func Statements(pkg *load.Package, gen *load.Generator, name string, code *load.Statements, given, changed []*types.Var) (*ir.Program, error) {
	wider, info := *pkg, *pkg.Info
	wider.Info = &info
	info.Types, info.Instances = merged(info.Types, code.Info.Types), merged(info.Instances, code.Info.Instances)
	info.Defs, info.Uses = merged(info.Defs, code.Info.Defs), merged(info.Uses, code.Info.Uses)
	info.Implicits, info.Selections = merged(info.Implicits, code.Info.Implicits), merged(info.Selections, code.Info.Selections)

	b := New(&wider, gen, func(hint string) string { return name + " " + hint })
	b.Whole = true
	r := b.newRound()
	f, s := r.newFunc(name, code.Block.Pos(), nil), r.newScope(name, nil, nil)
	s.enter(f, spec.Opaque)
	for _, v := range given {
		f.Params = append(f.Params, s.declare(v))
	}
	for _, v := range changed {
		result := s.declare(v)
		param := f.Temp(v.Name(), result.Type)
		f.Params, f.Results = append(f.Params, param), append(f.Results, result)
		f.Body = append(f.Body, ir.Set(ir.Ref(result), ir.Ref(param)))
	}
	f.Body = append(f.Body, s.stmts(code.Block.List)...)
	r.drain()
	r.prog.Root = f
	return r.prog, r.findings.Err()
}

func merged[K comparable, V any](a, b map[K]V) map[K]V {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both
}
