package lower

import (
	"go/token"
	"maps"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/lower/build"
	"github.com/duffgen/duffgen/gen/lower/flow"
)

// explore builds the program until the builder's guesses hold, and then once
// more without the helpers and ranges that turn out not to suspend.
func (l *lowering) explore() error {
	builder := build.New(l.pkg, l.gen, l.NewName)
	builder.Whole = l.Whole
	for {
		var err error
		if l.Program, err = builder.Build(); err != nil {
			return err
		}
		if l.checkSize(); len(l.findings) > 0 {
			return l.findings
		}
		l.flow = flow.Analyse(l.Program)
		if l.reviseGuesses(builder) {
			continue
		}
		if builder.Needed != nil {
			return nil
		}
		if builder.Needed = l.needed(); l.allIn(builder.Needed) {
			return nil
		}
	}
}

// maxStatements limits a generator, with all that is compiled into it.
const maxStatements = 200_000

func (l *lowering) checkSize() {
	count := 0
	for _, f := range l.Funcs {
		ir.Walk(f.Body, func(*ir.Stmt) { count++ })
	}
	// A lexer's body is written from its automaton, which has limits of its own.
	if count > maxStatements && l.gen.Source.Lexer == nil {
		l.errorf(token.NoPos, "%s is too large: with what it calls it has %d statements, and the limit is %d", l.gen.Source.Name.Value, count, maxStatements).
			Notef("split it into generators that delegate with yieldFrom, or loop over a table")
	}
}

// reviseGuesses reports whether a range has to be built in another way.
func (l *lowering) reviseGuesses(builder *build.Builder) (revised bool) {
	for _, f := range l.calledFromOutside() {
		if f.Suspends && !f.Yields && !f.Opaque && f.Place != (ir.Origin{}) {
			builder.Unfuelled[f.Place], revised = true, true
		}
	}
	if revised {
		return true
	}
	l.eachExpr(func(_ *ir.Func, e *ir.Expr) {
		if e.Intrinsic == ir.Stopped && l.stopped(e) == nil {
			builder.Unforwarded[e.Call.Range], revised = true, true
		}
	})
	if revised || !l.gen.Source.InProcess {
		return revised
	}
	l.eachExpr(func(_ *ir.Func, e *ir.Expr) {
		if isRange(e) && e.Call.Foreign && l.flow.Callback(e).MaySuspend() {
			builder.Pulled[e.Call.Range], revised = true, true
		}
	})
	return revised
}

// calledFromOutside returns the closures that something may call where the
// machine cannot pause.
func (l *lowering) calledFromOutside() []*ir.Func {
	called := slices.Collect(maps.Keys(l.flow.Escapes))
	for _, f := range l.Funcs {
		ir.Walk(f.Body, func(s *ir.Stmt) {
			if s.Hook != ir.NoHook {
				called = append(called, s.Args[0].Call.Callees...)
			}
		})
	}
	l.eachExpr(func(f *ir.Func, e *ir.Expr) {
		if f.Opaque && !f.Yields && e.Op == ir.OpCall {
			called = append(called, e.Call.Callees...)
		}
	})
	return called
}

func isRange(e *ir.Expr) bool { return e.Op == ir.OpCall && e.Call.Range != ir.Origin{} }

// stopped returns what a Stopped intrinsic stands for, or nil if its callback
// keeps no record that every function can see.
func (l *lowering) stopped(e *ir.Expr) *ir.Expr {
	switch callback := l.flow.Args[e.Args[0]].Only(); {
	case callback == nil:
	case callback.Inline == ir.Offer:
		return ir.Ref(l.stopping())
	case callback.Exit != nil && callback.Parent == l.Root && callback.Suspends:
		return ir.Binary(ir.Ref(callback.Exit), token.NEQ, ir.Int(0))
	}
	return nil
}

func (l *lowering) failure() *ir.Var {
	l.Err = l.Register("err", ir.ErrorType)
	return l.Err
}

func (l *lowering) stopping() *ir.Var {
	l.Stopping = l.Register("stopping", ir.BoolType)
	return l.Stopping
}

// needed returns the instances and ranges that cannot be left as they are.
func (l *lowering) needed() map[ir.Origin]bool {
	origins := map[ir.Origin]bool{}
	dependents := map[*ir.Func][]*ir.Func{}
	var work []*ir.Func
	for _, f := range l.Funcs {
		passes := slices.ContainsFunc(slices.Concat(f.Params, f.Results), func(v *ir.Var) bool { return l.flow.Vars[v].MaySuspend() })
		// A closure that a helper returns can be saved only if it is ours.
		savable := !l.gen.Source.InProcess && f.Parent != nil &&
			slices.ContainsFunc(f.Parent.Results, func(v *ir.Var) bool { return ir.SignatureOf(v.Type) != nil })
		if f.Suspends || passes || savable {
			work = append(work, f)
		}
	}
	l.eachExpr(func(f *ir.Func, e *ir.Expr) {
		if e.Op == ir.OpFunc {
			dependents[e.Func] = append(dependents[e.Func], f)
		}
		if isRange(e) && (l.flow.Callback(e).MaySuspend() || l.iteratorSuspends(f, e)) {
			origins[e.Call.Range] = true
		}
	})
	seen := map[*ir.Func]bool{}
	for i := 0; i < len(work); i++ {
		if f := work[i]; !seen[f] {
			seen[f], origins[f.Origin], work = true, true, append(work, dependents[f]...)
		}
	}
	origins[ir.Origin{}] = true
	return origins
}

// iteratorSuspends reports whether a range in f suspends even if its body does
// not. A generator's own Seq function will do unless there is fuel to share.
func (l *lowering) iteratorSuspends(f *ir.Func, call *ir.Expr) bool {
	fuelled := l.gen.Source.Preempt.Fuelled() && !f.Opaque
	return slices.ContainsFunc(call.Call.Callees, func(iterator *ir.Func) bool {
		return iterator.Suspends && (fuelled || !l.pkg.InPrelude(iterator.Pos))
	})
}

func (l *lowering) allIn(needed map[ir.Origin]bool) bool {
	all := !slices.ContainsFunc(l.Funcs, func(f *ir.Func) bool { return !needed[f.Origin] })
	l.eachExpr(func(_ *ir.Func, e *ir.Expr) { all = all && (!isRange(e) || needed[e.Call.Range]) })
	return all
}

// inlineIntrinsics turns the calls that are known to reach yield into yields.
func (l *lowering) inlineIntrinsics() {
	l.eachExpr(func(_ *ir.Func, e *ir.Expr) {
		if e.Intrinsic == ir.Stopped {
			*e = *l.stopped(e)
		}
		if e.Op != ir.OpCall || !isPlain(e.Args[0]) {
			return
		}
		if f := e.Call.Direct(); f != nil && f.Inline != ir.NoIntrinsic {
			e.Op, e.Intrinsic, e.Args, e.Call = ir.OpIntrinsic, f.Inline, e.Args[1:], nil
		}
	})
}

// isPlain reports whether the func value e can be dropped unevaluated.
func isPlain(e *ir.Expr) bool {
	return e.Op == ir.OpVar || e.Op == ir.OpFunc || e.Op == ir.OpConvert && isPlain(e.Args[0])
}
