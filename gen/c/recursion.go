package c

import (
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// A helper that recurses uses the C stack, which cannot grow. It is told how
// deep it is, and fails past DUFF_MAX_CALL_DEPTH, so that no input and no
// snapshot decides how much stack is used.

const depthParam = "duff_depth"

// reaches reports whether a call of from can lead to another call of to.
func (g *generator) reaches(from, to *ir.Func) bool {
	if g.reached[from] == nil {
		seen := map[*ir.Func]bool{}
		for todo := []*ir.Func{from}; len(todo) > 0; todo = todo[1:] {
			ir.WalkExprs(todo[0].Body, func(e *ir.Expr) {
				if e.Op == ir.OpFunc && !seen[e.Func] {
					seen[e.Func], todo = true, append(todo, e.Func)
				}
			})
		}
		g.reached[from] = seen
	}
	return g.reached[from][to]
}

// depthFor returns the argument, if any, that tells callee how deep it is.
func (p *printer) depthFor(callee *ir.Func) []string {
	switch {
	case callee == nil || !p.reaches(callee, callee):
		return nil
	case p.source != nil && p.reaches(callee, p.source):
		return []string{depthParam + " + 1"}
	}
	return []string{"0"}
}

// checkDeferLoops refuses a defer that a goto can run again: a helper has room for one call of it.
func (g *generator) checkDeferLoops(f *ir.Func) {
	var passed []*ir.Stmt
	ir.Walk(f.Body, func(s *ir.Stmt) {
		if s.Kind == ir.Label || s.Kind == ir.Defer {
			passed = append(passed, s)
		} else if at := slices.Index(passed, s.Target); s.Kind == ir.Goto && at >= 0 {
			for _, repeated := range passed[at:] {
				if repeated.Kind == ir.Defer {
					g.moveTo(repeated.Pos)
					g.refuseDeferInLoop()
				}
			}
		}
	})
}

func (o *Output) refuseDeferInLoop() {
	o.refuse("a defer in a loop", "move the loop's body into a fragment")
}
