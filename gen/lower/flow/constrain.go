package flow

import (
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// A value is one of those that a list of expressions gives.
type value struct {
	set *Set
	t   types.Type
}

func (a *analysis) function(f *ir.Func) {
	repeated := ir.Repeated(f.Body)
	a.declarations(f.Body)
	ir.Walk(f.Body, func(s *ir.Stmt) {
		s.Lists(func(list *[]*ir.Stmt) { a.declarations(*list) })
		switch s.Kind {
		case ir.Declare:
		case ir.Assign:
			a.assign(s.Lhs, s.Args)
		case ir.Return:
			if len(s.Args) > 0 {
				a.assign(ir.Refs(f.Results), s.Args)
			} else {
				a.zeroResults(f)
			}
		default:
			a.store(s.Operands())
			for _, v := range s.Declared() {
				a.flow(a.stored(v.Type), a.variable(v), v.Type)
			}
		}
		if s.Kind == ir.Defer {
			a.zeroResults(s.Func) // as a recovered panic leaves them
		}
		if s.Kind == ir.Go || s.Kind == ir.Defer && (repeated[s] || s.Func != f) {
			for _, operand := range s.Args[0].Args {
				if operand.Op != ir.OpFunc || operand.Func.Form != ir.Named {
					a.escape(a.Args[operand])
				}
			}
		}
	})
}

func (a *analysis) zeroResults(f *ir.Func) {
	for _, v := range f.Results {
		a.addForeign(a.variable(v))
	}
}

// declarations lets nil flow into each declared variable, unless it is given a
// closure before anything can look, as a recursive one is.
func (a *analysis) declarations(list []*ir.Stmt) {
	unset := map[*ir.Var]bool{}
	flush := func() {
		for v := range unset {
			a.addForeign(a.variable(v))
		}
		clear(unset)
	}
	for _, s := range list {
		switch {
		case s.Kind == ir.Declare:
			if ir.SignatureOf(s.Vars[0].Type) != nil {
				unset[s.Vars[0]] = true
			}
		case s.Kind == ir.Assign && len(s.Lhs) == 1 && len(s.Args) == 1 && s.Lhs[0].Op == ir.OpVar && s.Args[0].Op == ir.OpFunc:
			delete(unset, s.Lhs[0].Var)
		default:
			flush()
		}
	}
	flush()
}

func (a *analysis) assign(lhs, rhs []*ir.Expr) {
	for i, from := range a.values(rhs) {
		var to *Set
		if lhs[i].Op == ir.OpVar {
			to = a.variable(lhs[i].Var)
		}
		a.flow(from.set, to, from.t)
	}
	for _, e := range lhs {
		a.store(e.Args)
	}
}

// store evaluates list, and lets its values go anywhere in memory.
func (a *analysis) store(list []*ir.Expr) {
	for _, v := range a.values(list) {
		a.flow(v.set, nil, v.t)
	}
}

func (a *analysis) values(list []*ir.Expr) (values []value) {
	for _, e := range list {
		if e.Op == ir.OpCall {
			values = append(values, a.call(e)...)
		} else if set := a.single(e); set != nil {
			values = append(values, value{set, e.Type})
		} else {
			for _, t := range ir.Values(e.Type) {
				values = append(values, value{a.stored(t), t})
			}
		}
		if ir.SignatureOf(e.Type) != nil {
			a.Args[e] = values[len(values)-1].set
		}
	}
	return values
}

// single evaluates e, and returns its set if that is known better than by type.
func (a *analysis) single(e *ir.Expr) *Set {
	switch {
	case e.Op == ir.OpVar:
		return a.variable(e.Var)
	case e.Op == ir.OpFunc:
		s := &Set{}
		a.add(s, e.Func)
		return s
	case e.Op == ir.OpConvert && ir.SignatureOf(e.Type) != nil:
		return a.values(e.Args)[0].set
	case e.Op == ir.OpIntrinsic && e.Intrinsic == ir.Stopped:
		a.values(e.Args)
		return nil
	case e.Op == ir.OpBinary:
		for _, v := range a.values(e.Args) {
			a.escape(v.set) // compared with nil
		}
		return nil
	}
	a.store(e.Args)
	if _, declared := e.Obj.(*types.Func); declared {
		return &Set{Foreign: true}
	}
	return nil
}

func (a *analysis) call(e *ir.Expr) (results []value) {
	a.calls = append(a.calls, e)
	info, sig := e.Call, ir.SignatureOf(e.Args[0].Type)
	info.Callees, info.Foreign = nil, false
	target, args := a.values(e.Args[:1])[0].set, a.values(e.Args[1:])
	for _, t := range ir.Values(e.Type) {
		result := value{t: t}
		if ir.SignatureOf(t) != nil {
			result.set = &Set{}
		}
		results = append(results, result)
	}
	a.each(target, func(f *ir.Func) {
		info.Callees = append(info.Callees, f)
		for i, arg := range args {
			if sig.Variadic() && i >= len(f.Params)-1 {
				a.flow(arg.set, nil, arg.t)
			} else {
				a.flow(arg.set, a.variable(f.Params[i]), arg.t)
			}
		}
		for i, result := range results {
			a.flow(a.variable(f.Results[i]), result.set, result.t)
		}
	})
	a.whenForeign(target, func() {
		info.Foreign = true
		for _, arg := range args {
			a.release(arg.set)
		}
		for _, result := range results {
			a.addForeign(result.set)
		}
	})
	return results
}

// markSuspending sets Suspends on the root, on each function that needs the
// machine, and on all that can call those; and Yields likewise, leaving out fuel
// and the intrinsics of plain Go.
func markSuspending(p *ir.Program, r *Result) {
	callers := map[*ir.Func][]*ir.Func{}
	suspending, yielding := []*ir.Func{p.Root}, []*ir.Func{}
	needs := func(f *ir.Func, soft bool) {
		if suspending = append(suspending, f); !soft {
			yielding = append(yielding, f)
		}
	}
	for _, f := range p.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Hook != ir.NoHook {
				needs(s.Func, s.Soft)
			}
			for _, operand := range s.Operands() {
				operand.Walk(func(e *ir.Expr) {
					runner := f
					if s.Kind == ir.Defer && e == s.Args[0] {
						runner = s.Func
					}
					if e.Op == ir.OpIntrinsic || e.Op == ir.OpCall && e.Call.Charged {
						needs(runner, e.Soft || e.Op == ir.OpCall)
					}
					for _, callee := range r.reached(e) {
						callers[callee] = append(callers[callee], runner)
					}
				})
			}
		})
	}
	spread := func(work []*ir.Func, flag func(*ir.Func) *bool) {
		for ; len(work) > 0; work = work[1:] {
			if f := work[0]; !*flag(f) {
				*flag(f), work = true, append(work, callers[f]...)
			}
		}
	}
	spread(suspending, func(f *ir.Func) *bool { return &f.Suspends })
	spread(yielding, func(f *ir.Func) *bool { return &f.Yields })
}

// reached returns the functions that e calls. A range counts as calling its
// own body, whatever the iterator does.
func (r *Result) reached(e *ir.Expr) []*ir.Func {
	if e.Op != ir.OpCall {
		return nil
	}
	if e.Call.Range != (ir.Origin{}) {
		return slices.Concat(e.Call.Callees, r.Callback(e).Funcs)
	}
	return e.Call.Callees
}

// Callback returns the set for the body of a call that was written as a range.
func (r *Result) Callback(call *ir.Expr) *Set {
	for _, arg := range call.Args[1:] {
		if arg.Callback {
			return r.Args[arg]
		}
	}
	return nil
}
