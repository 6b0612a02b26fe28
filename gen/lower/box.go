package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// Boxing. The machine moves its variables between fields and Go locals, so one
// whose address escapes lives in a cell, fresh for each declaration and for
// each pass of a loop:
//
//	for i := 0; i < n; i++ {          for i := Box(0); *i < n; i = Box(*i), *i++ {
//		keep(&i)                          keep(i)
//
// A closure that is a value takes the addresses of what it captures, into its
// record or into variables of its own:
//
//	func() int { return i }           (&record{i: i}).value()

func (l *lowering) box() {
	b := boxer{lowering: l, known: l.facts(), pointers: map[*ir.Func]map[*ir.Var]*ir.Expr{}, boxed: map[*ir.Var]bool{}}
	escapes := func(v *ir.Var) bool {
		return b.known.addressed[v] || slices.ContainsFunc(b.known.users[v], func(user *ir.Func) bool {
			return slices.ContainsFunc(between(user, v), func(f *ir.Func) bool { return f.Form != ir.Lifted })
		})
	}
	for v := range b.known.users {
		if isLocal(v) && v.Owner.Suspends && escapes(v) {
			b.boxed[v] = true
		}
	}
	for _, f := range l.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			for _, v := range s.PerPass {
				if escapes(v) {
					b.boxed[v] = true
				}
			}
		})
	}
	for _, f := range l.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			s.Unbind(func(v *ir.Var) bool { return b.boxed[v] || f.Suspends && !b.known.plain(v) })
		})
		b.replaceInputs(f)
	}
	for v := range b.boxed {
		v.Boxed, v.Type = true, types.NewPointer(v.Type)
	}
	for _, f := range l.Funcs {
		if f.Form == ir.Recorded {
			b.defineRecord(f)
		}
		b.function(f)
	}
}

type boxer struct {
	*lowering
	known *facts
	boxed map[*ir.Var]bool
	// pointers has, for each closure, the address of what it captures.
	pointers map[*ir.Func]map[*ir.Var]*ir.Expr
}

// replaceInputs copies each parameter that needs a cell from a new one.
func (b *boxer) replaceInputs(f *ir.Func) {
	for i, v := range f.Params {
		if b.boxed[v] {
			f.Params[i] = &ir.Var{Name: v.Name, Type: v.Type, Pos: v.Pos, Owner: f, TakenFrom: v.TakenFrom}
			f.Body = slices.Insert(f.Body, 0, ir.Let(v, ir.Ref(f.Params[i])))
		}
	}
}

// captured returns what the closure f has to be given. One that is part of the
// machine finds state and env there.
func (b *boxer) captured(f *ir.Func) []*ir.Var {
	return slices.DeleteFunc(slices.Clone(b.known.captures[f]), func(v *ir.Var) bool { return f.Suspends && !isLocal(v) })
}

func (b *boxer) defineRecord(f *ir.Func) {
	var fields []*types.Var
	var names ir.Names
	names.Reserve("call", "value")
	f.Captured = b.captured(f)
	for _, v := range f.Captured {
		t := v.Type
		if !v.Boxed {
			t = types.NewPointer(t)
		}
		fields = append(fields, types.NewField(v.Pos, b.pkg.Types, names.New(v.Name), t, false))
	}
	f.Record.Origin().SetUnderlying(types.NewStruct(fields, nil))
	b.pointers[f] = map[*ir.Var]*ir.Expr{}
	for i, v := range f.Captured {
		b.pointers[f][v] = ir.Field(ir.Ref(f.Self), i)
	}
}

// pointer returns the address of v as f has it, or nil if f names v directly.
func (b *boxer) pointer(f *ir.Func, v *ir.Var) *ir.Expr {
	if p := b.pointers[f][v]; p != nil {
		return p.Clone()
	}
	if isLocal(v) && v.Owner != f && (f.Suspends || f.Form == ir.Lifted) {
		v.Shared = true
	}
	if v.Boxed {
		return ir.Ref(v)
	}
	return nil
}

func (b *boxer) function(f *ir.Func) {
	declared := map[*ir.Var]bool{}
	f.Body = ir.Rewrite(f.Body, func(s *ir.Stmt) []*ir.Stmt {
		for _, e := range s.Operands() {
			b.expr(f, e)
		}
		for _, v := range s.Vars {
			declared[v] = true
		}
		return b.declare(s)
	})
	// Some of the compiler's own variables are never declared.
	var prologue []*ir.Stmt
	for _, user := range b.Funcs {
		if user != f && (f.DeferOrder == nil || user.Parent == nil) {
			continue
		}
		ir.WalkExprs(user.Body, func(e *ir.Expr) {
			if v := e.Var; v != nil && v.Boxed && v.Owner == f && !declared[v] {
				declared[v], prologue = true, append(prologue, newCell(v))
			}
		})
	}
	f.Body = append(prologue, f.Body...)
}

func (b *boxer) expr(f *ir.Func, e *ir.Expr) {
	for _, arg := range e.Args {
		b.expr(f, arg)
	}
	switch {
	case e.Op == ir.OpVar:
		if p := b.pointer(f, e.Var); p != nil {
			*e = ir.Expr{Op: ir.OpDeref, Pos: e.Pos, Type: e.Type, Args: []*ir.Expr{p}, Cell: true}
		}
	case e.Op == ir.OpAddr && e.Args[0].Cell:
		*e = *e.Args[0].Args[0]
	case e.Op == ir.OpFunc && e.Func.Form == ir.Recorded:
		for _, v := range b.captured(e.Func) {
			p := b.pointer(f, v)
			if p == nil {
				p = ir.Addr(ir.Ref(v))
			}
			e.Args = append(e.Args, p)
		}
	case e.Op == ir.OpFunc && e.Func.Form == ir.Literal:
		b.pointers[e.Func] = map[*ir.Var]*ir.Expr{}
		for _, v := range b.captured(e.Func) {
			if p := b.pointer(f, v); p != nil {
				bound := e.Func.Temp(v.Name, p.Type)
				e.Args, e.Func.Bound, b.pointers[e.Func][v] = append(e.Args, p), append(e.Func.Bound, bound), ir.Ref(bound)
			}
		}
	}
}

func newCell(v *ir.Var) *ir.Stmt {
	return ir.Let(v, ir.Builtin("new", v.Type, &ir.Expr{Op: ir.OpType, Type: v.Type.(*types.Pointer).Elem()}))
}

func (b *boxer) cellWith(v *ir.Var, value *ir.Expr) *ir.Expr {
	return ir.CallOf(b.runtime.Member("Box", v.Type.(*types.Pointer).Elem()), value)
}

// declare gives cells to the boxed variables that s declares.
func (b *boxer) declare(s *ir.Stmt) (out []*ir.Stmt) {
	for _, v := range s.PerPass {
		if v.Boxed {
			s.Post = slices.Insert(s.Post, 0, ir.Set(ir.Ref(v), b.cellWith(v, ir.Deref(ir.Ref(v)))))
		}
	}
	if s.Kind == ir.Assign && s.Tok == token.ASSIGN && len(s.Lhs) == 1 && len(s.Vars) == 1 && s.Vars[0].Boxed {
		return []*ir.Stmt{ir.Let(s.Vars[0], b.cellWith(s.Vars[0], s.Args[0])).At(s.Pos)}
	}
	s.Vars = slices.DeleteFunc(s.Vars, func(v *ir.Var) bool {
		if v.Boxed {
			out = append(out, newCell(v))
		}
		return v.Boxed
	})
	if s.Kind == ir.Declare && len(s.Vars) == 0 {
		return out
	}
	return append(out, s)
}
