package golang

import (
	"cmp"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
)

// The renderings of the machine's code.
const (
	stepMode  = "step"
	batchMode = "batch"
	pushMode  = "push"
)

// A machinePrinter writes one rendering of the machine's code.
type machinePrinter struct {
	*printer
	body *Body
	// resumed has the stop that each label follows.
	resumed map[*ir.Stmt]*layout.Stop
	entered map[*ir.Stmt]*layout.Frame
	// confined holds the variables that are used only between two labels, and
	// so can be declared there. The rest are declared at the top.
	confined  map[*ir.Var]bool
	locals    []*ir.Var
	mentioned map[*ir.Var]bool
	needless  map[*ir.Stmt]bool
	// top is the name of a frame that is being popped.
	top     string
	results layout.Carriers
	// parts is nil while the code is one function.
	parts *partition
}

func (g *generator) body(mode string) *Body {
	m := &machinePrinter{
		printer: g.newPrinter(), body: &Body{Machine: g.Machine, Mode: mode, Idle: g.NoItem},
		resumed: map[*ir.Stmt]*layout.Stop{}, entered: map[*ir.Stmt]*layout.Frame{}, confined: map[*ir.Var]bool{},
		mentioned: map[*ir.Var]bool{},
	}
	m.machine = m
	switch m.names.Reserve(g.Names.Item); mode {
	case stepMode:
		m.names.Reserve(g.Names.At, g.Names.Reply)
	case batchMode:
		m.names.Reserve(g.Names.At, g.Names.Dst, g.Names.Count)
		if g.Guarded {
			m.names.Reserve(g.Names.Err)
		}
		m.body.Idle = g.Names.Count
	case pushMode:
		m.names.Reserve(g.Names.Yield)
	}
	for _, frame := range g.plan.Frames {
		m.entered[g.code.entries[frame]] = frame
		for _, v := range frame.Vars {
			if !v.Hidden && !g.resident(v) {
				m.local(v)
			}
		}
	}
	for stop, label := range g.code.resumes {
		m.resumed[label] = stop
	}

	list := g.code.reachable(m.waysIn(), func(s *ir.Stmt) bool { return mode != stepMode && s.Mode == ir.Yielding })
	m.jumpedTo, m.needless = g.code.usedLabels(list, m.waysIn())
	runs := m.runs(list)
	m.confine(runs)
	if g.plan.Large {
		m.printParts(runs)
	} else {
		m.dispatch(func(*ir.Stmt) *Body { return m.body })
		for _, run := range runs {
			m.body.Nodes = append(m.body.Nodes, m.run(run)...)
		}
	}
	m.markUnread(func(*ir.Var) bool { return true })
	for _, v := range m.locals {
		scope := m.body
		if m.parts != nil {
			scope = m.parts.scopes[v]
		}
		scope.Locals = append(scope.Locals, Field{Name: m.local(v), Type: m.typeAt(v.Type, v.Pos)})
		if !m.read[v] {
			scope.Unread = append(scope.Unread, m.local(v))
		}
	}
	return m.body
}

func (m *machinePrinter) suspensions() []*layout.Stop {
	if m.body.Mode == pushMode {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.stops[1:]), func(stop *layout.Stop) bool { return stop.Kind == layout.Call })
}

func (m *machinePrinter) waysIn() (labels []*ir.Stmt) {
	for _, stop := range m.suspensions() {
		labels = append(labels, m.code.resumes[stop])
	}
	for _, frame := range m.plan.Frames {
		if m.Guarded {
			labels = append(labels, frame.Source.Landing)
		}
	}
	return labels
}

// dispatch fills in the ways into the code. enter returns the Body that a label is in.
func (m *machinePrinter) dispatch(enter func(label *ir.Stmt) *Body) {
	for _, mirror := range m.plan.Program.Mirrors {
		m.body.Loads = append(m.body.Loads, Move{m.target(mirror.Var), m.expr(mirror.From)})
	}
	for _, stop := range append([]*layout.Stop{m.plan.Start}, m.suspensions()...) {
		body := enter(cmp.Or(m.code.resumes[stop], m.code.list[0]))
		way := Resume{Point: m.points[stop.ID], Moves: m.loads(stop)}
		if fuel := m.plan.Program.Fuel; fuel != nil && !m.resident(fuel) {
			way.Moves = append(way.Moves, Move{m.target(fuel), m.home(fuel)})
		}
		if stop != m.plan.Start {
			way.Label = m.label(m.code.resumes[stop])
		}
		if slices.Contains(stop.Saved, m.plan.Pending) && ir.HasPointers(m.gen.Yields) {
			way.Moves = append(way.Moves, Move{m.field(m.Pending), m.NoItem})
		}
		body.Resumes = append(body.Resumes, way)
	}
	for _, frame := range m.plan.Frames {
		if m.Guarded {
			body := enter(frame.Source.Landing)
			body.Landings = append(body.Landings, Resume{Point: m.running[frame], Label: m.label(frame.Source.Landing)})
		}
	}
}

// runs cuts list before each label that is jumped to, and drops the others.
func (m *machinePrinter) runs(list []*ir.Stmt) (runs [][]*ir.Stmt) {
	for i, s := range list {
		if i == 0 || s.Kind == ir.Label && m.jumpedTo[s] {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], s)
	}
	return runs
}

func (m *machinePrinter) confine(runs [][]*ir.Stmt) {
	const several = -1
	where := map[*ir.Var]int{}
	var declared []*ir.Var
	for i, run := range runs {
		note := func(v *ir.Var) {
			if at, seen := where[v]; seen && at != i {
				where[v] = several
			} else {
				where[v] = i
			}
		}
		ir.Walk(run, func(s *ir.Stmt) {
			for _, v := range s.Declared() {
				note(v)
				declared = append(declared, v)
			}
		})
		ir.WalkExprs(run, func(e *ir.Expr) { note(e.Var) })
	}
	for _, v := range declared {
		m.confined[v] = where[v] != several && m.plan.Homes[v] == nil
	}
}

func (m *machinePrinter) hoisted(v *ir.Var) bool {
	return v.Role == ir.Register || v.Owner != nil && v.Owner.Suspends && !m.confined[v]
}

// mention notes that v is about to be printed as a Go variable.
func (m *machinePrinter) mention(v *ir.Var) {
	if !m.hoisted(v) {
		return
	}
	if m.parts != nil {
		m.parts.mention(v)
	}
	if !m.mentioned[v] {
		m.mentioned[v], m.locals = true, append(m.locals, v)
	}
}

// run prints the statements from one label to the next, in a block if they
// declare anything: a goto may not jump over a declaration.
func (m *machinePrinter) run(run []*ir.Stmt) []*Node {
	nodes := m.stmts(run)
	first := slices.IndexFunc(nodes, func(n *Node) bool { return n.declares })
	if first < 0 {
		return nodes
	}
	return append(nodes[:first:first], &Node{Kind: "block", Body: nodes[first:]})
}

// stmt prints the statements that differ in a machine, and reports whether s is one.
func (m *machinePrinter) stmt(s *ir.Stmt) ([]*Node, bool) {
	switch {
	case s.Kind == ir.Label:
		return m.labelStmt(s), true
	case s.Kind == ir.Suspend:
		return []*Node{m.suspend(m.plan.Stops[s])}, true
	case s.Kind == ir.Call:
		return []*Node{m.call(s)}, true
	case s.Kind == ir.Return && m.code.frames[s] != nil:
		return m.returnStmt(s), true
	case m.code.target(s) != nil:
		return m.jump(s), true
	}
	return nil, false
}

func (m *machinePrinter) jump(s *ir.Stmt) []*Node {
	if m.needless[s] {
		return nil
	}
	return []*Node{simple("goto " + m.label(m.code.target(s)))}
}

// labelStmt prints a label, and what the machine does on getting there.
func (m *machinePrinter) labelStmt(s *ir.Stmt) (nodes []*Node) {
	if m.jumpedTo[s] {
		nodes = append(nodes, &Node{Kind: "label", Text: m.label(s)})
	}
	var moves []Move
	if frame := m.entered[s]; frame != nil {
		moves = append(m.nowRunning(frame), m.zeroes(frame.Zeroed, m.target)...)
	} else if stop := m.resumed[s]; stop != nil {
		return append(nodes, m.resume(stop)...)
	} else if frame := m.code.frames[s]; frame != nil {
		return append(nodes, m.leave(frame))
	}
	return append(nodes, assignments(moves)...)
}

func assignments(moves []Move) (nodes []*Node) {
	for _, move := range moves {
		nodes = append(nodes, simple(move.To+" = "+move.From))
	}
	return nodes
}
