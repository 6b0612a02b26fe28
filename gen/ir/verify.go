package ir

import "fmt"

// Verify checks what every pass relies on: that no node is in the tree twice,
// that each has a type, and that jumps stay within their function.
func Verify(p *Program) error {
	seen := map[*Expr]bool{}
	for _, f := range p.Funcs {
		var fault error
		fail := func(format string, args ...any) { fault = fmt.Errorf(format, args...) }
		placed := map[*Stmt]bool{}
		Walk(f.Body, func(s *Stmt) {
			if placed[s] {
				fail("a statement is in the tree twice")
			}
			placed[s] = true
		})
		for s := range placed {
			if s.Target != nil && !placed[s.Target] {
				fail("a jump leaves its function")
			}
		}
		WalkExprs(f.Body, func(e *Expr) {
			switch {
			case seen[e]:
				fail("%v is in the tree twice", e)
			case e.Type == nil:
				fail("%v has no type", e)
			case e.Op == OpVar && e.Var.Role == Local && e.Var.Owner == nil:
				fail("%v has no owner", e)
			}
			seen[e] = true
		})
		if fault != nil {
			return fmt.Errorf("%w, in\n%v", fault, f)
		}
	}
	return nil
}
