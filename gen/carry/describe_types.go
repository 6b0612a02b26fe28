package carry

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/schema"
)

// constants lists those of the saved types that the standard library does not
// declare: it does not renumber its own.
func (d *describer) constants(typed *schema.Typed) {
	var local []*types.Const
	for _, root := range d.plan.Program.Syntax {
		for node := range ast.Preorder(root) {
			id, _ := node.(*ast.Ident)
			if c, ok := d.info.Defs[id].(*types.Const); ok && c.Name() != "_" {
				local = append(local, c)
			}
		}
	}
	for i, t := range typed.GoTypes {
		named, ok := t.(*types.Named)
		if !ok || !typed.Types[i].Kind.Basic() && typed.Types[i].Kind != schema.Proxy {
			continue
		}
		pkg := named.Obj().Pkg()
		if host, _, _ := strings.Cut(pkg.Path(), "/"); pkg != d.plan.Package && !strings.Contains(host, ".") && !strings.HasPrefix(d.plan.Package.Path()+"/", host+"/") {
			continue
		}
		var declared []*types.Const
		for _, name := range pkg.Scope().Names() {
			if c, ok := pkg.Scope().Lookup(name).(*types.Const); ok {
				declared = append(declared, c)
			}
		}
		original := cmp.Or(d.plan.Program.Copies[named.Origin()].Of, named)
		for _, c := range slices.Concat(declared, local) {
			if types.Identical(c.Type(), original) {
				d.Constants = append(d.Constants, Constant{typed.Types[i].Name, c.Name(), c.Val().ExactString()})
			}
		}
	}
}

// enumerations lists the constants of no named type that the code uses and iota numbers.
func (d *describer) enumerations(pkg *load.Package) {
	for _, root := range d.plan.Program.Syntax {
		for node := range ast.Preorder(root) {
			id, _ := node.(*ast.Ident)
			c, ok := d.info.Uses[id].(*types.Const)
			if !ok {
				continue
			}
			constant := Constant{Name: c.Name(), Value: c.Val().ExactString()}
			if _, plain := c.Type().(*types.Basic); plain && pkg.IsEnumerated(c) && !slices.Contains(d.Constants, constant) {
				d.Constants = append(d.Constants, constant)
			}
		}
	}
}

// dynamic lists the type arguments, and the types that can be in an interface that is saved.
func (d *describer) dynamic(typed *schema.Typed) {
	candidates := slices.Clone(d.plan.Dynamic)
	for _, listed := range d.plan.Settings.Types {
		candidates = append(candidates, listed.Type)
	}
	candidates = slices.DeleteFunc(candidates, func(t types.Type) bool {
		return !slices.ContainsFunc(typed.GoTypes, func(saved types.Type) bool {
			return saved != nil && types.IsInterface(saved) && types.AssignableTo(t, saved)
		})
	})
	for _, t := range slices.Concat(candidates, d.plan.Settings.Arguments) {
		// The basic types are built in.
		if index := typed.Index(t); index > 1 && !schema.Kind(typed.Types[index].Name).Basic() && !slices.Contains(d.Dynamic, index) {
			d.Dynamic = append(d.Dynamic, index)
		}
	}
}
