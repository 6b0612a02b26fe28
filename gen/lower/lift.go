package lower

import (
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
)

// Lifting. A closure whose calls are all known needs no value. The variables
// that hold it go away, and it finds what it captured in the machine's fields:
//
//	n := 0                         g.n = 0
//	tick := func() { n++ }         g.tick()
//	tick()
//
// That needs the captured variables to have one place, so their function must
// not be recursive, and it needs each caller to have the machine at hand.
// Fragments, most deferred closures and most range bodies qualify.
//
// A closure that captures nothing, as yield does, is a constant. Its variables
// go away even if it is also needed as a value.

func (l *lowering) lift() {
	known := l.facts()
	constants := map[*ir.Func]bool{}
	for _, f := range l.Funcs {
		if f.Form == ir.Literal && f.Suspends && !slices.ContainsFunc(known.captures[f], isLocal) {
			constants[f] = true
		}
	}
	holders, valued := l.holders(constants, func(*ir.Var) bool { return true })
	l.dissolve(holders)
	for f := range constants {
		if !valued[f] {
			f.Form = ir.Lifted
		}
	}

	known = l.facts()
	lifted := map[*ir.Func]bool{}
	for _, f := range l.Funcs {
		if f.Form == ir.Literal && !constants[f] {
			lifted[f] = true
		}
	}
	holders, valued = l.holders(lifted, func(v *ir.Var) bool {
		return known.writes[v] == 0 || known.writes[v] == 1 && known.zeroed[v]
	})
	for f := range lifted {
		if !valued[f] {
			f.Form = ir.Lifted
		}
	}
	l.demote(known, holders, constants)
	for v, f := range holders {
		if f.Form != ir.Lifted {
			delete(holders, v)
		}
	}
	l.dissolve(holders)
	l.chooseRecords()
}

func isLocal(v *ir.Var) bool { return v.Role == ir.Local }

// holders returns the variables that only ever hold one of candidates, and the
// candidates that are needed as values.
func (l *lowering) holders(candidates map[*ir.Func]bool, suits func(*ir.Var) bool) (holders map[*ir.Var]*ir.Func, valued map[*ir.Func]bool) {
	holders, valued = map[*ir.Var]*ir.Func{}, map[*ir.Func]bool{}
	for v, set := range l.flow.Vars {
		if f := set.Only(); candidates[f] && v.Role == ir.Local && !slices.Contains(v.Owner.Results, v) && suits(v) {
			holders[v] = f
			continue
		}
		for _, f := range set.Funcs {
			valued[f] = true
		}
	}
	for f := range l.flow.Escapes {
		valued[f] = true
	}
	return holders, valued
}

// demote makes Literals again of the closures that cannot be lifted after all.
func (l *lowering) demote(known *facts, holders map[*ir.Var]*ir.Func, constants map[*ir.Func]bool) {
	hasMachine := func(f *ir.Func) bool { return f.Suspends || f.Form == ir.Lifted }
	// A closure that is a value can outlive the call whose variables it sees.
	reaches := func(f *ir.Func, v *ir.Var) bool {
		return !slices.ContainsFunc(between(f, v), func(c *ir.Func) bool { return c.Form != ir.Lifted })
	}
	for changed := true; changed; {
		changed = false
		require := func(f *ir.Func, holds bool) {
			if f.Form == ir.Lifted && !holds {
				f.Form, changed = ir.Literal, true
			}
		}
		for v, f := range holders {
			for _, user := range known.users[v] {
				require(f, hasMachine(user) && reaches(user, v))
			}
		}
		for _, f := range l.Funcs {
			if f.Form != ir.Lifted || constants[f] {
				continue
			}
			require(f, hasMachine(f.Parent))
			for _, v := range known.captures[f] {
				if held := holders[v]; isLocal(v) && (held == nil || held.Form != ir.Lifted) {
					require(f, v.Owner.Suspends && v.Owner.Cycle == 0 && reaches(f, v))
				}
			}
		}
	}
}

// dissolve removes the variables that hold known closures.
func (l *lowering) dissolve(holders map[*ir.Var]*ir.Func) {
	for _, f := range l.Funcs {
		f.Body = ir.Rewrite(f.Body, func(s *ir.Stmt) []*ir.Stmt {
			if s.Kind != ir.Declare && s.Kind != ir.Assign {
				return []*ir.Stmt{s}
			}
			s.Vars = slices.DeleteFunc(s.Vars, func(v *ir.Var) bool { return holders[v] != nil })
			for i := len(s.Lhs) - 1; i >= 0; i-- {
				if holders[s.Lhs[i].Var] == nil {
					continue
				}
				if s.Lhs[i] = ir.Blank(); len(s.Lhs) == len(s.Args) && isPlain(s.Args[i]) {
					s.Lhs, s.Args = slices.Delete(s.Lhs, i, i+1), slices.Delete(s.Args, i, i+1)
				}
			}
			if len(s.Vars)+len(s.Lhs) == 0 {
				return nil
			}
			return []*ir.Stmt{s}
		})
	}
	l.eachExpr(func(_ *ir.Func, e *ir.Expr) {
		if f := holders[e.Var]; f != nil {
			e.Op, e.Var, e.Func = ir.OpFunc, nil, f
		}
		if e.Op != ir.OpCall || e.Call.Direct() == nil {
			return
		}
		callee := e.Call.Direct()
		if callee.Form == ir.Lifted && isPlain(e.Args[0]) {
			e.Args[0] = ir.FuncValue(callee)
		}
		for i, arg := range e.Args[1:min(len(e.Args), len(callee.Params)+1)] {
			if holders[callee.Params[i]] != nil && isPlain(arg) {
				e.Args[1+i] = ir.Nil()
			}
		}
	})
}

// chooseRecords gives a record to each remaining closure that suspends, or that
// a snapshot may have to hold.
func (l *lowering) chooseRecords() {
	fleeting := map[*ir.Func]bool{}
	for _, f := range l.Funcs {
		kept := map[*ir.Expr]bool{}
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Kind == ir.Defer && s.Func.Suspends {
				kept[s.Args[0]] = true
			}
		})
		ir.WalkExprs(f.Body, func(e *ir.Expr) {
			if e.Op != ir.OpCall || kept[e] {
				return
			}
			for i, arg := range e.Args {
				if arg.Op == ir.OpFunc && (i == 0 || l.onlyCalls(e)) {
					fleeting[arg.Func] = true
				}
			}
		})
	}
	for _, f := range l.Funcs {
		if f.Form == ir.Literal && (f.Suspends || !l.gen.Source.InProcess && !fleeting[f]) {
			f.Form, f.Record = ir.Recorded, ir.NewType(l.pkg.Types, l.NewName(ir.Identifier(f.Name)), l.gen.TypeParams)
			f.Self = f.Temp("closure", types.NewPointer(f.Record))
		}
	}
}

// onlyCalls reports whether call goes to another package's function that, like
// slices.SortFunc, gives back nothing that could hold its callback.
func (l *lowering) onlyCalls(call *ir.Expr) bool {
	fn, ok := call.Args[0].Obj.(*types.Func)
	return ok && call.Args[0].Op == ir.OpGlobal && fn.Pkg() != l.pkg.Types && load.Constructed(fn) == nil &&
		!slices.ContainsFunc(ir.Values(call.Type), func(t types.Type) bool { return ir.SignatureOf(t) != nil || ir.StructOf(t) != nil })
}
