package load

import (
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/spec"
)

// findExterns finds the package's function for each signature under extern.
func (u *unit) findExterns(g *Generator) {
	for _, text := range slices.Concat(g.Spec.Source.Extern, g.Source.Extern) {
		offset := 0
		for line := range strings.Lines(text.Value) {
			if entry := text.Slice(offset, offset+len(line)).TrimSpace(); entry.Value != "" && !strings.HasPrefix(entry.Value, "//") {
				u.findExtern(g, entry)
			}
			offset += len(line)
		}
	}
}

func (u *unit) findExtern(g *Generator, entry spec.Text) {
	name, signature, hasSignature := strings.Cut(strings.TrimPrefix(entry.Value, "func "), "(")
	name = strings.TrimSpace(name)
	fn, ok := u.pkg.Types.Scope().Lookup(name).(*types.Func)
	if !ok || fn.Signature().TypeParams().Len() > 0 {
		u.findings.Addf(entry.Pos, "package %s has no function %s", u.name, name).
			Notef("the Go target calls the package's own: write one, in a Go file or under declarations")
		return
	}
	if hasSignature {
		written, err := types.Eval(u.pkg.Fset, u.pkg.Types, fn.Pos(), "func("+signature)
		if err != nil || !types.Identical(written.Type, fn.Type()) {
			u.findings.Addf(entry.Pos, "this is not the signature of the package's %s, which is %s", name, types.TypeString(fn.Type(), u.pkg.Qualifier))
			return
		}
	}
	g.Externs = append(g.Externs, fn)
}
