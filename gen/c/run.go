package c

import (
	"fmt"
	"slices"

	"github.com/duffgen/duffgen/gen/graph"
	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/templates"
)

// A machinePrinter writes the function that runs a machine. Its variables move
// between locals and fields just as in the Go target.
type machinePrinter struct {
	*printer
	frame   *layout.Frame
	results layout.Carriers
}

func (g *generator) run() *Func {
	m := &machinePrinter{printer: g.newPrinter()}
	m.machine, m.leave, m.fail = m, m.returnStmt, m.panicked
	m.names.Reserve("point")
	code := m.collect(func() {
		m.emit("case ", g.Start, ":")
		m.load(g.plan.Start)
		for _, m.frame = range g.plan.Frames {
			m.function()
		}
	})

	state := g.field(g.plan.PointField)
	m.fn.Locals = append(m.fn.Locals, "const "+g.PointType+" point = "+state)
	other := []*Node{simple("default:"), simple("return point < " + g.Failed + " ? DUFF_STOP : DUFF_FAILED;")}
	if g.callsOut {
		// Firmware could call the generator from inside itself.
		m.emit(state, " = ", g.Running, ";")
		other = slices.Insert(other, 1, simple(state+" = point;"))
	}
	m.out = append(m.out, block("switch ("+g.dispatch()+")", append(other, code...)...))
	m.emit("return DUFF_FAILED;")

	header := "duff_status " + g.Name + "_run(" + g.Name + " *g"
	if g.Item != "" {
		header += ", " + declaration(g.Item+" *", "out")
		m.unread["out"] = true
	}
	if g.Reply != "" {
		header += ", " + g.paramOf("reply", g.gen.Receives)
		m.unread["reply"] = true
	}
	return m.finish(header + ")")
}

// dispatch returns what to switch on. A machine that suspends in only one place
// is nearly always there, and compilers would test for the start first.
func (g *generator) dispatch() string {
	if suspensions := g.points[layout.FinishedID+1:]; len(suspensions) == 1 {
		return "DUFF_USUALLY(point, " + suspensions[0] + ")"
	}
	return "point"
}

func (m *machinePrinter) entry(frame *layout.Frame) *label {
	return m.labelAt(jump{m.anchors[frame], ir.Call}, frame.Source.Name)
}

func (m *machinePrinter) exit() *label {
	return m.labelAt(jump{m.anchors[m.frame], ir.Return}, "leave "+m.frame.Source.Name)
}

func (m *machinePrinter) after(stop *layout.Stop) *label {
	return m.labelAt(jump{stop.Stmt, ir.Call}, "after "+stop.Name)
}

func (m *machinePrinter) landing() string {
	landing := m.frame.Source.Landing
	return m.labelAt(jump{landing, ir.Goto}, landing.Name).jump()
}

func (m *machinePrinter) end(err string) string { return "return " + m.Name + "_end(g, " + err + ");" }

func (m *machinePrinter) panicked() string {
	if !m.plan.Program.Guarded {
		return m.end("DUFF_ERR_PANIC")
	}
	return "{ g->" + m.Unwinding + ".kind = DUFF_PANICKING; " + m.landing() + " }"
}

func (m *machinePrinter) home(v *ir.Var) string { return m.field(m.plan.Homes[v].Field) }

func (m *machinePrinter) load(stop *layout.Stop) {
	vars := stop.Vars
	if fuel := m.plan.Program.Fuel; fuel != nil && stop.Kind != layout.Call {
		vars = append(slices.Clip(vars), fuel)
	}
	for _, v := range vars {
		m.store(m.variable(v), m.home(v), v.Type)
	}
}

func (m *machinePrinter) save(vars ...*ir.Var) {
	for _, v := range vars {
		if v != nil {
			m.store(m.home(v), m.read(v), v.Type)
		}
	}
}

func (m *machinePrinter) zeroUnset(residentOnly bool) {
	for _, v := range m.frame.Zeroed {
		if home := m.plan.Homes[v]; !residentOnly || home != nil && home.Resident {
			m.clear(m.variable(v), v.Type)
		}
	}
}

func (m *machinePrinter) resultsOf(f *ir.Func) (refs []*ir.Expr) {
	for i := range f.Results {
		refs = append(refs, ir.Ref(m.results.Of(f, i)))
	}
	return refs
}

func (m *machinePrinter) returnStmt(s *ir.Stmt) {
	if len(s.Args) > 0 {
		m.assign(m.resultsOf(m.frame.Source), s.Args)
	}
	if body := m.frame.Source.Body; s != body[len(body)-1] {
		m.emit(m.exit().jump())
	}
}

func (m *machinePrinter) function() {
	frame, program := m.frame, m.plan.Program
	m.place(m.entry(frame))
	m.zeroUnset(false)
	m.stmts(frame.Source.Body)
	m.place(m.exit())
	results := m.resultsOf(frame.Source)
	if frame.Caller == nil {
		for k, i := range program.Results {
			m.set(m.field(m.plan.Sites[layout.FinishedID].Saved[k].Field), results[i], results[i].Type)
		}
		err := "0"
		if m.save(program.Fuel); program.Failure >= 0 {
			err = m.expr(results[program.Failure])
		}
		m.emit(m.end(err))
		return
	}
	m.zeroUnset(true)
	for i, caller := range frame.Callers {
		if i < len(frame.Callers)-1 {
			m.emit("if (", m.read(frame.Caller), " == ", m.points[caller.ID], ") ", m.after(caller).jump())
		} else {
			m.emit(m.after(caller).jump())
		}
	}
}

var statuses = map[ir.Mode]string{ir.Yielding: "DUFF_YIELD", ir.Asking: "DUFF_YIELD", ir.Waiting: "DUFF_NEED_INPUT", ir.Pausing: "DUFF_PAUSED"}

func (m *machinePrinter) suspend(s *ir.Stmt) {
	stop := m.plan.Stops[s]
	if s.Mode == ir.Pausing && len(s.Args) > 0 {
		// A status has no room for the cause.
		for _, cause := range s.Args[0].Args[min(1, len(s.Args[0].Args)):] {
			m.evaluate(cause)
		}
	} else if len(s.Args) > 0 {
		m.settle(s.Args[0])
	}
	// The variables go first, so that the item may be computed in their registers.
	m.save(stop.Stores...)
	if s.Mode != ir.Pausing && len(s.Args) > 0 && m.Item != "" {
		m.set("(*out)", s.Args[0], m.gen.Yields)
		if s.Mode == ir.Asking {
			m.store("g->"+m.Pending, "(*out)", m.gen.Yields)
		}
	}
	m.save(m.plan.Program.Fuel)
	if m.Output.set.Overrides(templates.SuspensionBlock) {
		data := graph.Suspension(m.plan, stop)
		if s.Mode != ir.Pausing && len(s.Args) > 0 && m.Item != "" {
			data.Item = "(*out)"
		}
		m.out = append(m.out, &Node{Suspension: data})
	}
	m.emit("DUFF_SUSPEND(g->", m.Point, ", ", m.points[stop.ID], ", ", m.status(s), ");")
	m.load(stop)
	if len(s.Lhs) > 0 {
		m.store(m.target(s.Lhs[0]), m.received("reply", m.gen.Receives), m.gen.Receives)
	}
}

// enter prints a call of another function of the machine.
func (m *machinePrinter) enter(s *ir.Stmt) {
	stop, callee := m.plan.Stops[s], m.plan.FrameOf[s.Func]
	var inputs, args []*ir.Expr
	for _, passed := range m.plan.Passed(s) {
		input := ir.Blank()
		if passed.Taken {
			input = ir.Ref(passed.Input)
		}
		inputs, args = append(inputs, input), append(args, passed.Arg)
	}
	if s.Tail {
		m.assign(inputs, args)
		m.store(m.variable(callee.Caller), m.read(m.frame.Caller), callee.Caller.Type)
		m.zeroUnset(true)
		m.emit(m.entry(callee).jump())
		return
	}

	depth := "g->" + m.depths[m.frame.Func]
	kept := func(v *ir.Var) string {
		return m.field(m.frame.Stack) + "[" + depth + "]." + m.frameField(m.frame.Func, m.plan.Homes[v].Field)
	}
	if stop.Stacked {
		tooDeep := m.end("DUFF_ERR_TOO_DEEP")
		if s.Target != nil {
			tooDeep = "{ g->" + m.Unwinding + " = duff_throwing(DUFF_ERR_TOO_DEEP); " + m.landing() + " }"
		}
		m.emit(fmt.Sprintf("if (%s == %d) %s", depth, m.plan.MaxDepth, tooDeep))
		for _, v := range stop.Vars {
			m.store(kept(v), m.read(v), v.Type)
		}
		m.emit(depth, "++;")
	} else {
		m.save(stop.Stores...)
	}
	m.assign(inputs, args)
	m.emit(m.variable(callee.Caller), " = ", m.points[stop.ID], ";")
	m.emit(m.entry(callee).jump())

	m.place(m.after(stop))
	if stop.Stacked {
		m.emit(depth, "--;")
		for _, v := range stop.Vars {
			m.store(m.variable(v), kept(v), v.Type)
		}
	} else {
		m.load(stop)
	}
	for i, result := range m.resultsOf(s.Func) {
		if s.Lhs[i].Op != ir.OpBlank {
			m.set(m.target(s.Lhs[i]), result, result.Type)
		}
	}
}
