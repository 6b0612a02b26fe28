package c

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
)

// runtimeFuncs are the functions that duff.h has a twin of, with no effects.
var runtimeFuncs = map[string]string{
	"Merge": "duff_merge", "Throwing": "duff_throwing", "WithResult": "duff_with_result",
	"Spend": "duff_spend", "Strip": "duff_strip", "Inclusive": "duff_inclusive", "Value": "", "Failure": "duff_failure", "StatusOf": "duff_status_of",
}

// bitFuncs are those of math/bits that it has, by their names without the width.
var bitFuncs = map[string]string{
	"RotateLeft": "duff_rotate_left", "OnesCount": "duff_ones_count", "Len": "duff_bit_len",
	"LeadingZeros": "duff_leading_zeros", "TrailingZeros": "duff_trailing_zeros", "Reverse": "duff_reverse",
}

// twin returns the function of duff.h that stands for the callee of e.
func (p *printer) twin(e *ir.Expr) (name string, ok bool) {
	fn, _ := e.Args[0].Obj.(*types.Func)
	switch {
	case fn == nil || e.Args[0].Op != ir.OpGlobal:
	case fn.Pkg() == p.spec.Runtime:
		name, ok = runtimeFuncs[fn.Name()]
	case fn.Pkg().Path() == "math/bits":
		name, ok = bitFuncs[strings.TrimRight(fn.Name(), "0123468")]
	case fn.FullName() == "errors.Is":
		name, ok = "duff_is", true
	}
	return name, ok
}

func (p *printer) runtimeCall(e *ir.Expr) string {
	name, _ := p.twin(e)
	var args []string
	for i, arg := range e.Args[1:] {
		args = append(args, bare(p.as(arg, ir.ParamType(ir.SignatureOf(e.Args[0].Type), i, false))))
	}
	if e.Args[0].Obj.Pkg().Path() == "math/bits" {
		args = append(args, p.expr(ir.Int(bitsOf(ir.ParamType(ir.SignatureOf(e.Args[0].Type), 0, false)))))
	}
	call := name + "(" + strings.Join(args, ", ") + ")"
	if ir.Is(e.Type, types.IsInteger) {
		return "((" + p.typ(e.Type) + ")" + call + ")"
	}
	return call
}

// settle emits the calls in e.
func (p *printer) settle(e *ir.Expr) {
	switch {
	case e.Const != nil || p.settled[e] != nil:
	case e.Op == ir.OpBinary && (e.Tok == token.LAND || e.Tok == token.LOR):
		p.logical(e)
	case e.Op == ir.OpCall:
		for _, arg := range e.Args[1:] {
			p.settle(arg)
		}
		if _, pure := p.twin(e); !pure {
			p.settled[e] = p.call(e, true)
		}
	default:
		for _, arg := range e.Args {
			p.settle(arg)
		}
		if e.Op == ir.OpBuiltin && (e.Text == "copy" || e.Text == "new") {
			temp := p.temp("value", e.Type)
			p.store(temp, p.builtin(e), e.Type)
			p.settled[e] = []string{temp}
		}
	}
}

// logical keeps the checks and calls of a right side from running unreached.
func (p *printer) logical(e *ir.Expr) {
	left, right := p.value(e.Args[0]), ""
	before := p.collect(func() { right = p.value(e.Args[1]) })
	if len(before) == 0 {
		p.settled[e] = []string{"(" + left + " " + e.Tok.String() + " " + right + ")"}
		return
	}
	temp := p.temp("holds", ir.BoolType)
	p.store(temp, left, ir.BoolType)
	reached := map[token.Token]string{token.LAND: temp, token.LOR: "!" + temp}[e.Tok]
	p.out = append(p.out, block("if ("+reached+")", append(before, simple(temp+" = "+bare(right)+";"))...))
	p.settled[e] = []string{temp}
}

// evaluate emits e for its effects.
func (p *printer) evaluate(e *ir.Expr) {
	if e.Op == ir.OpBuiltin && e.Text == "panic" {
		if e.Args[0].Const == nil {
			p.settle(e.Args[0])
		}
		p.emit(p.fail())
		return
	}
	if e.Op == ir.OpCall {
		if _, pure := p.twin(e); !pure {
			for _, arg := range e.Args[1:] {
				p.settle(arg)
			}
			p.call(e, false)
			return
		}
	}
	if text := p.value(e); text != "" && e.Const == nil {
		p.emit("(void)", text, ";")
	}
}

// call emits a call whose arguments are settled, and returns its results.
func (p *printer) call(e *ir.Expr, wanted bool) (results []string) {
	if results = p.inputCall(e); results != nil {
		return results
	}
	p.moveTo(e.Pos)
	if results, ok := p.nestedCall(e); ok {
		return results
	}
	fun, at := e.Args[0], p.at
	fn, _ := fun.Obj.(*types.Func)
	var h *helper
	switch {
	case fun.Op == ir.OpFunc && (fun.Func.Form == ir.Named || fun.Func.Form == ir.Lifted):
		h = p.helperFor(fun.Func)
	case fn != nil && slices.Contains(p.gen.Externs, fn):
		h = p.extern(fn)
	case fn != nil && fn.Pkg() == p.spec.Runtime && fn.Name() == "Box":
		return []string{p.cell(e.Type, e.Args[1])}
	case fn != nil && fn.Pkg() == p.spec.Runtime && fn.Name() == "NextRune":
		h = &helper{name: "duff_next_rune", results: ir.Values(e.Type)}
	default:
		p.refuseCall(e, fn)
		return slices.Repeat([]string{"0"}, max(len(ir.Values(e.Type)), 1))
	}
	p.at = at

	var args []string
	if h.machine {
		args = []string{"g"}
		delete(p.unread, "g")
	}
	args = append(args, p.depthFor(fun.Func)...)
	sig := ir.SignatureOf(fun.Type)
	if sig.Variadic() && !e.Spread {
		p.refuse("a call of a variadic function", "pass the arguments as an array")
		return slices.Repeat([]string{"0"}, max(len(h.results), 1))
	}
	args = append(args, p.arguments(e.Args[1:], sig)...)
	for _, t := range h.results {
		if wanted || !p.returnsDirectly(h) {
			results = append(results, p.temp("result", t))
		}
		if !p.returnsDirectly(h) {
			args = append(args, "&"+results[len(results)-1])
		}
	}
	switch call := h.name + "(" + strings.Join(args, ", ") + ")"; {
	case h.mayFail:
		p.failIf("!" + call)
	case p.returnsDirectly(h) && wanted:
		p.emit(results[0], " = ", call, ";")
	default:
		p.emit(call, ";")
	}
	return results
}

func (p *printer) refuseCall(e *ir.Expr, fn *types.Func) {
	before := len(p.findings)
	for _, t := range ir.Values(e.Type) {
		p.typ(t)
	}
	if e.Args[0].Op == ir.OpMethod {
		p.typ(e.Args[0].Args[0].Type)
	}
	switch {
	case len(p.findings) > before:
	case fn == nil:
		p.refuse("a call of a func value", "call a fragment or a function by its name, from a function that is not recursive")
	case fn.Pkg() == p.spec.Runtime && (fn.Name() == "Push" || fn.Name() == "Pop"):
		p.refuse("a defer in a loop, or a hook in a recursive function", "move the loop's body into a fragment")
	case fn.Pkg() == p.spec.Runtime && fn.Name() == "Recover":
		p.refuseRecover()
	case fn.FullName() == "errors.New" || fn.FullName() == "fmt.Errorf":
		p.refuse("making an error, which needs a heap", "use a package-level error variable")
	default:
		p.refuse("a call of "+fn.FullName(), "write it in this package, or wrap it in a function that is listed under extern, for the firmware to supply")
	}
}

func (o *Output) refuseRecover() {
	o.refuse("recover", "test for the fault first, and return an error")
}

// cell returns the address of storage for a variable whose address is taken.
// checkAddresses sees that it is not needed once the declaration runs again.
func (p *printer) cell(pointer types.Type, value *ir.Expr) string {
	t := pointer.Underlying().(*types.Pointer).Elem()
	cell := p.temp("cell", t)
	p.set(cell, value, t)
	return "(&" + cell + ")"
}

func (p *printer) builtin(e *ir.Expr) string {
	switch e.Text {
	case "len":
		return "((int64_t)" + p.sequence(e.Args[0]).len + ")"
	case "cap":
		return "((int64_t)" + p.sequence(e.Args[0]).cap + ")"
	case "new":
		if e.Args[0].Op == ir.OpType {
			return p.cell(e.Type, ir.Zero(e.Args[0].Type))
		}
		return p.cell(e.Type, e.Args[0])
	case "copy":
		to, from := p.sequence(e.Args[0]), p.sequence(e.Args[1])
		return "duff_move(" + strings.Join([]string{to.at, to.len, from.at, from.len, "sizeof *" + to.at}, ", ") + ")"
	case "clear":
		list := p.sequence(e.Args[0])
		p.emit("duff_zero(", list.at, ", ", list.len, " * sizeof *", list.at, ");")
		return ""
	case "min", "max":
		if ir.Is(e.Type, types.IsInteger) {
			best := p.temp(e.Text, e.Type)
			p.store(best, p.expr(e.Args[0]), e.Type)
			for _, arg := range e.Args[1:] {
				other := p.expr(arg)
				p.emit("if (", other, map[string]string{"min": " < ", "max": " > "}[e.Text], best, ") ", best, " = ", other, ";")
			}
			return best
		}
		p.refuse(e.Text+" of "+p.goType(e.Type), "compare with if")
	case "recover":
		p.refuseRecover()
	case "append", "make":
		p.refuse(e.Text+", which needs a heap", "use an array and a count, or a buffer that is an env param")
	default:
		p.refuse(e.Text, "wrap it in a function that is listed under extern, for the firmware to supply")
	}
	return "0"
}

func (p *printer) arguments(list []*ir.Expr, sig *types.Signature) (args []string) {
	for i, arg := range list {
		values := p.settled[arg]
		if len(values) < 2 {
			values = []string{p.as(arg, sig.Params().At(i).Type())}
		}
		for k, text := range values {
			if p.isAggregate(ir.Values(arg.Type)[k]) {
				text = "&" + text
			}
			args = append(args, bare(text))
		}
	}
	return args
}
