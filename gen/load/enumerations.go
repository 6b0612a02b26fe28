package load

import (
	"go/ast"
	"go/token"
	"go/types"
)

// IsEnumerated reports whether c is declared, in this package, in a group that uses iota.
func (p *Package) IsEnumerated(c *types.Const) bool {
	if p.enumerated == nil {
		p.enumerated = map[types.Object]bool{}
		for _, file := range p.unit.files() {
			for node := range ast.Preorder(file) {
				if group, ok := node.(*ast.GenDecl); ok && group.Tok == token.CONST && p.usesIota(group) {
					for _, name := range declaredNames(group) {
						p.enumerated[p.Info.Defs[name]] = true
					}
				}
			}
		}
	}
	return p.enumerated[c]
}

func (p *Package) usesIota(group *ast.GenDecl) bool {
	for node := range ast.Preorder(group) {
		if id, ok := node.(*ast.Ident); ok && p.Info.Uses[id] == types.Universe.Lookup("iota") {
			return true
		}
	}
	return false
}
