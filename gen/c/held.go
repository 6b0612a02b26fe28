package c

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
)

// Generators as values. Each call of a constructor has a cell in the parent's
// struct, and the value is a pointer to it. That is enough because no variable
// that holds one is assigned twice: by the time the call runs again, all that
// held the last one are out of scope.

// maxCells is how many fit the masks of duff_held.
const maxCells = 32

// A cell is where one constructor call puts its generator.
type cell struct {
	call  *ir.Expr
	child *generator
	field string
}

// Holds returns the generators of the package that plan holds as values. They
// have to be added before it, and after this call.
func (o *Output) Holds(plan *layout.Plan) (used []*load.Generator) {
	for _, f := range plan.Program.Funcs {
		ir.WalkExprs(f.Body, func(e *ir.Expr) {
			if named, ok := load.IsGenerator(e.Type); ok && o.pkg.GeneratorOf(named) != nil {
				gen := o.pkg.GeneratorOf(named)
				used, o.held[gen] = append(used, gen), true
			}
		})
	}
	return used
}

// heldGenerator returns the generator that t is or points to, or nil after refusing it.
func (o *Output) heldGenerator(t types.Type) *generator {
	named, _ := load.IsGenerator(t)
	child := o.added[o.pkg.GeneratorOf(named)]
	if child == nil || child.gen.Source.Lexer != nil {
		o.refuse("holding a "+o.goType(named)+" here",
			"a generator that is held as a value must be of the same spec, have c as a target, not be a lexer, and not hold its holder")
		return nil
	}
	return child
}

func holdsGenerator(t types.Type) bool {
	return ir.Holds(t, isHeld)
}

func isHeld(t types.Type) bool {
	_, ok := load.IsGenerator(t)
	return ok
}

func isConstructor(e *ir.Expr) bool {
	if e.Op != ir.OpCall || e.Args[0].Op != ir.OpGlobal {
		return false
	}
	fn, ok := e.Args[0].Obj.(*types.Func)
	return ok && load.Constructed(fn) != nil
}

// findCells gives the constructor calls their cells, and works out which cells
// each variable can point to.
func (g *generator) findCells() {
	program := g.plan.Program
	for _, v := range program.Init.Params {
		if g.moveTo(v.Pos); holdsGenerator(v.Type) {
			g.refuse("a generator as a param", "make it inside this one")
		}
	}
	for _, f := range program.Funcs {
		ir.WalkExprs(f.Body, func(e *ir.Expr) {
			if !isConstructor(e) || !f.Suspends && f != program.Init {
				return
			}
			if g.moveTo(e.Pos); f.Cycle != 0 || len(g.cells) == maxCells {
				g.refuse("making a generator in a recursive function, or in more than 32 places", "delegate with yieldFrom(NewX(...)), which compiles it into this one")
			} else if child := g.heldGenerator(e.Type); child != nil {
				g.cells = append(g.cells, cell{e, child, g.plan.Members.New(child.Name)})
			}
		})
	}
	for changed := true; changed; {
		changed = false
		flow := func(v *ir.Var, e *ir.Expr) {
			if mask := g.cellsOf(e); v != nil && g.pointsTo[v]|mask != g.pointsTo[v] {
				g.pointsTo[v], changed = g.pointsTo[v]|mask, true
			}
		}
		for _, f := range program.Funcs {
			ir.WalkFlows(f.Body, flow)
		}
	}
	for _, f := range program.Funcs {
		g.checkHolders(f)
	}
}

// cellsOf returns the cells that e can point to, as a mask.
func (g *generator) cellsOf(e *ir.Expr) uint32 {
	if at := slices.IndexFunc(g.cells, func(c cell) bool { return c.call == e }); at >= 0 {
		return 1 << at
	}
	if e.Op == ir.OpCall && len(e.Args) > 1 && holdsGenerator(e.Type) {
		return g.cellsOf(e.Args[1]) // Nest
	}
	return g.pointsTo[e.Var]
}

func (g *generator) checkHolders(f *ir.Func) {
	refuse := func() {
		g.refuse("assigning a generator again, or keeping one in a struct, an array, a result or an item", "give each generator a variable of its own, where it is made")
	}
	if g.moveTo(f.Pos); !g.pkg.InPrelude(f.Pos) && slices.ContainsFunc(ir.Values(f.Signature().Results()), holdsGenerator) {
		refuse()
	}
	ir.Walk(f.Body, func(s *ir.Stmt) {
		g.moveTo(s.Pos)
		for _, lhs := range s.Lhs {
			declares := slices.Contains(s.Vars, lhs.Var) || lhs.Op == ir.OpVar && (lhs.Var.Hidden || f == g.plan.Program.Init)
			if holdsGenerator(lhs.Type) && (!declares || !isHeld(lhs.Type)) {
				refuse()
			}
		}
		if s.Kind == ir.Suspend && len(s.Args) > 0 && holdsGenerator(s.Args[0].Type) {
			refuse()
		}
	})
}

// nestedCall emits e if it makes a generator or calls one, and returns its results.
func (p *printer) nestedCall(e *ir.Expr) (results []string, ok bool) {
	fun := e.Args[0]
	fn, _ := fun.Obj.(*types.Func)
	ofRuntime := fn != nil && fn.Pkg() == p.spec.Runtime && fun.Op == ir.OpGlobal
	if ofRuntime && fn.Name() == "MustEnd" {
		p.failIf(p.expr(e.Args[1]) + " != DUFF_ERR_STOP")
		return nil, true
	}
	var subject *ir.Expr
	switch {
	case isConstructor(e):
		subject = e
	case ofRuntime && (fn.Name() == "Nest" || fn.Name() == "Reclaim"):
		subject = e.Args[1]
	case fun.Op == ir.OpMethod && holdsGenerator(fun.Args[0].Type):
		subject = fun.Args[0]
	default:
		return nil, false
	}
	for _, t := range ir.Values(e.Type) {
		results = append(results, p.temp("result", t))
		p.unread[results[len(results)-1]] = true
	}
	child := p.heldGenerator(subject.Type)
	if child == nil {
		return results, true
	}
	p.callsOut = p.callsOut || child.callsOut
	if subject == e {
		p.construct(e, child, results[0])
		return results, true
	}
	p.settle(subject)
	held := p.pointer(subject)
	switch {
	case fun.Op == ir.OpMethod:
		p.method(e, child, held, results)
	case fn.Name() == "Reclaim":
		p.emit(results[0], " = ", child.Name, "_fuel(", held, ");")
		p.emit(child.Name, "_set_fuel(", held, ", INT64_MAX);")
	default: // Nest
		p.emit(results[0], " = ", held, ";")
		if nesting := child.plan.Program.Nesting; nesting != nil {
			p.emit(held, "->", child.member(child.plan.Homes[nesting].Field), " = ", bare(p.expr(e.Args[2])), ";")
		}
	}
	return results, true
}

func (p *printer) construct(e *ir.Expr, child *generator, into string) {
	place := ""
	if at := slices.IndexFunc(p.cells, func(c cell) bool { return c.call == e }); at >= 0 {
		place = p.field(p.cells[at].field)
	} else {
		place = p.newName(child.Name)
		p.fn.Locals = append(p.fn.Locals, child.Name+" "+place)
	}
	p.emit(into, " = &", place, ";")
	args := p.arguments(e.Args[1:], ir.SignatureOf(e.Args[0].Type))
	p.emit(child.Name, "_init(", strings.Join(append([]string{into}, args...), ", "), ");")
	p.failIf(child.Name + "_error(" + into + ") == DUFF_ERR_PANIC")
}

func (p *printer) method(e *ir.Expr, child *generator, held string, results []string) {
	name := e.Args[0].Obj.Name()
	args := append([]string{held}, p.arguments(e.Args[1:], ir.SignatureOf(e.Args[0].Type))...)
	call := func(function string, outs ...string) string {
		all := slices.Clone(args)
		for _, out := range outs {
			all = append(all, "&"+out)
		}
		return child.Name + "_" + function + "(" + strings.Join(all, ", ") + ")"
	}
	var item []string
	if slices.Contains([]string{"Next", "Send", "Throw", "Pending"}, name) {
		if p.clear(results[0], child.gen.Yields); child.Item != "" {
			item = results[:1]
		}
	}
	switch name {
	case "Next", "Send", "Throw":
		p.emit(results[1], " = duff_error_of(", call(identifier(name), item...), ");")
		p.emit("if (", results[1], " == DUFF_LAST_STATUS) ", results[1], " = duff_failure(", child.Name, "_error(", held, "));")
		p.failIf(results[1] + " == DUFF_ERR_PANIC")
	case "Pending":
		p.emit(results[1], " = ", call("pending", item...), ";")
	case "Close":
		p.emit(results[0], " = duff_failure(", call("close"), ");")
		p.failIf(results[0] + " == DUFF_ERR_PANIC")
	case "Fuel":
		p.emit(results[0], " = ", call("fuel"), ";")
	case "Release", "SetFuel":
		p.emit(call(identifier(name)), ";")
	case "Result", "Outcome":
		if n := len(child.gen.Results); n > 0 {
			p.emit(call("result", results[:n]...), ";")
		}
		if len(results) > len(child.gen.Results) {
			p.emit(results[len(results)-1], " = duff_failure(", call("error"), ");")
		}
	default:
		p.refuse("the method "+name+" of a generator", "call Next in a loop, or range over the generator with a yield in the body")
	}
}

// heldCoder returns the statement that codes a variable that holds a generator.
func (p *printer) heldCoder(slot *layout.Slot, lvalue string) (statement string, size int64) {
	var mask uint32
	for v, home := range p.plan.Homes {
		if home.Slot == slot {
			mask = p.pointsTo[v]
		}
	}
	var bindings []int
	for i, c := range p.cells {
		if mask&(1<<i) != 0 {
			bindings = append(bindings, p.plan.Adoptions[c.call])
		}
	}
	if len(slices.Compact(bindings)) != 1 {
		p.refuse("saving a generator that is made outside the machine, or with either of two envs", "make it in the body, and give each env its own variable")
	}
	return fmt.Sprintf("DUFF_CODE_HELD(codec, %s, %#xu);", lvalue, mask), 3
}

// heldContents returns the function that codes the variables, by calling
// variables, and then the generators that they hold.
func (g *generator) heldContents(s *Snapshot, variables string) *Func {
	p := g.newPrinter()
	p.fn.Locals = []string{"duff_held held", "unsigned i"}
	var cases []*Node
	for i, c := range g.cells {
		child, place := c.child, g.field(c.field)
		if g.moveTo(c.call.Pos); child.Snapshot == nil {
			continue // a variable that holds it is refused as in Go
		}
		if len(child.cells) > 0 || child.OnRestore != "" {
			g.refuse("saving a held generator that holds another or has onRestore", "delegate with yieldFrom(NewX(...)) to one with the same yields, receives, maxDepth and preempt, or set `snapshot: false`")
		}
		p.emit(fmt.Sprintf("held.cells[%d] = &%s;", i, place))
		s.Max += child.Snapshot.Max + maxSavedText
		cases = append(cases, p.collect(func() {
			p.emit(fmt.Sprintf("case %d:", i))
			p.emit("duff_code_version(codec, ", child.Snapshot.Version, ");")
			if binding, ok := g.plan.Adoptions[c.call]; ok {
				p.emit(fmt.Sprintf("duff_require(codec, duff_byte(codec, 0) == 0 && duff_byte(codec, %d) == %[1]d);", binding))
			}
			p.out = append(p.out, block("if (codec->mode == DUFF_LOADING)", p.collect(func() {
				for k, env := range child.plan.Env {
					from := g.plan.Nested[g.plan.Adoptions[c.call]].Env[k]
					p.store(place+"."+child.member(env.Field), g.field(from.Field), env.Type)
				}
				if child.Fuel != "" {
					p.emit(place, ".", child.Fuel, " = INT64_MAX;")
				}
			})...))
			p.emit(child.Name, "_code(codec, &", place, ");")
			p.emit("break;")
		})...)
	}
	p.emit(fmt.Sprintf("duff_hold(codec, &held, %d);", len(g.cells)))
	p.emit("if (duff_look_ahead(codec)) ", variables, "(codec, g);")
	p.emit("duff_look_back(codec);")
	p.emit(variables, "(codec, g);")
	p.emit("duff_place(codec);")
	p.out = append(p.out, block("for (i = 0; i < held.count && codec->status == DUFF_OK; i++)", block("switch (held.place[i])", cases...)))
	return p.finish("void " + g.Name + "_code(duff_codec *codec, " + g.Name + " *g)")
}
