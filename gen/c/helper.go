package c

import (
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
)

// A helper is a function that does not suspend. One that can fail returns
// whether it succeeded. Results that C cannot return are stored through pointers.
type helper struct {
	name             string
	machine, mayFail bool
	results          []types.Type
}

func (o *Output) returnsDirectly(h *helper) bool {
	return !h.mayFail && len(h.results) == 1 && !o.isAggregate(h.results[0])
}

func (o *Output) prototype(h *helper, params []string) string {
	returns := "void"
	if h.mayFail {
		returns = "bool"
	}
	for i, t := range h.results {
		if o.returnsDirectly(h) {
			returns = o.typ(t)
		} else {
			params = append(params, declaration(o.typ(t)+" *", outParam(i)))
		}
	}
	if len(params) == 0 {
		params = []string{"void"}
	}
	return declaration(returns, h.name) + "(" + strings.Join(params, ", ") + ")"
}

func outParam(i int) string { return "duff_result" + string(rune('1'+i%9)) + strings.Repeat("x", i/9) }

// helperFor prints f the first time.
func (g *generator) helperFor(f *ir.Func) *helper {
	if h := g.helpers[f]; h != nil {
		return h
	}
	h := &helper{name: g.global(f.Name), machine: f.Form == ir.Lifted, results: ir.Values(f.Signature().Results())}
	recursive := g.reaches(f, f)
	g.helpers[f], h.mayFail = h, recursive
	g.checkDeferLoops(f)
	if g.moveTo(f.Pos); slices.ContainsFunc(h.results, refers) {
		g.refuse("a function that returns a pointer or a slice", "return an index, or let the caller pass what is to be filled")
	}

	p := g.newPrinter()
	var params []string
	if h.machine {
		params, p.unread["g"] = []string{g.Name + " *g"}, true
	}
	if p.source = f; recursive {
		params = append(params, "uint32_t "+depthParam)
		p.emit("if (", depthParam, " > DUFF_MAX_CALL_DEPTH) return false;")
	}
	for _, v := range f.Params {
		params = append(params, p.param(v))
	}
	for _, v := range f.Results {
		p.clear(p.variable(v), v.Type)
	}
	exit, succeeded := p.labelAt(jump{kind: ir.Return}, "done"), ""
	p.fail = func() string {
		if h.mayFail = true; succeeded == "" {
			succeeded = p.newName("succeeded")
			p.fn.Locals = append(p.fn.Locals, "bool "+succeeded+" = true")
		}
		return "{ " + succeeded + " = false; " + exit.jump() + " }"
	}
	p.leave = func(s *ir.Stmt) {
		if len(s.Args) > 0 {
			p.assign(ir.Refs(f.Results), s.Args)
		}
		if s != f.Body[len(f.Body)-1] {
			p.emit(exit.jump())
		}
	}
	p.stmts(f.Body)
	p.place(exit)
	p.out = append(p.out, p.deferred...)
	for i, v := range f.Results {
		if g.returnsDirectly(h) {
			p.emit("return ", p.read(v), ";")
		} else {
			p.store("(*"+outParam(i)+")", p.read(v), v.Type)
		}
	}
	if h.mayFail && succeeded == "" {
		p.emit("return true;")
	} else if h.mayFail {
		p.emit("return ", succeeded, ";")
	}
	printed := p.finish(g.prototype(h, params))
	g.data.Helpers = append(g.data.Helpers, printed)
	return h
}

// extern declares a function that the firmware supplies.
func (g *generator) extern(fn *types.Func) *helper {
	sig := fn.Signature()
	h := &helper{name: g.externs[fn], results: ir.Values(sig.Results())}
	if g.callsOut = true; h.name != "" {
		return h
	}
	h.name = g.declare(identifier(fn.Name()), g.at)
	g.externs[fn] = h.name
	var params []string
	names := ir.Names{Taken: isReserved}
	for param := range sig.Params().Variables() {
		params = append(params, g.paramOf(names.New(identifier(param.Name())), param.Type()))
	}
	g.data.Externs = append(g.data.Externs, g.prototype(h, params))
	return h
}

// deferCall keeps the operands of a defer statement in a helper.
func (p *printer) deferCall(s *ir.Stmt) {
	if len(p.loops) > 0 {
		p.refuseDeferInLoop()
	}
	call, armed := s.Args[0], p.temp("armed", ir.BoolType)
	for i, arg := range call.Args {
		if i > 0 || call.Op != ir.OpCall {
			p.settle(arg)
		}
	}
	for i, arg := range call.Args {
		// Several results are in temporaries already.
		if (i > 0 || call.Op != ir.OpCall) && len(p.settled[arg]) < 2 {
			p.settled[arg] = []string{p.copied(arg)}
		}
	}
	p.emit(armed, " = true;")
	run := p.collect(func() { p.emit(armed, " = false;"); p.evaluate(call) })
	p.deferred = slices.Insert(p.deferred, 0, block("if ("+armed+")", run...))
}
