// Package flow finds which functions each call can reach, and from that which
// functions suspend.
//
// Each variable of func type has the set of closures that can flow into it,
// whatever the caller. Everything else that can hold a func (a field, an
// element, an interface) shares one set for each signature. That is exact for
// the way that yield is passed around, and safe for the rest.
package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/duffgen/duffgen/gen/ir"
)

// A Set is the functions that a value can be.
type Set struct {
	Funcs []*ir.Func
	// Foreign is set if it can also be nil, or a function that is not compiled.
	Foreign bool

	has       map[*ir.Func]bool
	onFunc    []func(*ir.Func)
	onForeign []func()
}

// Only returns the one function that the value can be, or nil.
func (s *Set) Only() *ir.Func {
	if s != nil && len(s.Funcs) == 1 && !s.Foreign {
		return s.Funcs[0]
	}
	return nil
}

// MaySuspend reports whether the value can be a function that suspends.
func (s *Set) MaySuspend() bool {
	return s != nil && slices.ContainsFunc(s.Funcs, func(f *ir.Func) bool { return f.Suspends })
}

// A Result is what the analysis found, beyond the Callees of each call and
// the Suspends of each function, which it sets in the program.
type Result struct {
	// Vars has a set for each variable of func type whose address is not taken.
	Vars map[*ir.Var]*Set
	// Args has a set for each argument of func type.
	Args map[*ir.Expr]*Set
	// Escapes holds the closures that are needed as values, because they go
	// somewhere other than a variable or a direct call.
	Escapes map[*ir.Func]bool
}

type analysis struct {
	Result
	addressed map[*ir.Var]bool
	heap      typeutil.Map
	released  map[*ir.Func]bool
	work      []func()
	calls     []*ir.Expr
}

// Analyse runs the analysis on p.
func Analyse(p *ir.Program) *Result {
	a := &analysis{
		Result:    Result{Vars: map[*ir.Var]*Set{}, Args: map[*ir.Expr]*Set{}, Escapes: map[*ir.Func]bool{}},
		addressed: map[*ir.Var]bool{}, released: map[*ir.Func]bool{},
	}
	for _, f := range p.Funcs {
		ir.WalkExprs(f.Body, func(e *ir.Expr) { a.addressed[e.Addressed()] = true })
	}
	for _, f := range p.Funcs {
		a.function(f)
	}
	for _, entry := range []*ir.Func{p.Root, p.Init} {
		for _, v := range entry.Params {
			a.addForeign(a.variable(v))
		}
		for _, v := range entry.Results {
			a.release(a.variable(v))
		}
	}
	a.solve()
	for _, call := range a.calls {
		// A call of a func value is charged for only if it is known what that is.
		if _, declared := call.Args[0].Obj.(*types.Func); !declared {
			callee := call.Call.Direct()
			call.Call.Charged = call.Call.Charged && callee != nil && !callee.Opaque && callee.Inline == ir.NoIntrinsic
		}
		if call.Call.Direct() == nil {
			for _, arg := range call.Args {
				a.escape(a.Args[arg])
			}
		}
	}
	a.solve()
	markSuspending(p, &a.Result)
	return &a.Result
}

func (a *analysis) solve() {
	for i := 0; i < len(a.work); i++ {
		a.work[i]()
	}
	a.work = nil
}

// A nil set stands for a value that is not a func; these methods ignore it.

func (a *analysis) add(s *Set, f *ir.Func) {
	if s == nil || s.has[f] {
		return
	}
	if s.has == nil {
		s.has = map[*ir.Func]bool{}
	}
	s.has[f], s.Funcs = true, append(s.Funcs, f)
	reactions := s.onFunc
	a.work = append(a.work, func() {
		for _, react := range reactions {
			react(f)
		}
	})
}

func (a *analysis) addForeign(s *Set) {
	if s != nil && !s.Foreign {
		s.Foreign, a.work = true, append(a.work, s.onForeign...)
	}
}

// each calls react for every function that is, or comes to be, in s.
func (a *analysis) each(s *Set, react func(*ir.Func)) {
	if s == nil {
		return
	}
	s.onFunc = append(s.onFunc, react)
	known := s.Funcs
	a.work = append(a.work, func() {
		for _, f := range known {
			react(f)
		}
	})
}

func (a *analysis) whenForeign(s *Set, react func()) {
	if s.onForeign = append(s.onForeign, react); s.Foreign {
		a.work = append(a.work, react)
	}
}

// flow makes to hold whatever from does. If only one of them is a func, the
// other is nil, the blank identifier or an interface.
func (a *analysis) flow(from, to *Set, t types.Type) {
	switch {
	case from == nil:
		a.addForeign(to)
	case to == nil:
		a.flow(from, a.stored(t), t)
	default:
		a.each(from, func(f *ir.Func) { a.add(to, f) })
		a.whenForeign(from, func() { a.addForeign(to) })
	}
}

func (a *analysis) escape(s *Set) { a.each(s, func(f *ir.Func) { a.Escapes[f] = true }) }

// release hands the functions of s to code that may call them with anything.
func (a *analysis) release(s *Set) {
	a.each(s, func(f *ir.Func) {
		if a.Escapes[f] = true; !a.released[f] {
			a.released[f] = true
			for _, v := range f.Params {
				a.addForeign(a.variable(v))
			}
			for _, v := range f.Results {
				a.release(a.variable(v))
			}
		}
	})
}

// stored returns the set for the values of type t that are in memory.
func (a *analysis) stored(t types.Type) *Set {
	sig := ir.SignatureOf(t)
	if sig == nil {
		return nil
	}
	s, ok := a.heap.At(sig).(*Set)
	if !ok {
		s = &Set{Foreign: true}
		a.heap.Set(sig, s)
		a.release(s)
	}
	return s
}

func (a *analysis) variable(v *ir.Var) *Set {
	if ir.SignatureOf(v.Type) == nil || a.addressed[v] || v.Role == ir.State {
		return a.stored(v.Type)
	}
	if a.Vars[v] == nil {
		a.Vars[v] = &Set{}
	}
	return a.Vars[v]
}
