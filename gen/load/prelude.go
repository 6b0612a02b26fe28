package load

import (
	_ "embed" // for the prelude
	"go/token"
	"go/types"
	"strings"
)

//go:embed prelude.go.txt
var preludeText []byte

// Prelude returns the function duffgen_NAME of the prelude, or nil. The prefix
// may be left out.
func (p *Package) Prelude(name string) *types.Func {
	fn, _ := p.Types.Scope().Lookup(reserved + strings.TrimPrefix(name, reserved)).(*types.Func)
	return fn
}

// InPrelude reports whether pos is in the prelude.
func (p *Package) InPrelude(pos token.Pos) bool {
	return p.prelude.FileStart <= pos && pos <= p.prelude.FileEnd
}

// importIntoPrelude uses names that no declaration of the package clashes with.
func (u *unit) importIntoPrelude() {
	file := u.pkg.prelude
	file.Name.Name = u.name
	added := map[string]bool{}
	for _, id := range qualifiers(file) {
		importPath := u.impliedPath(id.Name)
		if importPath == "" {
			continue
		}
		id.Name = reserved + "import_" + id.Name
		if !added[importPath] {
			added[importPath] = true
			addImport(file, id.Name, importPath, file.Package)
		}
	}
}
