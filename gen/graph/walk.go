package graph

import (
	"go/token"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
)

// A position is a statement that is about to run.
type position struct {
	chain *chain
	frame *layout.Frame
	stmt  *ir.Stmt
	facts
}

// A step is a position, with where it leads.
type step struct {
	position
	next []*step
	// stops is the point that it suspends or ends at, if any.
	stops *point
	// reach is filled in by connect.
	reach []target
}

type walker struct {
	*builder
	flow
	steps    map[position]*step
	work     []*step
	defers   map[*ir.Var]uint8
	copies   map[*ir.Var]bool
	finished *point
}

// walk finds the points that the start leads to, and the steps between them. It
// reports whether they were few enough.
func (b *builder) walk() bool {
	w := &walker{
		builder: b, steps: map[position]*step{}, defers: map[*ir.Var]uint8{}, copies: map[*ir.Var]bool{},
		flow: flow{after: map[*ir.Stmt]*ir.Stmt{}, again: map[*ir.Stmt]*ir.Stmt{}, ways: map[*ir.Stmt][]*ir.Stmt{}},
	}
	for _, frame := range b.plan.Frames {
		w.link(frame.Source.Body, nil)
	}
	w.findDefers()
	root := b.plan.Frames[0]
	start := position{chain: &chain{inner: map[*layout.Stop]*chain{}}, frame: root}
	w.fixedPoint(start.chain, layout.StartID).resumes = w.reach(nil, start, root.Source.Body[0])
	for ; len(w.work) > 0 && b.size <= maxSize; w.work = w.work[1:] {
		w.follow(w.work[0])
	}
	return len(w.work) == 0
}

func (w *walker) fixedPoint(root *chain, id int) *point {
	site := w.plan.Sites[id]
	return w.addPoint(root, site, site.Name, kinds[site.Kind], w.saved(site.Saved))
}

// reach adds to list the steps that are like at, but for each of the statements.
func (w *walker) reach(list []*step, at position, stmts ...*ir.Stmt) []*step {
	for _, at.stmt = range stmts {
		if at.stmt == nil {
			continue // layout has removed what cannot be reached
		}
		if w.steps[at] == nil {
			w.steps[at] = &step{position: at}
			w.work = append(w.work, w.steps[at])
		}
		list, w.size = append(list, w.steps[at]), w.size+1
	}
	return list
}

func (w *walker) follow(from *step) {
	at, s, program := from.position, from.stmt, w.plan.Program
	next := w.next(s)
	at.last, at.value = nil, false
	switch s.Kind {
	case ir.Suspend:
		w.suspend(from)
		if !slices.ContainsFunc(s.Args, mayPanic) {
			return
		}
		next = nil
	case ir.Call:
		w.call(from)
		next = nil
	case ir.Return:
		w.leave(from)
	case ir.Label, ir.Block, ir.Goto, ir.Break, ir.Continue:
		from.next = w.reach(nil, from.position, next...)
		return
	case ir.If, ir.Loop:
		if len(s.Args) == 0 {
			break
		}
		if value, ok := w.truth(from.facts, s.Args[0]); ok && value {
			next, at = next[:1], from.position
		} else if ok {
			next, at = next[1:], from.position
		}
	case ir.Assign:
		if program.Stopping != nil && s.Lhs[0].Var == program.Stopping {
			w.finish(from) // nothing suspends from here on
			return
		}
		if s.Tok == token.ASSIGN {
			at.facts = w.assigned(from.facts, s.Lhs, s.Args)
		}
	}
	from.next = w.reach(from.next, at, next...)
	if program.Guarded || s.Kind == ir.Call && s.Target != nil && w.plan.Stops[s].Stacked {
		// Anything may panic, and a recursive call may be too deep.
		at.facts = from.unwinding()
		from.next = w.reach(from.next, at, at.frame.Source.Landing)
	}
}

func mayPanic(item *ir.Expr) bool { return item.Const == nil && item.Op != ir.OpVar }

func (w *walker) suspend(from *step) {
	at, next := from.position, w.after[from.stmt]
	p := w.pointAt(at.chain, w.plan.Stops[at.stmt])
	at.facts = facts{armed: at.armed}
	if from.stops, p.resumes = p, w.reach(p.resumes, at, next); w.plan.Program.Unwinding != nil {
		at.facts = at.unwinding()
		p.resumes = w.reach(p.resumes, at, next)
	}
}

func (w *walker) call(from *step) {
	at, s := from.position, from.stmt
	if stop := w.plan.Stops[s]; !s.Tail && !stop.Stacked {
		at.chain = w.enter(at.chain, stop)
	}
	at.frame, at.last, at.value = w.plan.FrameOf[s.Func], nil, false
	from.next = w.reach(from.next, at, s.Func.Body[0])
}

// leave returns to the last call of the chain, and to every recursive call that
// may have come since.
func (w *walker) leave(from *step) {
	if from.frame.Caller == nil {
		w.finish(from)
		return
	}
	returnTo := func(c *chain, call *layout.Stop) {
		at := position{chain: c, frame: call.Frame, facts: w.assigned(from.facts, call.Stmt.Lhs, from.stmt.Args)}
		from.next = w.reach(from.next, at, w.after[call.Stmt])
	}
	c := from.chain
	if from.frame.Source.Cycle == 0 || slices.Contains(c.call.Callees, from.frame.Func) {
		returnTo(c.outer, c.call)
	}
	if from.frame.Source.Cycle == 0 {
		return
	}
	for _, call := range from.frame.Callers {
		if call.Stacked {
			returnTo(c, call)
		}
	}
}

// finish leaves out the ends that take an unwinding, since every point has one.
func (w *walker) finish(from *step) {
	if from.unwound {
		return
	}
	if w.finished == nil {
		w.finished = w.fixedPoint(w.points[0].chain, layout.FinishedID)
	}
	from.stops = w.finished
}
