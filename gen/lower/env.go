package lower

import (
	"go/types"

	"github.com/duffgen/duffgen/gen/ir"
)

// bindEnv replaces each parameter that is always given the same env param by
// that param, which a snapshot leaves out:
//
//	func walk(fsys fs.FS, dir string)   =>   func walk(_ fs.FS, dir string)
//		fs.ReadDir(fsys, dir)                    fs.ReadDir(env.fsys, dir)
func (l *lowering) bindEnv() {
	known := l.facts()
	l.refuseEnvWrites()
	given := map[*ir.Var][]*ir.Expr{}
	l.eachExpr(func(_ *ir.Func, e *ir.Expr) {
		if e.Op != ir.OpCall {
			return
		}
		for _, f := range e.Call.Callees {
			for i, param := range f.Params {
				arg := ir.Blank()
				if len(e.Args) == len(f.Params)+1 && f.Suspends && !l.flow.Escapes[f] && known.stable(param) {
					arg = e.Args[1+i]
				}
				given[param] = append(given[param], arg)
			}
		}
	})

	aliases := map[*ir.Var]*ir.Var{}
	for _, env := range l.Env {
		if known.stable(env) {
			for alias := range aliasesOf(env, given) {
				aliases[alias] = env
			}
		}
	}
	l.eachExpr(func(_ *ir.Func, e *ir.Expr) {
		if env := aliases[e.Var]; env != nil {
			e.Var = env
		}
	})
	if l.gen.Source.InProcess {
		return
	}
	for _, f := range l.Funcs {
		for _, param := range f.Params {
			if param.NeedsEnv && aliases[param] == nil && len(given[param]) > 0 {
				l.errorf(given[param][0].Pos, "%s is an env param of %s, so it must always be given the same env param of %s",
					param.Name, f.Name, l.Root.Name).Notef("a restore could not give it again; pass an env param, or set `snapshot: false`")
			}
		}
	}
}

// aliasesOf returns the largest set of parameters that are given only env or
// each other.
func aliasesOf(env *ir.Var, given map[*ir.Var][]*ir.Expr) map[*ir.Var]bool {
	aliases := map[*ir.Var]bool{}
	for param := range given {
		if types.Identical(param.Type, env.Type) {
			aliases[param] = true
		}
	}
	for shrunk := true; shrunk; {
		shrunk = false
		for param := range aliases {
			for _, arg := range given[param] {
				if arg.Op != ir.OpVar || arg.Var != env && !aliases[arg.Var] {
					delete(aliases, param)
					shrunk = true
				}
			}
		}
	}
	return aliases
}

func (l *lowering) refuseEnvWrites() {
	if l.gen.Source.InProcess {
		return
	}
	for _, f := range l.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			for _, lhs := range s.Lhs {
				if v := lhs.Root(); v != nil && v.Role == ir.Env {
					l.errorf(s.Pos, "cannot assign to %s: it is an env param, so the change would be lost on restore", v.Name).
						Notef("keep what changes in a variable of its own, or take %s out of env", v.Name)
				}
			}
		})
		ir.WalkExprs(f.Body, func(e *ir.Expr) {
			if v := e.Addressed(); v != nil && v.Role == ir.Env {
				l.errorf(e.Pos, "cannot take the address of %s: it is an env param, so a change to it would be lost on restore", v.Name).
					Notef("make the param a pointer or a slice, or take %s out of env", v.Name)
			}
		})
	}
}
