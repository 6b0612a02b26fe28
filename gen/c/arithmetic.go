package c

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/duffgen/duffgen/gen/ir"
)

// Go's integers wrap, and C's signed ones may not overflow. So sums, products
// and the like are worked out in an unsigned type that C does not promote, and
// cut to size once: a + b*c is (int32_t)((uint32_t)a + (uint32_t)b * (uint32_t)c).

func workType(t types.Type) string {
	if bitsOf(t) <= 16 {
		return "unsigned"
	}
	return fmt.Sprintf("uint%d_t", bitsOf(t))
}

func (p *printer) operation(e *ir.Expr) string {
	x := e.Args[0]
	switch {
	case ir.IsComparison(e.Tok):
		return p.comparison(e)
	case ir.Is(e.Type, types.IsString):
		p.refuse("joining strings, which needs a heap", "yield the parts one after another")
		return "0"
	case !ir.Is(e.Type, types.IsInteger) && e.Op == ir.OpUnary:
		return "(" + e.Tok.String() + p.expr(x) + ")"
	case !ir.Is(e.Type, types.IsInteger):
		return "(" + p.expr(x) + " " + e.Tok.String() + " " + p.expr(e.Args[1]) + ")"
	case e.Tok == token.QUO, e.Tok == token.REM:
		return p.division(e)
	case e.Tok == token.SHR:
		return p.shiftRight(e)
	case p.typ(e.Type) == workType(e.Type):
		return p.wrapping(e)
	}
	return "((" + p.typ(e.Type) + ")" + p.wrapping(e) + ")"
}

// wrapping returns an expression of the work type whose low bits are those of e.
func (p *printer) wrapping(e *ir.Expr) string {
	work := workType(e.Type)
	if e.Const != nil && constant.Sign(e.Const) >= 0 {
		return constant.ToInt(e.Const).ExactString() + "u"
	}
	if e.Const == nil && p.settled[e] == nil && e.Op == ir.OpUnary {
		return "(" + map[token.Token]string{token.SUB: "0u - ", token.XOR: "~"}[e.Tok] + p.wrapping(e.Args[0]) + ")"
	}
	if e.Const == nil && p.settled[e] == nil && e.Op == ir.OpBinary {
		switch x, y := e.Args[0], e.Args[1]; e.Tok {
		case token.ADD, token.SUB, token.MUL, token.AND, token.OR, token.XOR:
			return "(" + p.wrapping(x) + " " + e.Tok.String() + " " + p.wrapping(y) + ")"
		case token.AND_NOT:
			return "(" + p.wrapping(x) + " & ~(" + work + ")" + p.wrapping(y) + ")"
		case token.SHL:
			shifted := "(" + work + ")" + p.wrapping(x)
			return p.shifted(e, func(count string) string { return "(" + shifted + " << " + count + ")" }, "("+work+")0")
		}
	}
	if p.typ(e.Type) != work || e.Const != nil {
		return "(" + work + ")" + p.expr(e)
	}
	return p.expr(e)
}

// shifted returns shift for a count that C allows, and otherwise beyond.
func (p *printer) shifted(e *ir.Expr, shift func(count string) string, beyond string) string {
	count, bits := e.Args[1], bitsOf(e.Type)
	if count.Const != nil {
		if n, exact := constant.Int64Val(constant.ToInt(count.Const)); exact && n < int64(bits) {
			return shift(fmt.Sprint(n))
		}
		return beyond
	}
	text := p.repeatable(count)
	if isSigned(count.Type) {
		p.failIf(text + " < 0")
	}
	return fmt.Sprintf("(%s < %d ? %s : %s)", text, bits, shift(text), beyond)
}

func (p *printer) shiftRight(e *ir.Expr) string {
	x, cast := p.repeatable(e.Args[0]), "("+p.typ(e.Type)+")"
	if e.Args[0].Const != nil {
		x = cast + x
	}
	beyond := cast + "0"
	if isSigned(e.Type) {
		beyond = cast + "(" + x + " < 0 ? -1 : 0)"
	}
	return p.shifted(e, func(count string) string { return "(" + cast + "(" + x + " >> " + count + "))" }, "("+beyond+")")
}

func (p *printer) division(e *ir.Expr) string {
	x, y, cast := p.repeatable(e.Args[0]), p.repeatable(e.Args[1]), "("+p.typ(e.Type)+")"
	divisor := e.Args[1].Const
	if divisor == nil {
		p.failIf(y + " == 0")
	}
	quotient := "(" + x + " " + e.Tok.String() + " " + y + ")"
	if !isSigned(e.Type) || divisor != nil && constant.Compare(divisor, token.NEQ, constant.MakeInt64(-1)) {
		return "(" + cast + quotient + ")"
	}
	// The least number divided by -1 wraps in Go, and traps in C.
	negated := "0"
	if e.Tok == token.QUO {
		negated = cast + "(0u - (" + workType(e.Type) + ")" + x + ")"
	}
	return "(" + cast + "(" + y + " == -1 ? " + negated + " : " + quotient + "))"
}
