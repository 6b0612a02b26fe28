package load

import (
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// neededBuiltins are the predeclared names that generated code cannot do without.
var neededBuiltins = []string{
	"len", "cap", "append", "new", "make", "complex", "nil", "true", "false", "iota", "panic", "recover",
	"error", "bool", "string", "byte", "rune", "int", "int8", "int16", "int32", "int64",
	"uint", "uint8", "uint16", "uint32", "uint64", "uintptr", "float32", "float64", "complex64", "complex128",
}

// generatedNames returns the package-level names of a generator's API.
func generatedNames(g *spec.Generator) []string {
	name := g.Name.Value
	names := []string{name, NewName(name)}
	if !g.Receives.IsSet() {
		names = append(names, SeqName(name))
	}
	if !g.InProcess {
		names = append(names, RestoreName(name))
	}
	return names
}

// checkNames finds the package-level names that generated code cannot live with.
func (u *unit) checkNames() {
	for _, file := range u.written() {
		for _, decl := range file.Decls {
			for _, id := range declaredNames(decl) {
				u.declared[id.Name] = id
				u.checkNotNeeded(id.Name, u.pkg.Position(id.Pos()))
			}
		}
	}
	owners := map[string]*spec.Generator{}
	for _, d := range u.drafts() {
		g := d.source
		u.checkNotNeeded(g.Name.Value, g.Name.Pos)
		for _, name := range generatedNames(g) {
			if id := u.declared[name]; id != nil {
				u.findings.Addf(g.Name.Pos, "generator %s needs the name %s, which the package already declares", g.Name.Value, name).
					Notef("it is declared at %s", brief(u.pkg.Position(id.Pos()))).
					Notef("rename one of them")
				break
			}
			if other := owners[name]; other != nil {
				u.findings.Addf(g.Name.Pos, "generator %s needs the name %s, and so does generator %s at %s",
					g.Name.Value, name, other.Name.Value, brief(other.Name.Pos)).Notef("rename one of them")
				break
			}
			owners[name], u.generated[name] = g, true
		}
	}
}

func (u *unit) checkNotNeeded(name string, pos diag.Pos) {
	if slices.Contains(neededBuiltins, name) {
		u.findings.Addf(pos, "%s hides Go's own %s, which generated code needs", name, name).Notef("rename it")
	} else if strings.HasPrefix(name, reserved) {
		u.findings.Addf(pos, "names that start with %s are reserved for generated code", reserved).Notef("rename %s", name)
	}
}

// checkMembers finds the state fields, and the user's own methods, that are
// named like a method of the stubs.
func (u *unit) checkMembers(stubs *ast.File) {
	generated := map[string]bool{}
	for _, decl := range functions([]*ast.File{stubs}) {
		generated[functionName(decl)] = true
	}
	report := func(what, generator string, pos token.Pos, name string) {
		u.findings.Addf(u.pkg.Position(pos), "%s %s has the name of a generated method of %s", what, name, generator).Notef("rename it")
	}
	for _, d := range u.drafts() {
		if d.holder == nil {
			continue
		}
		for _, id := range stateNames(d.holder.state) {
			if generated[d.source.Name.Value+"."+id.Name] {
				report("state field", d.source.Name.Value, id.Pos(), id.Name)
			}
		}
	}
	for _, decl := range functions(u.written()) {
		if name := functionName(decl); generated[name] {
			generator, _, _ := strings.Cut(name, ".")
			report("method", generator, decl.Name.Pos(), decl.Name.Name)
		}
	}
}

// brief names a place in the folder that a finding is about.
func brief(pos diag.Pos) string {
	return fmt.Sprintf("%s:%d:%d", filepath.Base(pos.File), pos.Line, pos.Col)
}
