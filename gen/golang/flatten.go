package golang

import (
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
)

// Go cannot jump into a block, so the statements that hold a stop, and only
// those, are taken apart into labels and gotos:
//
//	for i < n {             loop:
//		yield(i)                if i >= n { goto loopEnd }
//		i++                     SUSPEND i
//	}                       resume:
//	                            i++
//	                            goto loop
//	                        loopEnd:

// flatCode is the machine's functions as one list of statements.
type flatCode struct {
	plan *layout.Plan
	list []*ir.Stmt
	// frames has the function that each Return and Call belongs to.
	frames map[*ir.Stmt]*layout.Frame
	// breaks and continues have the labels of the statements taken apart.
	breaks, continues map[*ir.Stmt]*ir.Stmt
	// resumes has the label after each stop.
	resumes map[*layout.Stop]*ir.Stmt
	// entries and exits have each function's first label, and the one at which
	// it returns to its caller.
	entries, exits map[*layout.Frame]*ir.Stmt
	split          map[*ir.Stmt]bool
}

func flatten(plan *layout.Plan) *flatCode {
	c := &flatCode{
		plan: plan, frames: map[*ir.Stmt]*layout.Frame{}, breaks: map[*ir.Stmt]*ir.Stmt{}, continues: map[*ir.Stmt]*ir.Stmt{},
		resumes: map[*layout.Stop]*ir.Stmt{}, entries: map[*layout.Frame]*ir.Stmt{}, exits: map[*layout.Frame]*ir.Stmt{},
	}
	for _, frame := range plan.Frames {
		f := frame.Source
		c.entries[frame], c.exits[frame] = ir.NewLabel(f.Name), ir.NewLabel("leave "+f.Name)
		c.split = ir.Containing(f.Body, func(s *ir.Stmt) bool { return s.Kind == ir.Call || s.Kind == ir.Suspend })
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Kind == ir.Return || s.Kind == ir.Call {
				c.frames[s] = frame
			}
		})
		c.emit(c.entries[frame])
		c.stmts(f.Body)
		c.emit(c.exits[frame])
		c.frames[c.exits[frame]] = frame
	}
	return c
}

func (c *flatCode) emit(list ...*ir.Stmt) { c.list = append(c.list, list...) }

func goTo(label *ir.Stmt) *ir.Stmt { return ir.Jump(ir.Goto, label) }

func (c *flatCode) isSplit(list []*ir.Stmt) bool {
	return slices.ContainsFunc(list, func(s *ir.Stmt) bool { return c.split[s] })
}

// then returns list followed, if control gets there, by a goto.
func (c *flatCode) then(list []*ir.Stmt, label *ir.Stmt) []*ir.Stmt {
	if len(list) > 0 && !c.plan.Falls[list[len(list)-1]] {
		return list
	}
	return append(slices.Clip(list), goTo(label))
}

func (c *flatCode) stmts(list []*ir.Stmt) {
	for _, s := range list {
		switch {
		case !c.split[s]:
			c.emit(s)
		case s.Kind == ir.Block:
			c.stmts(s.Body)
		case s.Kind == ir.If:
			c.ifStmt(s)
		case s.Kind == ir.Loop:
			c.loop(s)
		case s.Tail:
			c.emit(s)
		case s.Kind == ir.Call || s.Kind == ir.Suspend:
			stop := c.plan.Stops[s]
			c.resumes[stop] = ir.NewLabel("after " + stop.Name)
			c.emit(s, c.resumes[stop])
		default:
			c.clauses(s)
		}
	}
}

func (c *flatCode) ifStmt(s *ir.Stmt) {
	end := ir.NewLabel("endIf")
	switch {
	case !c.isSplit(s.Body):
		c.emit(ir.When(s.Args[0], c.then(s.Body, end)...).At(s.Pos))
		c.stmts(s.Else)
	case !c.isSplit(s.Else):
		c.emit(ir.When(ir.Not(s.Args[0]), c.then(s.Else, end)...).At(s.Pos))
		c.stmts(s.Body)
	default:
		otherwise := ir.NewLabel("otherwise")
		c.emit(ir.When(ir.Not(s.Args[0]), goTo(otherwise)).At(s.Pos))
		c.stmts(c.then(s.Body, end))
		c.emit(otherwise)
		c.stmts(s.Else)
	}
	c.emit(end)
}

func labelName(s *ir.Stmt, otherwise string) string {
	if s.Name != "" {
		return s.Name
	}
	return otherwise
}

func (c *flatCode) loop(s *ir.Stmt) {
	name := labelName(s, "loop")
	top := ir.NewLabel(name)
	c.continues[s], c.breaks[s] = ir.NewLabel("next "+name), ir.NewLabel("end "+name)
	c.emit(top)
	if len(s.Args) > 0 {
		c.emit(ir.When(ir.Not(s.Args[0]), goTo(c.breaks[s])).At(s.Pos))
	}
	c.stmts(s.Body)
	c.emit(c.continues[s])
	c.stmts(s.Post)
	c.emit(goTo(top), c.breaks[s])
}

// clauses keeps a switch or select, but moves out the bodies that hold a stop.
func (c *flatCode) clauses(s *ir.Stmt) {
	end := ir.NewLabel("end " + labelName(s, "switch"))
	c.breaks[s] = end
	moveAll := slices.ContainsFunc(s.Cases, func(c *ir.Case) bool { return c.Fallthrough })
	choice := &ir.Stmt{Kind: s.Kind, Pos: s.Pos, Args: s.Args}
	var moved []*ir.Stmt
	exhaustive := s.Kind == ir.Select
	for _, clause := range s.Cases {
		kept := &ir.Case{Pos: clause.Pos, Args: clause.Args, Vars: clause.Vars, Bind: clause.Bind, Body: c.then(clause.Body, end)}
		if moveAll || c.isSplit(clause.Body) {
			label, body := ir.NewLabel("branch"), kept.Body
			if clause.Fallthrough {
				body = clause.Body
			}
			kept.Body, moved = []*ir.Stmt{goTo(label)}, append(append(moved, label), body...)
		}
		choice.Cases, exhaustive = append(choice.Cases, kept), exhaustive || len(clause.Args) == 0
	}
	if !exhaustive {
		choice.Cases = append(choice.Cases, &ir.Case{Body: []*ir.Stmt{goTo(end)}})
	}
	c.plan.Falls[choice] = false
	c.emit(choice)
	c.stmts(moved)
	c.emit(end)
}

// target returns the label that a jump goes to, or nil if it stays in place as
// a break or continue.
func (c *flatCode) target(s *ir.Stmt) *ir.Stmt {
	switch s.Kind {
	case ir.Goto:
		return s.Target
	case ir.Break:
		return c.breaks[s.Target]
	case ir.Continue:
		return c.continues[s.Target]
	case ir.Return:
		return c.exits[c.frames[s]]
	}
	return nil
}

// jumps returns the labels that s, or a statement under it, can go to.
func (c *flatCode) jumps(s *ir.Stmt) (labels []*ir.Stmt) {
	if c.isExit(s) {
		for _, caller := range c.frames[s].Callers {
			labels = append(labels, c.resumes[caller])
		}
	}
	ir.Walk([]*ir.Stmt{s}, func(s *ir.Stmt) {
		if label := c.target(s); label != nil {
			labels = append(labels, label)
		} else if s.Kind == ir.Call {
			labels = append(labels, c.entries[c.plan.FrameOf[s.Func]])
			if s.Target != nil && c.plan.Stops[s].Stacked {
				labels = append(labels, s.Target)
			}
		}
	})
	return labels
}

// reachable returns the statements that control can reach from the start and
// from ways. passes says whether a Suspend falls through.
func (c *flatCode) reachable(ways []*ir.Stmt, passes func(*ir.Stmt) bool) (list []*ir.Stmt) {
	index := map[*ir.Stmt]int{}
	for i, s := range c.list {
		index[s] = i
	}
	reached, work := make([]bool, len(c.list)), []int{0}
	jump := func(labels []*ir.Stmt) {
		for _, label := range labels {
			if at, top := index[label]; top {
				work = append(work, at)
			}
		}
	}
	jump(ways)
	for len(work) > 0 {
		at := work[len(work)-1]
		for work = work[:len(work)-1]; !reached[at]; at++ {
			s := c.list[at]
			reached[at] = true
			jump(c.jumps(s))
			if !c.falls(s) && (s.Kind != ir.Suspend || !passes(s)) {
				break
			}
		}
	}
	for i, s := range c.list {
		if reached[i] {
			list = append(list, s)
		}
	}
	return list
}

// falls reports whether control can go straight on from s to the next statement.
func (c *flatCode) falls(s *ir.Stmt) bool {
	falls, known := c.plan.Falls[s]
	return (falls || !known) && !s.Jumps() && s.Kind != ir.Call && s.Kind != ir.Suspend && !c.isExit(s)
}

func (c *flatCode) isExit(s *ir.Stmt) bool { return s.Kind == ir.Label && c.frames[s] != nil }

// usedLabels returns the labels that list and ways jump to, leaving out the
// needless jumps: those to the very next statement.
func (c *flatCode) usedLabels(list, ways []*ir.Stmt) (used, needless map[*ir.Stmt]bool) {
	used, needless = map[*ir.Stmt]bool{}, map[*ir.Stmt]bool{}
	for i, s := range list {
		if needless[s] = i+1 < len(list) && c.target(s) == list[i+1]; !needless[s] {
			ways = append(ways, c.jumps(s)...)
		}
	}
	for _, label := range ways {
		used[label] = true
	}
	return used, needless
}

// inlineBudget is a little under what the Go compiler allows a closure that is
// called once, in the units of cost.
const inlineBudget = 600

// cost estimates the size of the code as the Go compiler's inliner does.
func (c *flatCode) cost() (cost int) {
	const callCost, moveCost = 60, 8
	for _, stop := range c.plan.Stops {
		cost += moveCost * (2 + len(stop.Vars) + len(stop.Stores) + len(stop.Clears))
		if stop.Stacked {
			cost += 2 * callCost
		}
	}
	ir.Walk(c.list, func(*ir.Stmt) { cost++ })
	ir.WalkExprs(c.list, func(e *ir.Expr) {
		if cost++; e.Op == ir.OpCall || e.Op == ir.OpFunc {
			cost += callCost
		}
	})
	return cost
}
