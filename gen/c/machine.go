package c

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/templates"
)

// A generator is one machine on its way to the templates.
type generator struct {
	*Machine
	*Output
	gen    *load.Generator
	plan   *layout.Plan
	points []string
	// members has the C name of each field of the plan.
	members     map[string]string
	memberNames ir.Names
	// depths names the fields that count the frames on each stack.
	depths map[*layout.Func]string
	// anchors stand for the functions of the machine in a printer's jumps.
	anchors  map[*layout.Frame]*ir.Stmt
	helpers  map[*ir.Func]*helper
	reached  map[*ir.Func]map[*ir.Func]bool
	callsOut bool
	cells    []cell
	// pointsTo has, for each variable that holds a generator, a mask of cells.
	pointsTo map[*ir.Var]uint32
}

// Add prints a generator. plan must be of a program with all its helpers in it.
// version is the id that the Go target gives its snapshots, or empty for none.
func (o *Output) Add(gen *load.Generator, plan *layout.Plan, version string) {
	name := identifier(plan.Name)
	g := &generator{
		Machine: &Machine{Name: name, Upper: strings.ToUpper(name), Fallible: gen.Fallible}, Output: o, gen: gen, plan: plan,
		members: map[string]string{}, memberNames: ir.Names{Taken: isReserved}, depths: map[*layout.Func]string{},
		anchors: map[*layout.Frame]*ir.Stmt{}, helpers: map[*ir.Func]*helper{}, reached: map[*ir.Func]map[*ir.Func]bool{},
		pointsTo: map[*ir.Var]uint32{},
	}
	if o.at = plan.Pos; !g.isPossible() {
		return
	}
	for line := range strings.Lines(strings.TrimSpace(gen.Source.Doc.Value)) {
		g.Doc = append(g.Doc, templates.CComment(line))
	}
	for _, suffix := range strings.Fields("init next send throw close release pending result error set_fuel fuel save restore run end status waiting code") {
		o.declare(name+"_"+suffix, plan.Pos)
	}
	if layout.SizeOf(gen.Yields) > 0 {
		g.Item, g.ItemByCopy = o.typ(gen.Yields), o.isAggregate(gen.Yields)
	}
	if gen.Receives != nil {
		g.Reply, g.ReplyByAddress = o.typ(gen.Receives), o.isAggregate(gen.Receives)
	}
	g.listPoints()
	g.findCells()
	g.listFields()
	for _, f := range plan.Program.Funcs {
		g.checkAddresses(f)
	}
	g.Init, g.Run, g.Result = g.constructor(), g.run(), g.result()
	g.OnRelease, g.OnRestore = g.hook(ir.OnRelease), g.hook(ir.OnRestore)
	// What has been refused would be refused again, as something to save.
	if version != "" && len(o.findings) == 0 {
		g.Snapshot = g.snapshot(version)
	}
	o.data.Machines, o.added[gen] = append(o.data.Machines, g.Machine), g
}

func (g *generator) isPossible() bool {
	before := len(g.findings)
	if len(g.gen.TypeParams) > 0 {
		g.refuse("a generic generator", "write one without type parameters that delegates to it with yieldFrom")
	}
	if g.gen.Source.Lexer != nil {
		g.addLexer()
	}
	if g.gen.Source.MaxDepth == 0 && slices.ContainsFunc(g.plan.Funcs, func(f *layout.Func) bool { return f.Stack != "" }) {
		g.refuse("recursion without a limit", "set maxDepth, which is how many frames the struct has room for")
	}
	return len(g.findings) == before
}

func (g *generator) member(field string) string {
	if g.members[field] == "" {
		g.members[field] = g.memberNames.New(identifier(field))
	}
	return g.members[field]
}

func (g *generator) field(name string) string { return "g->" + g.member(name) }

func (p *printer) field(name string) string {
	delete(p.unread, "g")
	return p.generator.field(name)
}

func (g *generator) frameField(f *layout.Func, field string) string {
	s := ir.StructOf(f.Frame)
	return fieldName(s, slices.IndexFunc(slices.Collect(s.Fields()), func(v *types.Var) bool { return v.Name() == field }))
}

func (g *generator) listPoints() {
	var names ir.Names
	constant := func(hint string) string {
		g.Points = append(g.Points, g.Upper+"_"+strings.ToUpper(names.New(identifier(hint))))
		return g.Points[len(g.Points)-1]
	}
	g.Start, g.Finished = constant("at start"), constant("finished")
	for _, stop := range g.plan.Ordered()[1:] {
		constant("at " + stop.Name)
	}
	g.points = slices.Clone(g.Points)
	g.Suspensions = g.plan.Suspensions(g.points)
	// In this order, one comparison says whether a point can be saved, and one whether it is a failure.
	g.Closed, g.Failed, g.Running = constant("closed"), constant("failed"), constant("running")
}

// listFields orders the fields by alignment, so that little is padding.
func (g *generator) listFields() {
	type field struct {
		text  string
		align int64
	}
	plan, program := g.plan, g.plan.Program
	var fields []field
	seen := map[string]bool{}
	add := func(name string, t types.Type, dimension string) string {
		align := layout.AlignOf(t)
		if isError(t) || g.isRuntime(t, "Unwind") {
			align = 1
		}
		if !seen[name] {
			seen[name], fields = true, append(fields, field{declaration(g.typ(t), g.member(name)) + dimension, align})
		}
		return g.member(name)
	}
	slots := func(list ...*layout.Slot) (last string) {
		for _, slot := range list {
			g.at = slot.Pos
			last = add(slot.Field, slot.Type, "")
		}
		return last
	}
	for _, slot := range plan.State {
		if g.isInput(slot.Type) {
			fields = append(fields, field{g.Lexer.declaration(), layout.AlignOf(ir.IntType)})
		} else if slots(slot); refers(slot.Type) && !isHeld(slot.Type) {
			g.refuse("a state field of type "+g.goType(slot.Type), "make it an array, or an env param")
		}
	}
	slots(plan.Env...)
	for _, c := range g.cells {
		fields = append(fields, field{"struct " + c.child.Name + " " + g.member(c.field), 8})
	}
	for _, frame := range plan.Frames {
		g.anchors[frame] = &ir.Stmt{}
		for _, v := range frame.Vars {
			if slots(plan.Homes[v].Slot); v.Boxed {
				g.refuse("taking the address of "+v.Name+", or a slice of it, while it is needed across a yield", "make it a state field")
			}
		}
		if frame.Stack != "" {
			add(frame.Stack, frame.Frame, fmt.Sprintf("[%d]", plan.MaxDepth))
			g.depths[frame.Func] = add(frame.Stack+" depth", layout.CounterFor(int64(plan.MaxDepth)), "")
		}
	}
	slots(plan.Sites[layout.FinishedID].Saved...)
	if plan.Pending != nil && g.Item != "" {
		g.Pending = slots(plan.Pending)
	}
	register := func(v *ir.Var) string {
		if v == nil {
			return ""
		}
		return slots(plan.Homes[v].Slot)
	}
	g.Fuel, g.Unwinding, g.Stopping = register(program.Fuel), register(program.Unwinding), register(program.Stopping)
	g.Point, g.Err, g.PointType = add(plan.PointField, plan.PointType, ""), add(plan.ErrField, ir.ErrorType, ""), g.typ(plan.PointType)
	slices.SortStableFunc(fields, func(a, b field) int { return int(b.align - a.align) })
	for _, f := range fields {
		g.Fields = append(g.Fields, f.text)
	}
}

// reset emits what makes a machine blank.
func (p *printer) reset() {
	if p.emit("DUFF_ZERO(*g);"); p.Fuel != "" {
		p.emit("g->", p.Fuel, " = INT64_MAX;")
	}
}

func (g *generator) constructor() *Func {
	p, program := g.newPrinter(), g.plan.Program
	p.fail = func() string { return "{ " + g.Name + "_end(g, DUFF_ERR_PANIC); return; }" }
	p.reset()
	params := []string{g.Name + " *g"}
	for i, param := range program.Init.Params {
		params = append(params, p.param(param))
		if v := program.Root.Params[i]; slices.Contains(g.plan.Start.Vars, v) {
			p.store(g.field(g.plan.Homes[v].Field), p.read(param), v.Type)
		}
	}
	p.stmts(program.Init.Body)
	return p.finish("void " + g.Name + "_init(" + strings.Join(params, ", ") + ")")
}

func (g *generator) result() *Func {
	saved := g.plan.Sites[layout.FinishedID].Saved
	if len(saved) == 0 {
		return nil
	}
	p, params := g.newPrinter(), []string{"const " + g.Name + " *g"}
	for _, slot := range saved {
		name := p.newName("result")
		params = append(params, declaration(g.typ(slot.Type)+" *", name))
		p.store("(*"+name+")", g.field(slot.Field), slot.Type)
	}
	return p.finish("void " + g.Name + "_result(" + strings.Join(params, ", ") + ")")
}

// hook returns statements that run the hooks of a kind, and leave any error in err.
func (g *generator) hook(kind ir.Hook) string {
	f := g.plan.Program.Hooks[kind]
	if f == nil {
		return ""
	}
	switch h := g.helperFor(f); {
	case !h.mayFail && kind == ir.OnRestore:
		return "err = " + h.name + "(g);"
	case !h.mayFail:
		return h.name + "(g);"
	case kind == ir.OnRestore:
		return "if (!" + h.name + "(g, &err)) err = DUFF_ERR_PANIC;"
	default:
		return "if (!" + h.name + "(g)) err = DUFF_ERR_PANIC;"
	}
}
