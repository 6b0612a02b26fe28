package golang

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/graph"
	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/templates"
)

// stop returns the data that every kind of stop shares.
func (m *machinePrinter) stop(at *layout.Stop) *Stop {
	if at == nil {
		return &Stop{Body: m.body}
	}
	stop := &Stop{Body: m.body, Point: m.points[at.ID], Name: at.Name}
	stores := at.Stores
	if m.body.Mode == batchMode {
		stores = at.BatchStores
	}
	if m.body.Mode == pushMode {
		return stop
	}
	if stop.Clears = m.zeroes(at.Clears, m.home); !at.Stacked {
		for _, v := range stores {
			stop.Stores = append(stop.Stores, Move{m.home(v), m.value(v)})
		}
	}
	return stop
}

func (m *machinePrinter) home(v *ir.Var) string { return m.field(m.plan.Homes[v].Field) }

func (m *machinePrinter) loads(stop *layout.Stop) (moves []Move) {
	for _, v := range stop.Vars {
		if !m.resident(v) {
			moves = append(moves, Move{m.target(v), m.home(v)})
		}
	}
	return moves
}

func (m *machinePrinter) zeroes(vars []*ir.Var, place func(*ir.Var) string) (moves []Move) {
	for _, v := range vars {
		if move := (Move{place(v), m.zero(v.Type)}); !slices.Contains(moves, move) {
			moves = append(moves, move)
		}
	}
	return moves
}

// nowRunning records which function a panic would have to unwind first.
func (m *machinePrinter) nowRunning(frame *layout.Frame) []Move {
	if !m.Guarded {
		return nil
	}
	return []Move{{m.field(m.Names.Point), m.running[frame]}}
}

func (m *machinePrinter) suspend(at *layout.Stop) *Node {
	s, stop := at.Stmt, m.stop(at)
	hooked := m.set.Overrides(templates.SuspensionBlock)
	switch {
	case s.Mode == ir.Waiting:
		stop.Status = m.Runtime + "ErrNeedInput"
	case s.Mode == ir.Pausing && len(s.Args) == 0:
		stop.Status = m.Runtime + "ErrPaused"
	case s.Mode == ir.Pausing:
		stop.Status, stop.Evaluate = m.Names.Item, m.Names.Item+" := "+m.expr(s.Args[0])
	case !hooked && (m.body.Mode != stepMode || m.isInert(s.Args[0])):
		stop.Item = m.expr(s.Args[0])
	default:
		stop.Item, stop.Evaluate = m.Names.Item, m.Names.Item+" := "+m.typed(s.Args[0], m.gen.Yields)
	}
	stop.Stores = append(stop.Stores, m.storeFuel()...)
	if s.Mode == ir.Asking {
		stop.Stores = append(stop.Stores, Move{m.field(m.Pending), stop.Item})
	}
	if hooked {
		return m.hooked(at, stop)
	}
	return &Node{Kind: "suspend", Stop: stop}
}

// hooked puts the user's block between evaluating the item and suspending.
func (m *machinePrinter) hooked(at *layout.Stop, stop *Stop) *Node {
	block, data := &Node{Kind: "block"}, graph.Suspension(m.plan, at)
	if data.Item = stop.Item; stop.Evaluate != "" {
		block.Body = []*Node{{Kind: "simple", Text: stop.Evaluate, Line: m.line(at.Stmt.Pos)}}
		stop.Evaluate = ""
	}
	block.Body = append(block.Body, &Node{Kind: "hook", Suspension: data}, &Node{Kind: "suspend", Stop: stop, Line: m.line(at.Stmt.Pos)})
	return block
}

func (m *machinePrinter) storeFuel() []Move {
	if fuel := m.plan.Program.Fuel; fuel != nil && !m.resident(fuel) {
		return []Move{{m.home(fuel), m.value(fuel)}}
	}
	return nil
}

// isInert reports whether e can be evaluated once the machine is marked as
// suspended: it cannot panic, call or allocate, and reads nothing that is cleared.
func (m *machinePrinter) isInert(e *ir.Expr) bool {
	return e.Const != nil || !e.Any(func(e *ir.Expr) bool {
		switch e.Op {
		case ir.OpVar:
			return m.resident(e.Var) && e.Var.Role == ir.Local
		case ir.OpBinary:
			return !ir.Is(e.Args[0].Type, types.IsNumeric|types.IsBoolean) ||
				slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, e.Tok)
		}
		return e.Const == nil && e.Op != ir.OpUnary
	})
}

// resume prints what follows the label of a stop.
func (m *machinePrinter) resume(at *layout.Stop) []*Node {
	var nodes []*Node
	moves := m.nowRunning(at.Frame)
	if at.Stacked {
		nodes = append(nodes, &Node{Kind: "pop", Text: m.frameName(), Stop: m.pop(at)})
	} else if at.Kind == layout.Call && m.body.Mode != pushMode {
		moves = append(moves, m.loads(at)...)
	}
	for i, lhs := range at.Stmt.Lhs {
		if lhs.Op == ir.OpBlank {
			continue
		}
		from := m.Names.Reply
		if at.Kind == layout.Call {
			from = m.value(m.results.Of(at.Stmt.Func, i))
		}
		moves = append(moves, Move{m.assignee(lhs), from})
	}
	return append(nodes, assignments(moves)...)
}

func (m *machinePrinter) frameName() string {
	if m.top == "" {
		m.top = m.newName("top")
	}
	return m.top
}

func (m *machinePrinter) nameStack(frame *layout.Frame, stop *Stop) {
	stop.Stack, stop.Limit = m.field(frame.Stack), m.plan.MaxDepth
	if frame.Depth != nil {
		stop.Depth = m.field(frame.Depth.Field)
	}
}

func (m *machinePrinter) pop(at *layout.Stop) *Stop {
	stop := m.stop(nil)
	m.nameStack(at.Frame, stop)
	for _, v := range at.Vars {
		kept := m.frameName() + "." + m.plan.Homes[v].Field
		if stop.Stores = append(stop.Stores, Move{m.target(v), kept}); ir.HasPointers(v.Type) {
			stop.Clears = append(stop.Clears, Move{kept, m.zero(v.Type)})
		}
	}
	return stop
}

func (m *machinePrinter) call(s *ir.Stmt) *Node {
	frame, callee := m.code.frames[s], m.plan.FrameOf[s.Func]
	at := m.plan.Stops[s]
	stop := m.stop(at)
	if s.Tail {
		stop.Clears = m.leaving(frame)
	} else if at.Stacked {
		m.push(at, stop)
	}

	var to, from []string
	for _, passed := range m.plan.Passed(s) {
		input, arg := passed.Input, passed.Arg
		if !passed.Taken {
			to, from = append(to, "_"), append(from, m.typed(arg, input.Type))
		} else if arg.Var != input {
			to, from = append(to, m.target(input)), append(from, m.expr(arg))
		}
		if passed.Taken && m.resident(input) {
			stop.Clears = slices.DeleteFunc(stop.Clears, func(clear Move) bool { return clear.To == m.home(input) })
		}
	}
	if !s.Tail {
		to, from = append(to, m.target(callee.Caller)), append(from, stop.Point)
	} else if callee != frame {
		to, from = append(to, m.target(callee.Caller)), append(from, m.value(frame.Caller))
	}
	if len(to) > 0 {
		stop.Evaluate = strings.Join(to, ", ") + " = " + strings.Join(from, ", ")
	}
	return &Node{Kind: "call", Text: m.label(m.code.entries[callee]), Stop: stop}
}

func (m *machinePrinter) push(at *layout.Stop, stop *Stop) {
	var kept []string
	for _, v := range at.Vars {
		kept = append(kept, m.plan.Homes[v].Field+": "+m.value(v))
	}
	m.nameStack(at.Frame, stop)
	stop.Frame = m.typ(at.Frame.Frame) + "{" + strings.Join(kept, ", ") + "}"
	tooDeep := m.Runtime + "ErrTooDeep"
	if landing := at.Stmt.Target; landing != nil {
		stop.TooDeep = []string{m.field(m.Unwinding) + " = " + m.Runtime + "Throwing(" + tooDeep + ")", "goto " + m.label(landing)}
	} else if m.body.Mode == pushMode && m.Fallible {
		stop.TooDeep = []string{m.Names.Yield + "(" + m.NoItem + ", " + tooDeep + ")", "return"}
	} else if m.body.Mode == pushMode {
		stop.TooDeep = []string{"panic(" + tooDeep + ")"}
	} else {
		stop.TooDeep = []string{"return " + m.body.Idle + ", " + m.field(m.Names.End) + "(" + tooDeep + ")"}
	}
}

// leaving returns what is cleared when a function ends.
func (m *machinePrinter) leaving(frame *layout.Frame) []Move {
	residents := slices.DeleteFunc(slices.Clone(frame.Zeroed), func(v *ir.Var) bool { return !m.resident(v) })
	return m.zeroes(slices.Concat(frame.Clears, residents), m.home)
}

func (m *machinePrinter) returnStmt(s *ir.Stmt) (nodes []*Node) {
	frame := m.code.frames[s]
	var to []string
	for i := range frame.Source.Results {
		to = append(to, m.target(m.results.Of(frame.Source, i)))
	}
	if len(to) > 0 {
		nodes = append(nodes, simple(strings.Join(to, ", ")+" = "+m.exprs(s.Args)))
	}
	return append(nodes, m.jump(s)...)
}

// leave prints the way out of a function.
func (m *machinePrinter) leave(frame *layout.Frame) *Node {
	stop := m.stop(nil)
	if frame.Caller == nil {
		program := m.plan.Program
		result := func(i int) string { return m.value(m.results.Of(program.Root, i)) }
		for k, i := range program.Results {
			if m.body.Mode != pushMode {
				stop.Stores = append(stop.Stores, Move{m.field(m.Results[k].Name), result(i)})
			}
		}
		stop.Stores = append(stop.Stores, m.storeFuel()...)
		if stop.Status = "nil"; program.Failure >= 0 {
			stop.Status = result(program.Failure)
		}
		return &Node{Kind: "finish", Stop: stop}
	}
	stop.Clears = m.leaving(frame)
	for _, caller := range frame.Callers {
		stop.Returns = append(stop.Returns, Resume{Point: m.points[caller.ID], Label: m.label(m.code.resumes[caller])})
	}
	node := &Node{Kind: "leave", Stop: stop}
	if len(stop.Returns) > 1 {
		node.Text = m.value(frame.Caller)
	}
	return node
}
