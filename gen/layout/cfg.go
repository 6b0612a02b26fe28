package layout

import (
	"go/token"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// A node is a step in a function's control-flow graph.
type node struct {
	// reads are used first, then kills are given a new value. changes are
	// written in part, or only perhaps.
	reads, kills, changes []*ir.Var
	next, previous        []*node
	// stmt is the statement that starts here, if any.
	stmt *ir.Stmt
	// stop is the Call or Suspend that stands still here.
	stop *ir.Stmt
	// leaves is the Return or tail call that ends the function here.
	leaves    *ir.Stmt
	reachable bool
	// live and seen hold the number of the last walk that marked the node.
	live, seen int
}

// A graph is the control flow of one function.
type graph struct {
	nodes []*node
	entry *node
	// before and after are where control is on either side of each statement.
	before, after map[*ir.Stmt]*node
	// again is where a continue goes.
	again   map[*ir.Stmt]*node
	frame   *Frame
	touches map[*ir.Func][]*ir.Var
	// hooked are the variables that a hook can use while the machine stands still.
	hooked []*ir.Var
}

func newGraph(frame *Frame, touches map[*ir.Func][]*ir.Var, p *ir.Program) *graph {
	g := &graph{
		before: map[*ir.Stmt]*node{}, after: map[*ir.Stmt]*node{}, again: map[*ir.Stmt]*node{},
		frame: frame, touches: touches, hooked: slices.Concat(touches[p.Hooks[ir.OnRestore]], touches[p.Hooks[ir.OnRelease]]),
	}
	g.entry = g.add(nil)
	g.list(g.entry, frame.Source.Body)

	if p.Guarded {
		// Anything may panic.
		for _, n := range g.nodes {
			link(n, g.before[frame.Source.Landing])
		}
	}
	for work := []*node{g.entry}; len(work) > 0; {
		n := work[len(work)-1]
		if work = work[:len(work)-1]; !n.reachable {
			n.reachable, work = true, append(work, n.next...)
			for _, next := range n.next {
				next.previous = append(next.previous, n)
			}
		}
	}
	g.nodes = slices.DeleteFunc(g.nodes, func(n *node) bool { return !n.reachable })
	return g
}

// add returns a new node that follows from, if that is not nil.
func (g *graph) add(from *node) *node {
	n := &node{}
	g.nodes = append(g.nodes, n)
	link(from, n)
	return n
}

func link(from, to *node) {
	if from != nil {
		from.next = append(from.next, to)
	}
}

func (g *graph) at(places map[*ir.Stmt]*node, s *ir.Stmt) *node {
	if places[s] == nil {
		places[s] = g.add(nil)
	}
	return places[s]
}

// list adds statements after from, and returns the node at their end.
func (g *graph) list(from *node, list []*ir.Stmt) *node {
	for _, s := range list {
		link(from, g.at(g.before, s))
		link(g.stmt(g.before[s], s), g.at(g.after, s))
		from = g.after[s]
	}
	return from
}

// stmt fills in n for s, and returns the node from which s falls through.
func (g *graph) stmt(n *node, s *ir.Stmt) *node {
	n.stmt = s
	switch s.Kind {
	case ir.Goto:
		link(n, g.at(g.before, s.Target))
	case ir.Break:
		link(n, g.at(g.after, s.Target))
	case ir.Continue:
		link(n, g.at(g.again, s.Target))
	case ir.Block:
		return g.list(n, s.Body)
	case ir.If:
		g.read(n, s.Args)
		link(g.list(n, s.Body), g.at(g.after, s))
		return g.list(n, s.Else)
	case ir.Loop:
		g.read(n, s.Args)
		link(g.list(n, s.Body), g.at(g.again, s))
		passed := g.list(g.again[s], s.Post)
		if link(passed, n); s.Entered {
			return passed
		} else if len(s.Args) > 0 {
			return n
		}
	case ir.Range:
		g.read(n, s.Args)
		head := g.at(g.again, s)
		link(n, head)
		pass := g.add(head)
		pass.kills = s.Vars
		link(g.list(pass, s.Body), head)
		return head
	case ir.Switch, ir.TypeSwitch, ir.Select:
		return g.clauses(n, s)
	case ir.Call, ir.Suspend:
		return g.suspension(n, s)
	case ir.Return:
		g.read(n, s.Args)
		g.leave(n, s)
	default:
		g.read(n, s.Args)
		g.write(n, s)
		if !s.Jumps() {
			return n
		}
	}
	return nil
}

func (g *graph) clauses(n *node, s *ir.Stmt) *node {
	g.read(n, s.Operands())
	var falling *node
	for _, c := range s.Cases {
		chosen := g.add(n)
		chosen.kills = c.Vars
		body := g.add(g.list(chosen, c.Bind))
		link(falling, body)
		if falling = g.list(body, c.Body); !c.Fallthrough {
			link(falling, g.at(g.after, s))
			falling = nil
		}
	}
	if s.Kind == ir.Select || slices.ContainsFunc(s.Cases, func(c *ir.Case) bool { return len(c.Args) == 0 }) {
		return nil
	}
	return n
}

func (g *graph) suspension(n *node, s *ir.Stmt) *node {
	g.read(n, s.Args)
	if s.Tail {
		g.leave(n, s)
		return nil
	}
	stop := g.add(n)
	stop.stop, stop.reads = s, g.touches[s.Func]
	n.changes = append(n.changes, stop.reads...)
	stop.reads = slices.Concat(stop.reads, g.hooked)
	if g.frame.Caller != nil {
		// A snapshot holds the chain of callers even if the function never returns.
		stop.reads = append(stop.reads, g.frame.Caller)
	}
	if s.Target != nil {
		link(n, g.at(g.before, s.Target))
	}
	resumed := g.add(stop)
	g.write(resumed, s)
	return resumed
}

func (g *graph) leave(n *node, s *ir.Stmt) {
	if n.leaves = s; g.frame.Caller != nil {
		n.reads = append(n.reads, g.frame.Caller)
	}
}

func (g *graph) read(n *node, list []*ir.Expr) {
	for _, operand := range list {
		operand.Walk(func(e *ir.Expr) {
			if e.Op == ir.OpVar {
				n.reads = append(n.reads, e.Var)
			} else if v := e.Addressed(); v != nil {
				n.changes = append(n.changes, v)
			} else if e.Op == ir.OpFunc {
				n.reads, n.changes = append(n.reads, g.touches[e.Func]...), append(n.changes, g.touches[e.Func]...)
			}
		})
	}
}

func (g *graph) write(n *node, s *ir.Stmt) {
	n.kills = append(n.kills, s.Vars...)
	for _, lhs := range s.Lhs {
		if lhs.Op == ir.OpVar && s.Kind != ir.Rescue && (s.Kind != ir.Assign || s.Tok == token.ASSIGN) {
			n.kills = append(n.kills, lhs.Var)
			continue
		}
		g.read(n, []*ir.Expr{lhs})
		if v := lhs.Root(); v != nil {
			n.changes = append(n.changes, v)
		}
	}
}
