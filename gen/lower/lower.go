// Package lower turns a type-checked generator into IR in which suspensions
// are statements of their own, and nothing else needs a Go call stack.
//
// Each pass takes away one complication, and has a file that shows how:
//
//	explore   build the tree; find what suspends (packages build and flow)
//	env       let parameters that only ever hold an env param be that param
//	nest      bound the recursion through generators that are values
//	lift      remove the closures whose calls are all known
//	exits     turn defer, hooks, recover and return into variables and jumps; see idle.go too
//	ranges    turn each range that suspends into a plain loop
//	strips    let counted loops pay for many passes at once
//	hoist     move suspensions out of expressions
//	calls     mark tail calls, and check for unwinding after the others
//	sources   find the variables that refer to memory of env or of a package variable
//	box       give cells to variables whose address escapes, and closures records
//
// Only strips is optional. The variables and calls that the others leave are
// those that a snapshot holds.
package lower

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/lower/flow"
	"github.com/duffgen/duffgen/spec/diag"
)

type lowering struct {
	*ir.Program
	pkg     *load.Package
	gen     *load.Generator
	runtime ir.Runtime
	Options
	flow *flow.Result
	// innermostFirst has each suspending function before those that call it.
	innermostFirst []*ir.Func
	hooks          hookCalls
	hookLists      map[hookListKey]*ir.Var
	// cleanups counts the functions that are running defers which may spend fuel.
	cleanups, postponed *ir.Var
	closings            closings
	closesIdly          bool
	findings            diag.List
}

// Options are the choices that do not change what a snapshot holds.
type Options struct {
	// NewName makes the names of package-level declarations.
	NewName  func(hint string) string
	Optimise bool
	// Whole compiles every function of the package that is called, but the externs.
	Whole bool
}

// Lower compiles gen.
func Lower(pkg *load.Package, gen *load.Generator, options Options) (*ir.Program, error) {
	l, err := lower(pkg, gen, options, closings{gen: false})
	if err != nil {
		return nil, err
	}
	return l.Program, nil
}

func lower(pkg *load.Package, gen *load.Generator, options Options, known closings) (*lowering, error) {
	l := &lowering{
		pkg: pkg, gen: gen, runtime: ir.Runtime{Package: gen.Spec.Runtime}, Options: options,
		hooks: hookCalls{}, hookLists: map[hookListKey]*ir.Var{}, closings: known,
	}
	if err := l.explore(); err != nil {
		return nil, err
	}
	if gen.Source.Preempt.Fuelled() {
		l.Fuel = l.Register("fuel", ir.IntType)
	}
	passes := []struct {
		name string
		run  func()
	}{
		{"refuse", l.refuse}, {"inline", l.inlineIntrinsics}, {"cycles", l.findCycles}, {"hooks", l.checkHooks},
		{"overruns", l.noteOverruns}, {"env", l.bindEnv},
		{"nest", l.nest},
		{"lift", l.lift}, {"exits", l.exits}, {"ranges", l.ranges}, {"strips", l.strips},
		{"hoist", l.hoist}, {"calls", l.finishCalls},
		{"sources", l.noteSources}, {"box", l.box}, {"prune", l.prune},
	}
	for _, pass := range passes {
		if pass.run(); len(l.findings) > 0 {
			return nil, l.findings
		}
		if err := ir.Verify(l.Program); err != nil {
			return nil, fmt.Errorf("internal error in %s after the %s pass: %w", gen.Source.Name.Value, pass.name, err)
		}
	}
	return l, nil
}

// errorf reports at pos, or at the generator if pos is not in the user's text.
func (l *lowering) errorf(pos token.Pos, format string, args ...any) *diag.Diagnostic {
	at := l.pkg.Position(pos)
	if at.Line == 0 {
		at = l.gen.Source.Name.Pos
	}
	return l.findings.Addf(at, format, args...)
}

// machineFuncs returns the functions that suspend.
func (l *lowering) machineFuncs() []*ir.Func {
	return slices.DeleteFunc(slices.Clone(l.Funcs), func(f *ir.Func) bool { return !f.Suspends })
}

func (l *lowering) eachExpr(visit func(f *ir.Func, e *ir.Expr)) {
	for _, f := range l.Funcs {
		ir.WalkExprs(f.Body, func(e *ir.Expr) { visit(f, e) })
	}
}

// prune drops the functions that nothing mentions any more.
func (l *lowering) prune() {
	used := map[*ir.Func]bool{}
	var work []*ir.Func
	use := func(f *ir.Func) {
		if f != nil && !used[f] {
			used[f], work = true, append(work, f)
		}
	}
	use(l.Root)
	use(l.Init)
	for _, f := range l.Hooks {
		use(f)
	}
	for i := 0; i < len(work); i++ {
		ir.Walk(work[i].Body, func(s *ir.Stmt) { use(s.Func) })
		ir.WalkExprs(work[i].Body, func(e *ir.Expr) { use(e.Func) })
	}
	l.Funcs = slices.DeleteFunc(l.Funcs, func(f *ir.Func) bool { return !used[f] })
}
