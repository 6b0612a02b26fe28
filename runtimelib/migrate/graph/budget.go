package graph

import (
	"slices"

	"github.com/duffgen/duffgen/runtimelib"
)

// BudgetFactor is how many times the snapshot limit the graphs of one snapshot
// may take, together with what is made from them.
const BudgetFactor = 8

// budgetBase is room for the type tables, however small the limit.
const budgetBase = 1 << 20

// What the budget is charged, with room for the lists that a thing waits in.
const (
	valueCost = 256
	frameCost = 192
	partCost  = 16
)

const overspent = "reading it by its schema takes more memory than the snapshot limit allows"

// Spend charges the budget for n things of a size, before they are allocated.
func (u *Universe) Spend(n int, size uintptr) {
	// Both are capped above any budget that they could meet, so that the product cannot overflow.
	if u.spent += min(int64(n), 1<<31) * int64(min(size, 1<<31)); u.spent > u.budget {
		panic(fault{&runtimelib.StatusError{Status: runtimelib.ErrTooLarge, Detail: overspent}}) // Fail, in a form that is inlined
	}
}

func (t *Type) spend(n int, size uintptr) {
	if t.Table != nil {
		t.Table.universe.Spend(n, size)
	}
}

// Make returns a zero value with a Count, of a leaf type or a map type.
func Make(t *Type, count int32) *Value {
	if t.Table == nil {
		return &Value{Type: t, Count: count}
	}
	u := t.Table.universe
	u.Spend(1, valueCost)
	v := &u.values.take(1)[0]
	v.Type, v.Count = t, count
	return v
}

// Reserve makes room for n Parts.
func (v *Value) Reserve(n int) {
	if n > len(v.Parts) {
		v.growParts(n)
	}
}

func (v *Value) growParts(n int) {
	if v.Type.spend(n-len(v.Parts), partCost); v.Parts == nil && v.Type.Table != nil {
		v.Parts = v.Type.Table.universe.parts.take(uint(n))
	} else {
		v.Parts = grown(v.Parts, n)
	}
}

// NewGenerator returns a generator of t that stands nowhere.
func (t *Table) NewGenerator() *Generator {
	g := &t.universe.generators.take(1)[0]
	g.Table = t
	return g
}

// NewFrame returns a frame at a site, whose variables are zero.
func (t *Table) NewFrame(site int) Frame {
	n := len(t.Vars(site))
	t.universe.Spend(1, frameCost+uintptr(n)*partCost)
	return Frame{site, t.universe.parts.take(uint(n))}
}

// Push is append for a list that may grow long: doubling leaves less garbage.
func Push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list)+1)
	}
	return append(list, item)
}
