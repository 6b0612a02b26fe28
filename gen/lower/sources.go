package lower

import (
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// Sources. A variable that refers to memory of env or of a package variable would be
// restored as a copy, so the schema refuses to save it. The source passes along
// elements, fields, literals, assignments and compiled calls, in whatever order:
//
//	for _, row := range world.Grid {      row is taken from world.Grid
//		cell := Ref{&row[0]}              and so is cell
//
// It also passes through a getter: a function of the package that returns a part of a
// package variable or of an argument. What other calls return counts as the caller's own.

type tracer struct {
	*lowering
	changed bool
	// recopied are the variables that are set to what a call makes of them: xs = slices.Clone(xs).
	recopied map[*ir.Var]bool
}

func (l *lowering) findRecopied() map[*ir.Var]bool {
	recopied := map[*ir.Var]bool{}
	for _, f := range l.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Kind != ir.Assign || len(s.Lhs) != 1 || len(s.Args) != 1 || s.Args[0].Op != ir.OpCall || !l.gen.Settings.Shares(s.Args[0].Type) {
				return
			}
			if v := s.Lhs[0].Root(); v != nil && s.Args[0].Any(func(e *ir.Expr) bool { return e.Var == v }) {
				recopied[v] = true
			}
		})
	}
	return recopied
}

func (l *lowering) noteSources() {
	if l.gen.Source.InProcess {
		return
	}
	t := &tracer{lowering: l, changed: true, recopied: l.findRecopied()}
	for t.changed {
		t.changed = false
		for _, f := range l.Funcs {
			ir.Walk(f.Body, func(s *ir.Stmt) { t.stmt(f, s) })
			ir.WalkExprs(f.Body, func(e *ir.Expr) {
				if e.Op == ir.OpCall {
					for _, callee := range e.Call.Callees {
						t.passAll(callee.Params, e.Args[1:])
					}
				}
			})
		}
	}
}

func (t *tracer) stmt(f *ir.Func, s *ir.Stmt) {
	switch s.Kind {
	case ir.Return:
		t.passAll(f.Results, s.Args)
	case ir.Range:
		for _, v := range s.Vars {
			t.note(v, t.sourceOf(s.Args[0]))
		}
	case ir.Call:
		t.passAll(s.Func.Inputs(), s.Args)
		for i, lhs := range s.Lhs {
			t.store(lhs, s.Func.Results[i].Type, s.Func.Results[i].TakenFrom)
		}
	case ir.Assign:
		t.storeAll(s.Lhs, s.Args)
	}
}

func (t *tracer) passAll(vars []*ir.Var, values []*ir.Expr) { t.storeAll(ir.Refs(vars), values) }

// storeAll takes a value for each target, or one expression that gives several.
func (t *tracer) storeAll(targets, values []*ir.Expr) {
	for i, target := range targets {
		switch {
		case len(values) == 1 && values[0].Op == ir.OpCall && i < len(ir.Values(values[0].Type)):
			t.store(target, ir.Values(values[0].Type)[i], t.resultOf(values[0], i))
		case i < len(values):
			t.store(target, firstOf(values[i].Type), t.sourceOf(values[i]))
		}
	}
}

// firstOf returns the type of a value, which may come with an ok.
func firstOf(t types.Type) types.Type {
	if tuple, ok := t.(*types.Tuple); ok && tuple.Len() > 0 {
		return tuple.At(0).Type()
	}
	return t
}

func (t *tracer) resultOf(call *ir.Expr, i int) *ir.Expr {
	for _, f := range call.Call.Callees {
		if i < len(f.Results) && f.Results[i].TakenFrom != nil {
			return f.Results[i].TakenFrom
		}
	}
	fn, ok := call.Args[0].Obj.(*types.Func)
	if !ok || t.pkg.Funcs[fn.Origin()] == nil {
		return nil
	}
	sig := fn.Origin().Signature()
	for _, from := range t.pkg.Returned(fn.Origin(), i) {
		var source *ir.Expr
		switch at := slices.Index(slices.Collect(sig.Params().Variables()), from); {
		case from.Kind() == types.PackageVar:
			source = ir.Global(from)
		case from == sig.Recv() && call.Args[0].Op == ir.OpMethod:
			source = t.sourceOf(call.Args[0].Args[0])
		case at >= 0 && 1+at < len(call.Args) && call.Args[0].Op != ir.OpMethodExpr:
			source = t.sourceOf(call.Args[1+at])
		}
		if source != nil {
			return source
		}
	}
	return nil
}

// store notes the source of the variable that target is, or is reached from. A value that
// is saved by a codec, or whole, does not make a copy of what it is put into.
func (t *tracer) store(target *ir.Expr, value types.Type, source *ir.Expr) {
	settings := &t.gen.Settings
	if source == nil || !settings.Shares(value) && (target.Op != ir.OpVar || !types.Identical(target.Type, value)) {
		return
	}
	for ; target.Op == ir.OpField || target.Op == ir.OpIndex || target.Op == ir.OpDeref; target = target.Args[0] {
		if t.isTransient(target) {
			return
		}
	}
	t.note(target.Var, source)
}

func (t *tracer) isTransient(e *ir.Expr) bool {
	field, ok := e.Obj.(*types.Var)
	return ok && t.gen.Settings.TransientFields[field.Origin()]
}

func (t *tracer) note(v *ir.Var, source *ir.Expr) {
	if source != nil && v != nil && v.Role != ir.Env && v.Role != ir.Register && v.Rebind == nil && v.TakenFrom == nil && !t.recopied[v] && t.refers(v.Type) {
		v.TakenFrom, t.changed = source, true
	}
}

// refers reports whether a value can share memory, unless the spec accepts a copy of it.
func (t *tracer) refers(typ types.Type) bool {
	if typ = firstOf(typ); typ == nil || t.gen.Settings.MayCopy(typ) {
		return false
	}
	return ir.Holds(typ, func(part types.Type) bool { return isReference(part) && !types.Identical(part, ir.ErrorType) })
}

func isReference(t types.Type) bool { return !ir.Is(t, types.IsNumeric|types.IsBoolean|types.IsString) }

// sourceOf returns the Path whose memory e refers to, or nil.
func (t *tracer) sourceOf(e *ir.Expr) *ir.Expr {
	if !t.refers(e.Type) {
		return nil
	}
	switch e.Op {
	case ir.OpAddr, ir.OpSlice:
		if v := e.Addressed(); v != nil && v.Role != ir.Env {
			return t.anySource(e.Args[:1]) // the variable is the generator's own, if not all that it holds
		}
		return t.placeOf(e.Args[0])
	case ir.OpVar, ir.OpGlobal, ir.OpField, ir.OpIndex, ir.OpDeref:
		return t.placeOf(e)
	case ir.OpAssert:
		return t.sourceOf(e.Args[0])
	case ir.OpConvert, ir.OpComposite:
		return t.anySource(e.Args)
	case ir.OpCall:
		return t.resultOf(e, 0)
	case ir.OpBuiltin:
		if e.Text == "new" || e.Text == "append" && t.gen.Settings.Shares(ir.RangeTypes(e.Type)[1]) {
			return t.anySource(e.Args)
		}
		// Three indices are the way to make append copy.
		if e.Text == "append" && (e.Args[0].Op != ir.OpSlice || len(e.Args[0].Args) < 4) {
			return t.sourceOf(e.Args[0])
		}
	}
	return nil
}

// placeOf returns the Path that e is in, or that what e is in was taken from.
func (t *tracer) placeOf(e *ir.Expr) *ir.Expr {
	switch {
	case e.IsPath():
		return e.Clone()
	case e.Op == ir.OpGlobal:
		return nil // a function
	case e.Op == ir.OpVar && e.Var.Rebind != nil:
		return e.Var.Rebind
	case e.Op == ir.OpVar:
		return e.Var.TakenFrom
	case e.Op == ir.OpField || e.Op == ir.OpIndex || e.Op == ir.OpDeref:
		return t.placeOf(e.Args[0])
	}
	return t.sourceOf(e)
}

// anySource returns that of a value that is put into another.
func (t *tracer) anySource(values []*ir.Expr) (source *ir.Expr) {
	for _, e := range values {
		switch {
		case source != nil:
		case e.Op == ir.OpKeyed:
			if !t.isTransient(e) {
				source = t.anySource(e.Args)
			}
		case t.refers(e.Type) && t.gen.Settings.Shares(e.Type):
			source = t.sourceOf(e)
		}
	}
	return source
}

// rebinding returns the Path from which a restore gives e again, or nil if e can be
// saved as it is. A save fails if the Path has changed since e was evaluated.
func rebinding(e *ir.Expr) *ir.Expr {
	if !e.IsPath() || !ir.Holds(e.Type, isReference) {
		return nil
	}
	return e.Clone()
}
