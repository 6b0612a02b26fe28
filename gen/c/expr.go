package c

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
)

// An expression is printed in two steps. settle emits its calls in Go's order,
// which C leaves open. expr then emits the checks that Go makes, and returns what
// is left: a C expression with no effects, whose arithmetic cannot overflow.

// value returns e, which gives one value, as C.
func (p *printer) value(e *ir.Expr) string {
	p.settle(e)
	return p.expr(e)
}

// copied returns a temporary with the value of e, which is settled.
func (p *printer) copied(e *ir.Expr) string {
	if e.Const != nil || e.Op == ir.OpZero && !p.isAggregate(e.Type) {
		return p.expr(e)
	}
	temp := p.temp("value", e.Type)
	p.store(temp, p.expr(e), e.Type)
	return temp
}

// longText is the length past which text is not repeated, so that the C of
// a/b/c/d stays in proportion to it.
const longText = 60

// repeatable returns e, which is settled, as text that may be printed twice.
func (p *printer) repeatable(e *ir.Expr) string {
	text := p.expr(e)
	if len(text) <= longText {
		return text
	}
	temp := p.temp("value", e.Type)
	p.store(temp, text, e.Type)
	return temp
}

func (p *printer) store(to, from string, t types.Type) {
	if to == from {
		return
	}
	// On a Cortex-M0 even two words may be copied with memcpy.
	if _, view := t.Underlying().(*types.Slice); ir.Is(t, types.IsString) {
		p.emit("duff_set_string(&", to, ", ", from, ".at, ", from, ".len);")
	} else if literal := strings.HasSuffix(from, "}"); view && !literal || p.isAggregate(t) {
		p.emit("DUFF_COPY(", to, ", ", from, ");")
	} else {
		p.emit(to, " = ", bare(from), ";")
	}
}

func (p *printer) clear(to string, t types.Type) {
	if p.isAggregate(t) {
		p.emit("DUFF_ZERO(", to, ");")
	} else {
		p.emit(to, " = ", p.zero(t), ";")
	}
}

// bare returns text without the parentheses, if any, that enclose all of it.
func bare(text string) string {
	depth := 0
	for i, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 && i < len(text)-1 || c == '"' {
			return text
		}
	}
	if strings.HasPrefix(text, "(") {
		return text[1 : len(text)-1]
	}
	return text
}

// failIf emits one of Go's run-time checks.
func (p *printer) failIf(cond string) { p.emit("if (", bare(cond), ") ", p.fail()) }

func (p *printer) expr(e *ir.Expr) string {
	if settled := p.settled[e]; settled != nil {
		return settled[0]
	}
	p.moveTo(e.Pos)
	if e.Const != nil {
		return p.constant(e.Const, e.Type)
	}
	switch e.Op {
	case ir.OpVar:
		return p.read(e.Var)
	case ir.OpZero:
		if !p.isAggregate(e.Type) {
			return p.zero(e.Type)
		}
		return p.literal(e)
	case ir.OpComposite:
		return p.literal(e)
	case ir.OpGlobal:
		if v, ok := e.Obj.(*types.Var); ok && isError(v.Type()) {
			p.checkSentinel(v)
			return p.sentinel(v)
		}
		p.refuse("the package-level "+e.Obj.Name(), "use a constant, a state field, an env param or an extern function")
	case ir.OpUnary, ir.OpBinary:
		return p.operation(e)
	case ir.OpConvert:
		return p.conversion(e)
	case ir.OpField:
		return p.member(e)
	case ir.OpIndex:
		return p.index(e)
	case ir.OpSlice:
		return p.slice(e)
	case ir.OpAddr:
		return "(&" + p.expr(e.Args[0]) + ")"
	case ir.OpDeref:
		return "(*" + p.pointer(e.Args[0]) + ")"
	case ir.OpCall:
		return p.runtimeCall(e)
	case ir.OpBuiltin:
		return p.builtin(e)
	case ir.OpFunc, ir.OpMethod, ir.OpMethodExpr, ir.OpRecordOf:
		p.refuse("a closure that is used as a value", "call it by its name, from a function that is not recursive")
	case ir.OpReceive:
		p.refuse("channels", "use yield and Send")
	default:
		p.refuse("type assertions", "use a struct with a field that says which kind it is")
	}
	return "0"
}

func (p *printer) pointer(e *ir.Expr) string {
	text := p.expr(e)
	if e.Op != ir.OpAddr && (e.Op != ir.OpVar || !e.Var.Boxed) {
		p.failIf("!" + text)
	}
	return text
}

// held returns the struct or array that e is or points to, ready for a field's name.
func (p *printer) held(e *ir.Expr) string {
	if _, indirect := e.Type.Underlying().(*types.Pointer); indirect {
		return p.pointer(e) + "->"
	}
	return p.expr(e) + "."
}

func (p *printer) member(e *ir.Expr) string {
	if p.isInput(e.Args[0].Type) {
		return p.inputField(e)
	}
	if p.isRuntime(e.Args[0].Type, "Unwind") {
		return p.held(e.Args[0]) + identifier(e.Obj.Name())
	}
	s := ir.StructOf(e.Args[0].Type)
	return p.held(e.Args[0]) + fieldName(s, slices.IndexFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return f.Name() == e.Obj.Name() }))
}

// A sequence is an array, a view or a string.
type sequence struct{ at, len, cap string }

func (p *printer) sequence(e *ir.Expr) sequence {
	t := e.Type.Underlying()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	p.typ(e.Type)
	held := p.held(e)
	if array, ok := t.(*types.Array); ok {
		size := fmt.Sprint(array.Len(), "u")
		return sequence{held + "at", size, size}
	}
	if ir.Is(t, types.IsString) {
		return sequence{held + "at", held + "len", held + "len"}
	}
	return sequence{held + "at", held + "len", held + "cap"}
}

// position returns an index so that, if it is negative, it compares as too large.
func (p *printer) position(e *ir.Expr) string {
	if e.Const != nil {
		return constant.ToInt(e.Const).ExactString() + "u"
	}
	if isSigned(e.Type) {
		return "(uint64_t)" + p.repeatable(e)
	}
	return p.repeatable(e)
}

func (p *printer) index(e *ir.Expr) string {
	list, at := p.sequence(e.Args[0]), p.position(e.Args[1])
	if e.Args[1].Const == nil || !strings.HasSuffix(list.len, "u") {
		p.failIf(at + " >= " + list.len)
	}
	return list.at + "[" + strings.TrimPrefix(at, "(uint64_t)") + "]"
}

func (p *printer) slice(e *ir.Expr) string {
	list := p.sequence(e.Args[0])
	bounds := []string{"0u", list.len, list.cap, list.cap}
	for i, bound := range e.Args[1:] {
		if bound.Op != ir.OpBlank {
			bounds[i] = p.position(bound)
		}
	}
	for i, bound := range bounds[:3] {
		if bound != "0u" && bound != bounds[i+1] && (bound != list.len || bounds[i+1] != list.cap) {
			p.failIf(bound + " > " + bounds[i+1])
		}
	}
	size := func(end string) string { return "(size_t)(" + end + " - " + bounds[0] + ")" }
	// Adding even zero to a null pointer is undefined.
	parts := []string{"DUFF_FROM(" + list.at + ", " + bounds[0] + ")", size(bounds[1])}
	if !ir.Is(e.Type, types.IsString) {
		parts = append(parts, size(bounds[2]))
	}
	view := p.temp("view", e.Type)
	for i, part := range parts {
		p.emit(view, []string{".at", ".len", ".cap"}[i], " = ", part, ";")
	}
	return view
}

// literal builds a struct or an array in a temporary.
func (p *printer) literal(e *ir.Expr) string {
	if !p.isAggregate(e.Type) {
		p.refuse("a literal of type "+p.goType(e.Type)+", which needs a heap", "use an array; pass the arguments of a variadic function as one")
		return "0"
	}
	temp, fields, next := p.temp("literal", e.Type), ir.StructOf(e.Type), int64(0)
	if fields == nil || len(e.Args) < max(fields.NumFields(), 1) {
		p.clear(temp, e.Type)
	}
	for _, element := range e.Args {
		if element.Op == ir.OpKeyed && fields != nil {
			next = int64(slices.IndexFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return f.Name() == element.Obj.Name() }))
		} else if element.Op == ir.OpKeyed {
			next, _ = constant.Int64Val(constant.ToInt(element.Args[0].Const))
		}
		if element.Op == ir.OpKeyed {
			element = element.Args[len(element.Args)-1]
		}
		if fields != nil {
			p.set(temp+"."+fieldName(fields, int(next)), element, fields.Field(int(next)).Type())
		} else {
			p.set(fmt.Sprintf("%s.at[%d]", temp, next), element, ir.RangeTypes(e.Type)[1])
		}
		next++
	}
	return temp
}

// set stores e, which is settled, in a variable of type t.
func (p *printer) set(to string, e *ir.Expr, t types.Type) {
	if e.Op == ir.OpZero {
		p.clear(to, t)
	} else {
		p.store(to, p.as(e, t), t)
	}
}

// as returns e, which is settled, as a value of the type t that it is assigned to.
func (p *printer) as(e *ir.Expr, t types.Type) string {
	if e.Op == ir.OpZero && !p.isAggregate(t) {
		return p.zero(t)
	}
	if isError(t) && !isError(e.Type) && !p.isRuntime(e.Type, "Status") {
		p.moveTo(e.Pos)
		p.refuse("an error of type "+p.goType(e.Type), "use a package-level error variable")
	}
	return p.expr(e)
}

func (p *printer) conversion(e *ir.Expr) string {
	from := e.Args[0]
	if ir.Is(e.Type, types.IsInteger) && ir.Is(from.Type, types.IsFloat) {
		macro := "DUFF_TRUNCATE"
		if bitsOf(e.Type) == 64 && !isSigned(e.Type) {
			macro = "DUFF_TRUNCATE_UNSIGNED"
		}
		return "((" + p.typ(e.Type) + ")" + macro + "(" + p.copied(from) + "))"
	}
	if ir.Is(e.Type, types.IsNumeric) && p.typ(e.Type) != p.typ(from.Type) {
		return "((" + p.typ(e.Type) + ")" + p.expr(from) + ")"
	}
	if from.Op != ir.OpZero && !isError(e.Type) && p.typ(e.Type) != p.typ(from.Type) {
		p.refuse("converting "+p.goType(from.Type)+" to "+p.goType(e.Type), "copy the elements one by one")
	}
	return p.as(from, e.Type)
}

func (p *printer) comparison(e *ir.Expr) string {
	x, y := e.Args[0], e.Args[1]
	if x.Op == ir.OpZero && ir.Is(x.Type, types.IsUntyped) {
		x, y = y, x
	}
	a, b, t := p.expr(x), p.expr(y), x.Type
	if _, view := t.Underlying().(*types.Slice); view {
		a += ".at"
	}
	switch {
	case ir.Is(t, types.IsString):
		return "(duff_compare(" + a + ", " + b + ") " + e.Tok.String() + " 0)"
	case !p.isAggregate(t):
		return "(" + a + " " + e.Tok.String() + " " + b + ")"
	case e.Tok == token.NEQ:
		return "(!" + p.equal(a, b, t) + ")"
	}
	return p.equal(a, b, t)
}
