package layout

import (
	"go/types"
	"math"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// This file has the decisions that the Go and C targets make alike.

// Suspensions are the points that wait for a reply, those of them that have an item
// pending, those that yield and take no reply, and those that pause.
type Suspensions struct{ Waits, Asks, Yields, Pauses []string }

// Suspensions sorts a target's names for the sites.
func (p *Plan) Suspensions(names []string) (s Suspensions) {
	for _, stop := range p.Ordered() {
		switch point := names[stop.ID]; stop.Kind {
		case Yield:
			s.Yields = append(s.Yields, point)
		case Pause:
			s.Pauses = append(s.Pauses, point)
		case Wait:
			if s.Waits = append(s.Waits, point); stop.Stmt.Mode == ir.Asking {
				s.Asks = append(s.Asks, point)
			}
		}
	}
	return s
}

// An Argument is what a call passes for one Input. Unless it is Taken, it is
// evaluated only for its effects.
type Argument struct {
	Input *ir.Var
	Arg   *ir.Expr
	Taken bool
}

// Passed returns the arguments of a call that are used or may have an effect.
func (p *Plan) Passed(call *ir.Stmt) (passed []Argument) {
	for i, input := range call.Func.Inputs() {
		arg, taken := call.Args[i], p.FrameOf[call.Func].Takes[input]
		if taken || arg.Op != ir.OpZero && arg.Op != ir.OpVar && arg.Op != ir.OpFunc && arg.Const == nil {
			passed = append(passed, Argument{input, arg, taken})
		}
	}
	return passed
}

// Carriers are the variables that carry results from the functions of a machine to
// their callers. They are shared, so that a tail call returns in the same way as its caller.
type Carriers struct{ byPlace [][]*ir.Var }

// Of returns the carrier of result i of f.
func (c *Carriers) Of(f *ir.Func, i int) *ir.Var {
	for len(c.byPlace) <= i {
		c.byPlace = append(c.byPlace, nil)
	}
	t := f.Results[i].Type
	at := slices.IndexFunc(c.byPlace[i], func(v *ir.Var) bool { return types.Identical(v.Type, t) })
	if at < 0 {
		at, c.byPlace[i] = len(c.byPlace[i]), append(c.byPlace[i], f.Temp("returned", t))
	}
	return c.byPlace[i][at]
}

// CounterFor returns the smallest type that counts to n.
func CounterFor(n int64) types.Type {
	switch {
	case n <= math.MaxUint8:
		return types.Typ[types.Uint8]
	case n <= math.MaxUint16:
		return types.Typ[types.Uint16]
	}
	return types.Typ[types.Uint32]
}
