package golang

import (
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/golang/snapshot"
	"github.com/duffgen/duffgen/gen/gosrc"
	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
)

// A generator is one machine on its way to the template.
type generator struct {
	*Machine
	*Output
	gen   *load.Generator
	plan  *layout.Plan
	code  *flatCode
	stops []*layout.Stop
	// points has the constant for each site, and running for each function.
	points    []string
	running   map[*layout.Frame]string
	funcNames map[*ir.Func]string
	matches   map[*types.Named]string
}

// Add renders a generator.
func (o *Output) Add(gen *load.Generator, plan *layout.Plan, advance Advance) {
	g := &generator{
		Machine: &Machine{Name: plan.Name, Runtime: o.file.Runtime(""), Fallible: gen.Fallible, Reports: gen.Reports()},
		Output:  o, gen: gen, plan: plan, code: flatten(plan), stops: plan.Ordered(),
		running: map[*layout.Frame]string{}, funcNames: map[*ir.Func]string{}, matches: map[*types.Named]string{},
	}
	g.Guarded = plan.Program.Guarded && !plan.Program.IdleDefers
	for _, value := range plan.FuncValues {
		g.matches[value.Record] = value.Match
	}
	g.describe()
	g.nameThings()
	g.listPoints()
	g.listFields()
	g.constructor()
	g.Direct = !g.Guarded && len(g.Waits) == 0 && g.Reply == ""
	g.Inlinable = plan.Optimise && !plan.Large && !g.Guarded && g.code.cost() <= inlineBudget
	if g.Step = g.body(stepMode); g.Reply == "" && !plan.Large {
		g.Batch = g.body(batchMode)
	}
	if g.Direct && !plan.Large && gen.Form == load.Body && g.Unwinding == "" && g.Fuel == "" && len(g.Pauses) == 0 && g.Input == "" {
		g.Push = g.body(pushMode)
	}
	g.companions()
	if !gen.Source.InProcess {
		var err error
		g.Snapshot, err = snapshot.Plan(o.file, plan.Machine, snapshot.Points{Failed: g.Names.Failed, Closed: g.Names.Closed})
		if err == nil {
			g.Snapshot.Hooked, g.Snapshot.Input = g.OnRestore != "", g.Input
			g.Snapshot.Shapes = g.shapes(g.Snapshot.Typed)
			err = g.planUpgrade(advance)
		}
		o.note(err)
	}
	if len(o.findings) == 0 {
		o.addPart("machine", g.Machine)
	}
}

func (g *generator) newGlobal(hint string) string { return g.file.Name(gosrc.Prefix(g.Name) + hint) }

func (g *generator) describe() {
	var params, args []string
	for _, param := range g.gen.TypeParams {
		name := param.Obj().Name()
		params, args = append(params, name+" "+g.file.Type(param.Constraint())), append(args, name)
	}
	if len(args) > 0 {
		// The comma keeps [T *int] from being read as an array's length.
		g.TypeParams, g.TypeArgs = "["+strings.Join(params, ", ")+",]", "["+strings.Join(args, ", ")+"]"
	}
	g.Self, g.Doc = g.Name+g.TypeArgs, commentLines(g.gen.Source.Doc.Value)

	g.Names.G = g.file.Local("g")
	p := g.newPrinter()
	g.Item, g.NoItem = p.typ(g.gen.Yields), p.zero(g.gen.Yields)
	switch {
	case g.gen.Receives != nil:
		g.Reply, g.NoReply = p.typ(g.gen.Receives), p.zero(g.gen.Receives)
	case g.Reports:
		g.Seq = g.file.Std("iter", "iter", "Seq2") + "[" + g.Item + ", error]"
	default:
		g.Seq = g.file.Std("iter", "iter", "Seq") + "[" + g.Item + "]"
	}
}

func (g *generator) nameThings() {
	global, member, local := g.newGlobal, g.plan.Members.New, g.file.Local
	g.Names = Names{
		New: load.NewName(g.Name), Seq: load.SeqName(g.Name), PointNames: global("pointNames"),
		Start: global("start"), Finished: global("finished"), Failed: global("failed"), Closed: global("closed"), Running: global("running"),

		Point: g.plan.PointField, Failure: g.plan.ErrField, Run: member("run"), Guard: member("guard"),
		End: member("end"), Drop: member("drop"), Status: member("status"), Waiting: member("waiting"),
		Batch: member("batch"), Range: member("rangeOnce"),

		G: local("g"), Item: local("item"), Err: local("err"), Reply: local("reply"), Yield: local("yield"), Dst: local("dst"),
		Count: local("filled"), At: local("point"), Path: local("path"), Returned: local("returned"), Closure: local("closure"),
		Yielded: local("yielded"), Amount: local("amount"), Chunk: local("chunk"), Reader: local("reader"), Fill: "Fill",
	}
}

func (g *generator) listPoints() {
	g.points = []string{g.Names.Start, g.Names.Finished}
	links := map[Move]int{}
	for _, stop := range g.stops[1:] {
		point := g.newGlobal(ir.Identifier("at " + stop.Name))
		g.points = append(g.points, point)
		if stop.Frame.Caller == nil {
			continue
		}
		link := Link{Caller: g.field(stop.Func.Caller.Field)}
		if stop.Stacked {
			link.Depth = g.file.Local(stop.Func.Stack + "Depth")
			link.Caller = g.field(stop.Func.Stack) + "[" + link.Depth + "]." + stop.Func.Caller.Field
		}
		at, known := links[Move{link.Depth, link.Caller}]
		if !known {
			at, g.Chain = len(g.Chain), append(g.Chain, link)
			if links[Move{link.Depth, link.Caller}] = at; stop.Stacked {
				g.Stacks = append(g.Stacks, Stack{g.height(stop.Func), link.Depth})
			}
		}
		g.Chain[at].Points = append(g.Chain[at].Points, point)
	}
	g.Suspensions = g.plan.Suspensions(g.points)
	for _, site := range g.plan.Sites {
		g.Points = append(g.Points, Point{g.points[site.ID], site.Name})
	}
	for _, stop := range g.stops[1:] {
		if g.pkg.InPrelude(stop.Frame.Source.Pos) {
			g.Points[stop.ID].Name = "" // the user did not write it
		}
	}
	g.Points = append(g.Points, Point{g.Names.Failed, "(failed)"}, Point{g.Names.Closed, "(closed)"}, Point{g.Names.Running, "(running)"})
	for _, frame := range g.plan.Frames {
		if g.Guarded {
			g.running[frame] = g.newGlobal(ir.Identifier("running " + frame.Source.Name))
			g.Points = append(g.Points, Point{g.running[frame], "(running)"})
		}
	}
}

// height prints the number of frames on the stack of f.
func (g *generator) height(f *layout.Func) string {
	if f.Depth != nil {
		return g.field(f.Depth.Field)
	}
	return "len(" + g.field(f.Stack) + ")"
}

// listFields orders the fields by alignment, so that little is padding.
func (g *generator) listFields() {
	plan, program, p := g.plan, g.plan.Program, g.newPrinter()
	var slots []*layout.Slot
	seen := map[string]bool{}
	add := func(slot *layout.Slot, drop bool) {
		if seen[slot.Field] {
			return
		}
		if seen[slot.Field], slots = true, append(slots, slot); drop && ir.HasPointers(slot.Type) {
			g.Drops = append(g.Drops, Move{g.field(slot.Field), p.zero(slot.Type)})
		}
	}
	for _, slot := range plan.State {
		g.State = append(g.State, Field{Name: slot.Field, Type: p.typ(slot.Type)})
	}
	for _, slot := range plan.Env {
		add(slot, false)
	}
	for _, frame := range plan.Frames {
		for _, v := range frame.Vars {
			p.pos = v.Pos
			p.typ(v.Type)
			add(plan.Homes[v].Slot, true)
		}
		if frame.Depth != nil {
			add(&layout.Slot{Field: frame.Stack, Type: types.NewArray(frame.Frame, int64(plan.MaxDepth))}, true)
			add(frame.Depth, false)
		} else if frame.Stack != "" {
			add(&layout.Slot{Field: frame.Stack, Type: types.NewSlice(frame.Frame)}, true)
		}
	}
	if plan.Pending != nil {
		g.Pending = plan.Pending.Field
		add(plan.Pending, true)
	}
	for _, slot := range plan.Sites[layout.FinishedID].Saved {
		g.Results = append(g.Results, Field{Name: slot.Field, Type: p.typ(slot.Type)})
		add(slot, false)
	}
	if plan.OriginField != "" {
		add(&layout.Slot{Field: plan.OriginField, Type: g.gen.Spec.Runtime.Scope().Lookup("Origin").Type()}, false)
	}
	add(&layout.Slot{Field: plan.ErrField, Type: ir.ErrorType}, false)
	for _, v := range program.Registers {
		add(plan.Homes[v].Slot, false)
	}
	if program.Fuel != nil {
		g.Fuel, g.FuelSet = plan.Homes[program.Fuel].Field, plan.FuelSet
		add(&layout.Slot{Field: g.FuelSet, Type: ir.BoolType}, false)
	}
	add(&layout.Slot{Field: plan.PointField, Type: plan.PointType}, false)
	slices.SortStableFunc(slots, func(a, b *layout.Slot) int { return int(layout.AlignOf(b.Type) - layout.AlignOf(a.Type)) })
	for _, slot := range slots {
		g.Fields = append(g.Fields, Field{Name: slot.Field, Type: g.file.Type(slot.Type)})
	}
	if f := program.Hooks[ir.OnRelease]; f != nil {
		g.OnRelease = g.funcName(f)
	}
	if f := program.Hooks[ir.OnRestore]; f != nil {
		g.OnRestore = g.funcName(f)
	}
	if program.Input != nil {
		g.Input, g.Reader, g.Names.Fill = plan.Homes[program.Input].Field, g.file.Std("io", "io", "Reader"), plan.Members.New("fill")
	}
	if program.Nesting != nil {
		g.Nesting, g.MaxNesting = plan.Homes[program.Nesting].Field, min(plan.MaxDepth, layout.MaxNesting)
	}
	if program.Unwinding != nil {
		g.Unwinding = plan.Homes[program.Unwinding].Field
	}
	if program.Stopping != nil {
		g.Stopping = plan.Homes[program.Stopping].Field
	}
}

// constructor prints the parameters of NewX, and what it does with them.
func (g *generator) constructor() {
	p, program := g.newPrinter(), g.plan.Program
	p.names.Reserve(g.Names.Yield)
	g.Params = p.params(program.Init.Params, g.gen.Variadic)
	var args []string
	for i, param := range program.Init.Params {
		args = append(args, p.local(param))
		v := program.Root.Params[i]
		if v.Role == ir.Env {
			g.Env = append(g.Env, Field{g.plan.Homes[v].Field, p.typ(v.Type), p.local(param)})
		} else if !slices.Contains(g.plan.Start.Vars, v) {
			continue
		}
		g.Init = append(g.Init, simple(g.field(g.plan.Homes[v].Field)+" = "+p.local(param)))
	}
	if g.gen.Variadic {
		args[len(args)-1] += "..."
	}
	g.Args, g.Init = strings.Join(args, ", "), append(g.Init, p.stmts(program.Init.Body)...)
	g.Original = g.original(p, args)
}
