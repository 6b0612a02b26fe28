package lower

import (
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// facts are what the program, as it stands, does with each variable.
type facts struct {
	// writes counts the assignments that are not part of a declaration.
	writes    map[*ir.Var]int
	addressed map[*ir.Var]bool
	// zeroed holds the variables that are declared without a value.
	zeroed map[*ir.Var]bool
	users  map[*ir.Var][]*ir.Func
	// captures has the variables of enclosing functions, state and env included,
	// that a closure or those inside it use, in the order of first use.
	captures map[*ir.Func][]*ir.Var
}

func (l *lowering) facts() *facts {
	known := &facts{
		writes: map[*ir.Var]int{}, addressed: map[*ir.Var]bool{}, zeroed: map[*ir.Var]bool{},
		users: map[*ir.Var][]*ir.Func{}, captures: map[*ir.Func][]*ir.Var{},
	}
	for _, f := range l.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			for _, lhs := range s.Lhs {
				if v := lhs.Root(); !slices.Contains(s.Vars, v) {
					known.writes[v]++
				}
			}
			if s.Kind == ir.Declare {
				known.zeroed[s.Vars[0]] = true
			}
		})
		for _, v := range f.Results {
			known.writes[v]++
		}
		known.noteUses(f)
	}
	return known
}

func (known *facts) noteUses(f *ir.Func) {
	borrowed := map[*ir.Expr]bool{}
	ir.WalkExprs(f.Body, func(e *ir.Expr) {
		for i, arg := range e.Args {
			if arg.Op == ir.OpSlice && onlyBorrows(e, i) {
				borrowed[arg] = true
			}
		}
		if v := e.Addressed(); borrowed[e] {
			known.writes[v]++
		} else if v != nil {
			known.addressed[v] = true
		}
		if e.Op != ir.OpVar || e.Var.Role == ir.Register {
			return
		}
		v := e.Var
		if users := known.users[v]; len(users) > 0 && users[len(users)-1] == f {
			return
		}
		known.users[v] = append(known.users[v], f)
		for _, closure := range between(f, v) {
			if !slices.Contains(known.captures[closure], v) {
				known.captures[closure] = append(known.captures[closure], v)
			}
		}
	})
}

// onlyBorrows reports whether e is done with the slice in operand i once it has
// been evaluated.
func onlyBorrows(e *ir.Expr, i int) bool {
	switch e.Op {
	case ir.OpBuiltin:
		return e.Text == "copy" || e.Text == "len" || e.Text == "cap" || e.Text == "clear" ||
			e.Text == "append" && e.Spread && i == 1
	case ir.OpConvert:
		return ir.Is(e.Type, types.IsString)
	}
	return false
}

// between returns the closures that stand between a use of v in f and the
// function that owns v.
func between(f *ir.Func, v *ir.Var) (closures []*ir.Func) {
	for ; f != v.Owner; f = f.Parent {
		if f.Parent == nil {
			if v.Role == ir.Local {
				return nil // the exit of a forwarded range, which is not in scope
			}
			break
		}
		closures = append(closures, f)
	}
	return closures
}

// stable reports whether v keeps the value that it was declared with.
func (known *facts) stable(v *ir.Var) bool {
	return v.Role != ir.State && known.writes[v] == 0 && !known.addressed[v]
}

// plain reports whether only its owner can see v.
func (known *facts) plain(v *ir.Var) bool {
	return v.Role == ir.Local && !known.addressed[v] &&
		!slices.ContainsFunc(known.users[v], func(f *ir.Func) bool { return f != v.Owner })
}
