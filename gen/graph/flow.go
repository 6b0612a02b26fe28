package graph

import (
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// A flow says which statement can follow which, within each function.
type flow struct {
	// after is where a statement falls through to, and again where a continue goes.
	after, again map[*ir.Stmt]*ir.Stmt
	// ways are where a compound statement goes first: for an If, then and else.
	ways map[*ir.Stmt][]*ir.Stmt
}

// link adds list, which next follows, and returns the statement that runs first.
func (f *flow) link(list []*ir.Stmt, next *ir.Stmt) *ir.Stmt {
	for _, s := range slices.Backward(list) {
		switch f.after[s] = next; s.Kind {
		case ir.Block:
			f.ways[s] = []*ir.Stmt{f.link(s.Body, next)}
		case ir.If:
			f.ways[s] = []*ir.Stmt{f.link(s.Body, next), f.link(s.Else, next)}
		case ir.Loop, ir.Range:
			f.again[s] = f.link(s.Post, s)
			if f.ways[s] = []*ir.Stmt{f.link(s.Body, f.again[s])}; s.Kind == ir.Range || len(s.Args) > 0 {
				f.ways[s] = append(f.ways[s], next)
			}
		case ir.Switch, ir.TypeSwitch, ir.Select:
			f.linkClauses(s, next)
		}
		next = s
	}
	return next
}

func (f *flow) linkClauses(s, next *ir.Stmt) {
	exhaustive, body := s.Kind == ir.Select, next
	for _, clause := range slices.Backward(s.Cases) {
		if !clause.Fallthrough {
			body = next
		}
		body = f.link(clause.Body, body)
		f.ways[s], exhaustive = append(f.ways[s], f.link(clause.Bind, body)), exhaustive || len(clause.Args) == 0
	}
	if !exhaustive {
		f.ways[s] = append(f.ways[s], next)
	}
}

// next returns all that can follow s in its function.
func (f *flow) next(s *ir.Stmt) []*ir.Stmt {
	ways, compound := f.ways[s]
	switch {
	case compound:
		return ways
	case s.Kind == ir.Goto:
		return []*ir.Stmt{s.Target}
	case s.Kind == ir.Break:
		return []*ir.Stmt{f.after[s.Target]}
	case s.Kind == ir.Continue:
		return []*ir.Stmt{f.again[s.Target]}
	case s.Jumps() || s.Kind == ir.Select:
		return nil
	}
	return []*ir.Stmt{f.after[s]}
}
