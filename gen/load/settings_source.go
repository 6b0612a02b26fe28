package load

// A generator's codecs:, register: and copy: are type-checked in a method, with
// a block for each codec:
//
//	func (duffgen_g *Name[_]) duffgen_settings() {
//		{
//			_ = func(v Type) As { return save }
//			_ = func(v As) {
//				world := duffgen_g.duffgen_env_world()
//				func(...interface{}) {}(load)
//			}
//		}
//		_ = (registered)
//		var _ (copied)
//	}

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/spec"
)

const envGetter = reserved + "env_"

// A settingsDraft is the parsed form of what writeSettings wrote.
type settingsDraft struct {
	decl   *ast.FuncDecl
	codecs []*spec.Codec
}

func (c cutter) expr(text spec.Text) piece {
	p := c.checked("var _ = (%s)", c.cut(text))
	if strings.TrimSpace(text.Value) == "" {
		c.findings.Addf(text.Pos, "this needs some Go")
	}
	return p
}

// writeSettings returns nil for a generator that needs no such method.
func (c cutter) writeSettings(s *source, file *spec.File, g *spec.Generator) *settingsDraft {
	codecs, register, copies := slices.Concat(g.Codecs, file.Codecs), slices.Concat(g.Register, file.Register), slices.Concat(g.Copy, file.Copy)
	if g.InProcess || len(codecs)+len(register)+len(copies) == 0 {
		return nil
	}
	d := new(settingsDraft)
	s.anchor(g.Name)
	s.fill("func (%[1]sg *%[2]s) %[1]ssettings() {\n", reserved, g.Name.Value)
	for i, codec := range codecs {
		load := c.expr(codec.Load)
		free := c.freeIn(load)
		// A codec of the whole spec is for the generators with the env that it needs.
		suits := func(g *spec.Generator) bool { return hasEnvFor(g, file, free) }
		if i >= len(g.Codecs) && !suits(g) && slices.ContainsFunc(file.Generators, suits) {
			continue
		}
		d.codecs = append(d.codecs, codec)
		as := c.typ(codec.As)
		s.write("{\n_ = func(v %s) (%s) { return %s }\n_ = func(v %s) {\n", c.typ(codec.Type), as, c.expr(codec.Save), as)
		for _, env := range g.Env {
			if slices.Contains(free, env.Value) {
				s.anchor(env)
				s.fill("%[1]s := %[2]sg.%[3]s%[1]s()\n", env.Value, reserved, envGetter)
			}
		}
		s.write("func(...interface{}) {}(%s)\n}\n}\n", load)
	}
	for _, item := range register {
		s.write("_ = (%s)\n", c.expr(item))
	}
	for _, item := range copies {
		s.write("var _ (%s)\n", c.typ(item))
	}
	s.fill("}\n")
	return d
}

func hasEnv(g *spec.Generator, name string) bool {
	return slices.ContainsFunc(g.Env, func(env spec.Text) bool { return env.Value == name })
}

// hasEnvFor reports whether g has each of names that is env anywhere in file.
func hasEnvFor(g *spec.Generator, file *spec.File, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		return !hasEnv(g, name) && slices.ContainsFunc(file.Generators, func(other *spec.Generator) bool { return hasEnv(other, name) })
	})
}

// freeIn returns the names other than v that an expression uses.
func (c cutter) freeIn(p piece) (names []string) {
	if p.code == "" {
		return nil
	}
	if file := c.parse(func(s *source) { s.write("var v = (%s)", p) }); file != nil {
		for _, id := range freeNames(file) {
			names = append(names, id.Name)
		}
	}
	return names
}

func attachSettings(drafts []*draft, decls []ast.Decl) {
	for _, d := range drafts {
		if d.settings != nil {
			d.settings.decl, decls = decls[0].(*ast.FuncDecl), decls[1:]
		}
	}
}

// completeReceivers adds the type parameters, which for a func: are not known
// when the method is written.
func (u *unit) completeReceivers() {
	for _, d := range u.drafts() {
		if d.settings == nil || len(d.typeParams()) == 0 {
			continue
		}
		receiver := d.settings.decl.Recv.List[0].Type.(*ast.StarExpr)
		end := receiver.End()
		instance := &ast.IndexListExpr{X: receiver.X, Lbrack: end, Rbrack: end}
		for range d.typeParams() {
			instance.Indices = append(instance.Indices, &ast.Ident{NamePos: end, Name: "_"})
		}
		receiver.X = instance
	}
}

// isRegisteredType reports whether err only says that an item of register: is a
// type. It may be one, or a value.
func (u *unit) isRegisteredType(err types.Error) bool {
	return strings.HasSuffix(err.Msg, "is not an expression") && slices.ContainsFunc(u.drafts(), func(d *draft) bool {
		return d.settings != nil && slices.ContainsFunc(d.settings.decl.Body.List, func(stmt ast.Stmt) bool {
			assign, ok := stmt.(*ast.AssignStmt)
			return ok && contains(stmt, err.Pos) && u.pkg.Info.Types[assign.Rhs[0]].IsType()
		})
	})
}
