package load

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// WithDependents returns the chosen specs, and the others whose generators reach
// a name that those declare. Output copies code and layouts from what it reaches,
// so it goes stale with that. Names are matched as text, which errs towards more.
func (p *Package) WithDependents(chosen func(*Spec) bool) []*Spec {
	if !slices.ContainsFunc(p.Specs, func(s *Spec) bool { return !chosen(s) }) {
		return p.Specs
	}
	// usedBy leads from a name to the names whose declarations mention it.
	usedBy := map[string][]string{}
	link := func(node ast.Node, users ...string) {
		for n := range ast.Preorder(node) {
			if id, ok := n.(*ast.Ident); ok {
				usedBy[id.Name] = append(usedBy[id.Name], users...)
			}
		}
	}
	for _, file := range p.unit.written() {
		for _, decl := range file.Decls {
			link(decl, namesMadeBy(decl)...)
		}
	}
	// A spec stands in the graph under its path.
	var work []string
	for _, s := range p.unit.specs {
		path := s.Source.Path
		for _, decl := range s.holders.Decls {
			link(decl, path)
		}
		for _, d := range s.drafts {
			usedBy[path] = append(usedBy[path], generatedNames(d.source)...)
			if d.function != nil {
				link(d.function, path)
			}
		}
		if chosen(s.Spec) {
			work = append(work, path)
			for _, decl := range s.declarations.Decls {
				work = append(append(work, namesMadeBy(decl)...), p.toldBy(decl)...)
			}
		}
	}
	reached := map[string]bool{"_": true}
	for ; len(work) > 0; work = work[1:] {
		if !reached[work[0]] {
			reached[work[0]] = true
			work = append(work, usedBy[work[0]]...)
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Specs), func(s *Spec) bool { return !reached[s.Source.Path] })
}

// toldBy returns the paths of the specs that a declaration affects without their naming it:
// any may save an error that it declares, and a generic generator the type arguments that it gives.
func (p *Package) toldBy(decl ast.Decl) (paths []string) {
	for _, id := range declaredNames(decl) {
		if v, ok := p.Info.Defs[id].(*types.Var); ok && types.AssignableTo(v.Type(), errorType) {
			for _, s := range p.Specs {
				paths = append(paths, s.Source.Path)
			}
		}
	}
	for node := range ast.Preorder(decl) {
		if id, ok := node.(*ast.Ident); ok && p.Info.Instances[id].TypeArgs.Len() > 0 {
			for _, g := range p.generators {
				if slices.Contains(generatedNames(g.Source), id.Name) {
					paths = append(paths, g.Spec.Source.Path)
				}
			}
		}
	}
	return paths
}

// namesMadeBy counts a method as part of its type.
func namesMadeBy(decl ast.Decl) (names []string) {
	if fn, ok := decl.(*ast.FuncDecl); ok {
		name, _, _ := strings.Cut(functionName(fn), ".")
		return []string{name}
	}
	for _, id := range declaredNames(decl) {
		names = append(names, id.Name)
	}
	return names
}
