package lower

import (
	"go/types"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
)

// Idle defers. Catching a panic to run the defers costs more than most steps do.
// The prelude's defers only close a generator, and often nobody could tell if a
// panic skipped them:
//
//	yieldFrom(other)              only other can panic, and then it cannot be closed
//	for v := range OtherSeq(a)    if closing an Other runs no code
//
// The defers stay for Throw and Close, so snapshots are the same either way.

// closings records whether closing each generator is known to run no code.
type closings map[*load.Generator]bool

// noteIdleDefers looks at the functions that have defers. A Go iterator needs none
// to run code when it is closed: it goes on to its end.
func (l *lowering) noteIdleDefers(owners map[*ir.Func]*deferred) {
	l.IdleDefers, l.closesIdly = l.Optimise, l.gen.Form == load.Body
	for f := range owners {
		if !l.IdleDefers {
			return
		}
		var closed *types.Named
		if l.pkg.InPrelude(f.Pos) {
			if pointer, ok := f.Params[0].Type.(*types.Pointer); ok {
				closed, _ = pointer.Elem().(*types.Named)
			}
		}
		switch {
		case closed == nil:
			l.IdleDefers = false
		case f.Name == "yieldFrom" || f.Name == "converse":
			l.IdleDefers, l.closesIdly = l.isGenerated(closed), false
		default:
			l.IdleDefers = l.isIdleToClose(l.pkg.GeneratorOf(closed.Origin()))
		}
	}
}

// isGenerated is false for a type that only has the methods of a generator. Its
// Close may still work after its Next has panicked.
func (l *lowering) isGenerated(t *types.Named) bool {
	for method := range t.Origin().Methods() {
		if method.Name() == "DuffCodec" {
			return true
		}
	}
	return l.pkg.GeneratorOf(t) != nil
}

// isIdleToClose compiles child to find out. One of another package is nil: it may
// gain a defer without this one being generated again.
func (l *lowering) isIdleToClose(child *load.Generator) bool {
	if _, known := l.closings[child]; !known && child != nil {
		l.closings[child] = false // for a child that leads back here
		trial, err := lower(l.pkg, child, Options{NewName: func(hint string) string { return hint }, Optimise: true}, l.closings)
		l.closings[child] = err == nil && trial.IdleDefers && trial.closesIdly
	}
	return l.closings[child]
}
