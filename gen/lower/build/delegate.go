package build

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
)

// Delegation. A new generator of this package is not made at all: its body is
// compiled as one more function, so recursion costs the same at any depth.
//
//	yieldFrom(NewWalk(n.Left))   =>   Walk(n.Left)
//
// Any other generator is driven through its methods, by the prelude.
//
//	yieldFrom(other)             =>   yieldFrom(other, fallible).Outcome()

// constructorOfSeq returns NewX if c is the XSeq of a generator.
func constructorOfSeq(c callee) (*types.Func, bool) {
	name, ok := strings.CutSuffix(c.fn.Name(), "Seq")
	if !ok || name == "" {
		return nil, false
	}
	construct, ok := c.fn.Pkg().Scope().Lookup(load.NewName(name)).(*types.Func)
	return construct, ok && load.Constructed(construct) != nil
}

// methodOf returns the method of a generator, or nil.
func methodOf(generator types.Type, name string) *types.Func {
	obj, _, _ := types.LookupFieldOrMethod(generator, true, nil, name)
	fn, _ := obj.(*types.Func)
	return fn
}

func itemType(generator types.Type) types.Type {
	return methodOf(generator, "Next").Signature().Results().At(0).Type()
}

// consume returns a call that feeds the items of source to callback.
func (s *scope) consume(way string, source, callback *ir.Expr) *ir.Expr {
	if ir.SignatureOf(callback.Type).Params().Len() == 2 {
		way += "Err"
	}
	return s.callFunc(s.prelude(way, itemType(source.Type), source.Type), source, callback)
}

func isFallible(outcome types.Type) bool {
	results := ir.Values(outcome)
	return len(results) > 0 && types.Identical(results[len(results)-1], ir.ErrorType)
}

func (s *scope) delegation(e *ast.CallExpr) *ir.Expr {
	operand := load.Delegate(e)
	if construct, ok := ast.Unparen(operand).(*ast.CallExpr); ok {
		if c, ok := s.namedFunc(construct.Fun); ok {
			if call := s.inlined(c, construct); call != nil {
				return call
			}
		}
	}
	outcome := methodOf(s.typeOf(operand), "Outcome")
	delegate := s.method(s.expr(operand), outcome).recv
	// The error of a lexer's reader does not end it, so it is in no Outcome.
	item, fallible := itemType(delegate.Type), ir.Bool(isFallible(s.typeOf(e)) && !load.IsLexer(delegate.Type))
	if !types.AssignableTo(item, s.gen.Yields) {
		s.errorf(e.Pos(), "cannot yield from a generator of %s in one that yields %s", s.typeName(item), s.typeName(s.gen.Yields)).
			Notef("range over it, and convert each item")
	}
	drive := s.prelude("yieldFrom", item, delegate.Type)
	if send := methodOf(delegate.Type, "Send"); send != nil {
		reply := send.Signature().Params().At(0).Type()
		if s.gen.Receives == nil || !types.AssignableTo(s.gen.Receives, reply) {
			s.errorf(e.Pos(), "the delegate takes replies of type %s, which this generator cannot pass on", s.typeName(reply)).
				Notef("give %s `receives: %s`", s.gen.Source.Name.Value, s.typeName(reply))
		}
		drive = s.prelude("converse", item, reply, delegate.Type)
	}
	driven := s.callFunc(drive, delegate, fallible)
	driven.Pos, driven.Label = e.Pos(), s.point
	return ir.CallOf(method{driven, outcome}.native())
}

func (s *scope) typeName(t types.Type) string { return types.TypeString(t, s.pkg.Qualifier) }

// inlined returns a call of the body of the generator that c constructs, or nil
// if that cannot stand in for the generator.
func (s *scope) inlined(c callee, construct *ast.CallExpr) *ir.Expr {
	named := load.Constructed(c.fn)
	if named == nil {
		return nil
	}
	child := s.pkg.GeneratorOf(named.Origin())
	if child == nil || child.Form != load.Body || child.Source.Lexer != nil || child.Source.MaxDepth != s.gen.Source.MaxDepth {
		return nil
	}
	if child.Source.Preempt != s.gen.Source.Preempt || child != s.gen && len(child.Source.Callees)+len(s.gen.Source.Callees) > 0 {
		return nil
	}
	if !s.savesAlike(child, construct) {
		return nil
	}
	key := "generator " + c.key()
	inner := s.newScope(key, child.TypeParams, c.typeArgs)
	if !types.Identical(inner.subst(child.Yields), s.gen.Yields) ||
		child.Receives != nil && (s.gen.Receives == nil || !types.Identical(inner.subst(child.Receives), s.gen.Receives)) {
		return nil
	}
	f := s.once(key, func() *ir.Func {
		f := s.newFunc(child.Source.Name.Value, child.Literal.Pos(), nil)
		f.Catches = child.Fallible
		inner.enter(f, child.Source.Preempt)
		inner.signature(s.pkg.Info.TypeOf(child.Literal).(*types.Signature))
		for _, param := range child.Env {
			inner.vars[param].NeedsEnv = true
		}
		s.source.add(child.Literal)
		s.queue = append(s.queue, func() { f.Body = inner.stmts(child.Literal.Body.List) })
		return f
	})
	call := ir.CallOf(ir.FuncValue(f), s.exprs(construct.Args)...)
	call.Pos, call.Label, call.Spread = construct.Pos(), s.point, construct.Ellipsis.IsValid()
	return call
}

// savesAlike reports whether this generator would save the variables of child
// as child itself does, with the same env for its codecs to load from.
func (s *scope) savesAlike(child *load.Generator, construct *ast.CallExpr) bool {
	if s.gen.Source.InProcess {
		return true
	}
	for _, codec := range child.Settings.Codecs {
		for _, env := range codec.Env {
			at := slices.Index(child.Params, env)
			if at >= len(construct.Args) || types.ExprString(construct.Args[at]) != env.Name() {
				return false
			}
		}
	}
	return child.Settings.Equal(&s.gen.Settings)
}

// delegateStmt is a yieldFrom whose results are dropped. A failure is not: it
// fails the parent too.
func (s *scope) delegateStmt(call *ir.Expr) []*ir.Stmt {
	if !isFallible(call.Type) {
		return []*ir.Stmt{ir.Do(call)}
	}
	failure := s.fn.Temp("failure", ir.ErrorType)
	assign := ir.Let(failure, call)
	for range len(ir.Values(call.Type)) - 1 {
		assign.Lhs = slices.Insert(assign.Lhs, 0, ir.Blank())
	}
	throw := &ir.Expr{Op: ir.OpIntrinsic, Intrinsic: ir.Throw, Type: ir.Void, Args: []*ir.Expr{ir.Ref(failure)}}
	return []*ir.Stmt{ir.Group(assign, ir.When(ir.Binary(ir.Ref(failure), token.NEQ, ir.Nil()), ir.Do(throw)))}
}
