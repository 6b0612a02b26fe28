package layout

import (
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// Most Go iterators do nothing but return once yield has returned false. Close
// then has no code to run, and yield can be taken to return true.

// maxQuietSteps bounds the search from each yield.
const maxQuietSteps = 200

type constants map[*ir.Var]constant.Value

// stopsQuietly reports whether, from every yield, Stopping leads straight to
// the end through nothing but tests and local variables.
func (p *Plan) stopsQuietly(graphs []*graph) bool {
	program := p.Program
	if program.Stopping == nil || program.Unwinding != nil || program.Err != nil || len(program.Results) > 0 {
		return false
	}
	q := quietSearch{graphs: map[*Frame]*graph{}}
	for _, g := range graphs {
		q.graphs[g.frame] = g
	}
	for _, stop := range p.Stops {
		if stop.Kind == Call {
			continue
		}
		q.steps, q.returned = 0, map[quietReturn]bool{}
		known := constants{program.Stopping: constant.MakeBool(true)}
		if stop.Kind != Yield || !q.from(stop.Frame, q.graphs[stop.Frame].after[stop.Stmt], known) {
			return false
		}
	}
	return true
}

// dropStopping makes every yield return true.
func (p *Plan) dropStopping() {
	program := p.Program
	for _, frame := range p.Frames {
		frame.Source.Body = ir.Rewrite(frame.Source.Body, func(s *ir.Stmt) []*ir.Stmt {
			if s.Kind == ir.If && s.Args[0].Var == program.Stopping && len(s.Else) == 0 && len(s.Body) == 1 && s.Body[0].Kind == ir.Return {
				return nil
			}
			return []*ir.Stmt{s}
		})
		ir.WalkExprs(frame.Source.Body, func(e *ir.Expr) {
			if e.Op == ir.OpUnary && e.Args[0].Var == program.Stopping {
				*e = *ir.Bool(true)
			} else if e.Var == program.Stopping {
				*e = *ir.Bool(false)
			}
		})
	}
	program.Registers = slices.DeleteFunc(program.Registers, func(v *ir.Var) bool { return v == program.Stopping })
	program.Stopping = nil
}

type quietSearch struct {
	graphs   map[*Frame]*graph
	steps    int
	returned map[quietReturn]bool
}

type quietReturn struct {
	to      *Stop
	results string
}

func (q *quietSearch) from(frame *Frame, n *node, known constants) bool {
	for ; q.steps < maxQuietSteps; q.steps++ {
		way := 0
		switch s := n.stmt; {
		case s == nil, s.Kind == ir.Label, s.Kind == ir.Block, s.Kind == ir.Goto, s.Kind == ir.Break:
		case s.Kind == ir.If:
			cond := known.value(s.Args[0])
			if cond == nil {
				return false
			}
			if !constant.BoolVal(cond) {
				way = 1
			}
		case s.Kind == ir.Assign && s.Tok == token.ASSIGN && len(s.Lhs) == 1 && s.Lhs[0].Op == ir.OpVar && s.Lhs[0].Var.Role == ir.Local:
			if known[s.Lhs[0].Var] = known.value(s.Args[0]); known[s.Lhs[0].Var] == nil {
				return false
			}
		case s.Kind == ir.Return:
			return q.leave(frame, s, known)
		default:
			return false
		}
		n = n.next[way]
	}
	return false
}

func (q *quietSearch) leave(frame *Frame, s *ir.Stmt, known constants) bool {
	var results []constant.Value
	key := ""
	for _, e := range s.Args {
		value := known.value(e)
		if value == nil {
			return false
		}
		results, key = append(results, value), key+" "+value.ExactString()
	}
	for _, caller := range frame.Callers {
		// The caller's own variables are not those of this call.
		outer := maps.Clone(known)
		maps.DeleteFunc(outer, func(v *ir.Var, _ constant.Value) bool { return v.Role == ir.Local && !v.Shared })
		if len(outer) == 1 && q.returned[quietReturn{caller, key}] {
			continue
		}
		q.returned[quietReturn{caller, key}] = len(outer) == 1
		for i, lhs := range caller.Stmt.Lhs {
			if lhs.Op == ir.OpVar {
				outer[lhs.Var] = results[i]
			}
		}
		if !q.from(caller.Frame, q.graphs[caller.Frame].after[caller.Stmt], outer) {
			return false
		}
	}
	return true
}

// value returns the value of e, or nil if it is not known.
func (known constants) value(e *ir.Expr) constant.Value {
	switch {
	case e.Const != nil:
		return e.Const
	case e.Op == ir.OpVar:
		return known[e.Var]
	case e.Op == ir.OpUnary && e.Tok == token.NOT:
		if x := known.value(e.Args[0]); x != nil {
			return constant.MakeBool(!constant.BoolVal(x))
		}
	case e.Op == ir.OpBinary && ir.IsComparison(e.Tok) && types.Identical(e.Args[0].Type, ir.IntType):
		if x, y := known.value(e.Args[0]), known.value(e.Args[1]); x != nil && y != nil {
			return constant.MakeBool(constant.Compare(x, e.Tok, y))
		}
	}
	return nil
}
