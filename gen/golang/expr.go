package golang

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
)

// continued starts a new line where the source does, so that a panic in e
// names the right one.
func (p *printer) continued(e *ir.Expr) string {
	if !p.pos.IsValid() || e.Pos <= p.pos || p.line(e.Pos) == p.line(p.pos) || p.line(e.Pos) == "" {
		return ""
	}
	p.pos = e.Pos
	return "\n//line " + p.line(e.Pos) + "\n"
}

// elements is exprs for a list in brackets.
func (p *printer) elements(list []*ir.Expr) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = p.continued(e) + p.expr(e)
	}
	return strings.Join(texts, ", ")
}

func (p *printer) exprs(list []*ir.Expr) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = p.expr(e)
	}
	return strings.Join(texts, ", ")
}

// operand returns e, in parentheses if it binds less tightly than precedence.
func (p *printer) operand(e *ir.Expr, precedence int) string {
	binds := token.HighestPrec
	switch e.Op {
	case ir.OpBinary:
		binds = e.Tok.Precedence()
	case ir.OpUnary, ir.OpAddr, ir.OpDeref, ir.OpReceive, ir.OpZero:
		binds = token.UnaryPrec
	case ir.OpLiteral:
		if e.Text[0] == '-' {
			binds = token.UnaryPrec
		}
	}
	if e.Op == ir.OpZero && ir.Is(e.Type, types.IsUntyped) {
		return "nil"
	}
	if binds < precedence {
		return "(" + p.expr(e) + ")"
	}
	return p.expr(e)
}

func (p *printer) primary(e *ir.Expr) string { return p.operand(e, token.HighestPrec) }

// selected returns the left of a selector, leaving out the * that Go adds.
func (p *printer) selected(e *ir.Expr) string {
	if e.Op == ir.OpDeref {
		_, unnamed := e.Args[0].Type.(*types.Pointer)
		_, pointer := e.Type.Underlying().(*types.Pointer)
		if unnamed && !pointer && !types.IsInterface(e.Type) {
			return p.primary(e.Args[0])
		}
	}
	return p.primary(e)
}

// indexed is selected for the left of an index or a slice.
func (p *printer) indexed(e *ir.Expr) string {
	if _, array := e.Type.Underlying().(*types.Array); array {
		return p.selected(e)
	}
	return p.primary(e)
}

func (p *printer) expr(e *ir.Expr) string {
	args := e.Args
	switch e.Op {
	case ir.OpLiteral:
		return e.Text
	case ir.OpZero:
		return p.zero(e.Type)
	case ir.OpBlank:
		return "_"
	case ir.OpVar:
		return p.value(e.Var)
	case ir.OpGlobal:
		return p.file.Object(e.Obj) + p.typeArgs(e.Types)
	case ir.OpFunc:
		return p.funcValue(e)
	case ir.OpType:
		return p.typ(e.Type)
	case ir.OpUnary:
		if inner := args[0]; e.Tok == token.NOT && inner.Op == ir.OpUnary {
			return p.unaryOperand(inner.Args[0]) // inlining leaves double negations
		}
		return e.Tok.String() + p.unaryOperand(args[0])
	case ir.OpAddr:
		return "&" + p.unaryOperand(args[0])
	case ir.OpDeref:
		return "*" + p.unaryOperand(args[0])
	case ir.OpReceive:
		return "<-" + p.unaryOperand(args[0])
	case ir.OpBinary:
		precedence := e.Tok.Precedence()
		return p.operand(args[0], precedence) + " " + e.Tok.String() + " " + p.continued(args[1]) + p.operand(args[1], precedence+1)
	case ir.OpIndex:
		return p.indexed(args[0]) + "[" + p.expr(args[1]) + "]"
	case ir.OpSlice:
		return p.slice(e)
	case ir.OpField:
		if !e.Obj.Exported() && e.Obj.Pkg() != p.pkg.Types {
			return p.selected(args[0]) // embedded, and left for Go to find
		}
		return p.selected(args[0]) + "." + e.Obj.Name()
	case ir.OpMethod:
		if recv := args[0]; recv.Op == ir.OpAddr && recv.Args[0].Op != ir.OpComposite {
			return p.selected(recv.Args[0]) + "." + e.Obj.Name()
		}
		return p.selected(args[0]) + "." + e.Obj.Name()
	case ir.OpMethodExpr:
		return p.typeOperand(e.Types[0]) + "." + e.Obj.Name()
	case ir.OpConvert:
		return p.typeOperand(e.Type) + "(" + p.expr(args[0]) + ")"
	case ir.OpAssert:
		return p.primary(args[0]) + ".(" + p.typ(e.Types[0]) + ")"
	case ir.OpComposite:
		if e.Elided {
			return "{" + p.elements(args) + "}"
		}
		return p.typ(e.Type) + "{" + p.elements(args) + "}"
	case ir.OpKeyed:
		if e.Obj != nil {
			return e.Obj.Name() + ": " + p.expr(args[0])
		}
		return p.expr(args[0]) + ": " + p.expr(args[1])
	case ir.OpCall:
		return p.adopted(e, p.primary(args[0])+p.arguments(args[1:], e.Spread))
	case ir.OpBuiltin:
		if e.Obj != nil {
			return p.file.Object(e.Obj) + p.arguments(args, e.Spread)
		}
		return e.Text + p.arguments(args, e.Spread)
	case ir.OpRecordOf:
		return p.matches[e.Func.Record] + p.TypeArgs + "(" + p.expr(args[0]) + ")"
	default:
		panic("unlowered expression " + e.String())
	}
}

// adopted makes a call of a nested generator's constructor record which env
// params it passes. A Seq function is never saved, so it has no need to.
func (p *printer) adopted(call *ir.Expr, text string) string {
	binding, ok := p.plan.Adoptions[call]
	if !ok || p.machine != nil && p.machine.body.Mode == pushMode {
		return text
	}
	return fmt.Sprintf("%s(%s, %s, %d)", p.file.Runtime("Adopt"), text, p.Names.G, binding)
}

// unaryOperand keeps - -x from becoming --x.
func (p *printer) unaryOperand(e *ir.Expr) string {
	if e.Op == ir.OpDeref {
		return p.expr(e)
	}
	return p.primary(e)
}

func (p *printer) slice(e *ir.Expr) string {
	text := p.indexed(e.Args[0])
	bounds := make([]string, len(e.Args)-1)
	for i, bound := range e.Args[1:] {
		if bound.Op != ir.OpBlank {
			bounds[i] = p.expr(bound)
		}
	}
	return text + "[" + strings.Join(bounds, ":") + "]"
}

func (p *printer) arguments(args []*ir.Expr, spread bool) string {
	if spread {
		return "(" + p.elements(args) + "...)"
	}
	return "(" + p.elements(args) + ")"
}

func (p *printer) typeArgs(args []types.Type) string {
	if len(args) == 0 {
		return ""
	}
	var texts []string
	for _, t := range args {
		if p.unnameable(t) != nil {
			break // as in the source, Go infers the rest
		}
		texts = append(texts, p.typ(t))
	}
	if len(texts) == 0 {
		return ""
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func (p *printer) typeOperand(t types.Type) string {
	switch t.(type) {
	case *types.Pointer, *types.Signature, *types.Chan:
		return "(" + p.typ(t) + ")"
	}
	return p.typ(t)
}

func (p *printer) funcValue(e *ir.Expr) string {
	f := e.Func
	switch f.Form {
	case ir.Named:
		return p.funcName(f) + p.TypeArgs
	case ir.Lifted:
		return p.field(p.funcName(f))
	case ir.Recorded:
		return "(&" + p.typ(f.Record) + "{" + p.exprs(e.Args) + "}).value()"
	}
	pointers := p.exprs(e.Args)
	bound := p.params(f.Bound, false)
	literal := p.render("func", p.function(f))
	if len(f.Bound) == 0 {
		return literal
	}
	return "func(" + bound + ") " + p.typ(f.Signature()) + " {\nreturn " + literal + "\n}(" + pointers + ")"
}

// header returns e for the header of an if, for or switch, where a composite
// literal needs parentheses. gofmt removes those that are not needed.
func (p *printer) header(e *ir.Expr) string {
	if e.Any(func(e *ir.Expr) bool {
		return e.Op == ir.OpComposite || e.Op == ir.OpZero && !ir.Is(e.Type, types.IsUntyped)
	}) {
		return "(" + p.expr(e) + ")"
	}
	return p.expr(e)
}

// typed returns e so that, standing alone, it has type t.
func (p *printer) typed(e *ir.Expr, t types.Type) string {
	if hasType(e, t) {
		return p.expr(e)
	}
	return p.typeOperand(t) + "(" + p.expr(e) + ")"
}

// hasType reports whether x := e would give x the type t.
func hasType(e *ir.Expr, t types.Type) bool {
	own := ownType(e)
	return own != nil && types.Identical(types.Default(own), t)
}

// ownType returns the type of e apart from its context, or nil if unsure.
func ownType(e *ir.Expr) types.Type {
	switch e.Op {
	case ir.OpLiteral:
		switch text := e.Text; {
		case text[0] == '"':
			return types.Typ[types.UntypedString]
		case text == "true" || text == "false":
			return types.Typ[types.UntypedBool]
		case strings.Trim(text, "0123456789_") == "":
			return types.Typ[types.UntypedInt]
		}
		return nil
	case ir.OpZero:
		if e.Type == ir.IntType {
			return types.Typ[types.UntypedInt]
		}
		return nil
	case ir.OpGlobal:
		if e.Const != nil {
			return e.Obj.Type()
		}
	case ir.OpUnary:
		return ownType(e.Args[0])
	case ir.OpBinary:
		if ir.IsComparison(e.Tok) {
			return types.Typ[types.UntypedBool]
		}
		left := ownType(e.Args[0])
		if e.Tok == token.SHL || e.Tok == token.SHR || left != nil && !ir.Is(left, types.IsUntyped) {
			return left
		}
		if right := ownType(e.Args[1]); right != nil && (right == left || !ir.Is(right, types.IsUntyped)) {
			return right
		}
		return nil
	case ir.OpBuiltin:
		if e.Const != nil {
			return nil
		}
	}
	return e.Type
}
