// Package layout decides what a suspended machine holds: which variables are
// live at each point, where they are kept, and how points are named.
package layout

import (
	"go/token"
	"go/types"

	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec/diag"
)

// A Machine is the shape of a suspended generator, as a snapshot sees it.
//
// The machine's point is the ID of a Site. If that site's Func has callers,
// its Caller slot holds the ID of the call site that waits for it, and so on
// out to the root function: that chain is the call stack.
type Machine struct {
	Name       string
	Pos        diag.Pos
	Package    *types.Package
	TypeParams []*types.TypeParam
	// Source is the normalised text of the code that the generator compiles.
	Source string
	// Fuelled is set for a generator with preempt.
	Fuelled bool

	// PointField is the field that holds the point. Values that are not the
	// ID of a Start, Finished or suspension site cannot be saved.
	PointField string
	// PointType is the unsigned type of PointField and of every Caller slot.
	PointType types.Type
	// ErrField is the field that holds a failure. The point values after the
	// last Site are failed, then closed, then those of a running machine.
	ErrField string

	// State is saved at every site. Pointers may point into these fields.
	State []*Slot
	// Env is never saved, but closures may hold the address of these fields.
	Env []*Slot
	// Sites is indexed by ID.
	Sites []*Site
	// Funcs has the root function first.
	Funcs []*Func
	// MaxDepth bounds the length of each Func's stack.
	MaxDepth int

	// FuncValues are the closures and named functions that the compiled code
	// uses as values.
	FuncValues []*FuncValue
	// Dynamic are the concrete types that the compiled code converts to an
	// interface.
	Dynamic []types.Type
	// Sentinels are the package-level error variables that it mentions.
	Sentinels []*types.Var
	// Nested are the generators with env that it constructs.
	Nested []*Nested
	// Strays are the constructor calls that give one an env of its own.
	Strays []*Stray
	// OriginField, in a savable machine with env, is its runtimelib.Origin.
	OriginField string
	// Settings are the spec's codecs, register, copy and transient.
	Settings load.Settings
}

// The IDs that every machine has.
const (
	StartID    = 0
	FinishedID = 1
)

// SiteKind says why a function stands still at a site.
type SiteKind int

// The kinds of site.
const (
	Start    SiteKind = iota // before the first statement; Saved are the params
	Finished                 // after the last; Saved are the results
	Yield                    // at a yield whose reply, if any, is not used
	Wait                     // waiting for Send or Throw
	Pause                    // paused, or out of fuel
	Call                     // waiting for another Func to return
)

// A Site is a place where a function can stand still.
type Site struct {
	ID   int
	Kind SiteKind
	// Name is the site's part of a point's path: a label, label#2, or func#1.
	Name string
	Pos  diag.Pos
	Func *Func
	// Saved are the function's variables that are live here, in a fixed order.
	// Func.Caller is not among them.
	Saved []*Slot
	// Callees, of a Call, are the functions whose Caller can be this site:
	// the one that it calls, and those that that one tail-calls.
	Callees []*Func
	// Stacked is set for a recursive Call. Its Saved, and its Func's Caller,
	// are then in an element of Func.Stack rather than in the machine's fields.
	Stacked bool
}

// A Func is a function that can suspend.
type Func struct {
	// Name is unique in the machine, and stable across unrelated edits.
	Name string
	// Caller is nil for the root function.
	Caller *Slot
	// Stack is the machine's field of type []Frame, outermost call first. It is
	// empty if the function has no Stacked site.
	Stack string
	// Frame is a struct with a field, named Slot.Field, for Caller and for each
	// slot of the function's Stacked sites.
	Frame *types.Named
	// Depth is set if the stack is an array of MaxDepth frames rather than a
	// slice. It counts those in use.
	Depth *Slot
}

// A Slot is a variable that outlives a call of Next.
type Slot struct {
	// Name is the variable's name in the source, unique in its Func: a second
	// x is x#2. The compiler's own variables start with a dot.
	Name string
	Pos  diag.Pos
	// Field is its field in the machine, and in a Frame.
	Field string
	// Type is the field's type: for a Boxed variable of type T it is *T.
	Type  types.Type
	Boxed bool
	// Rebind, if set, says that the slot is not saved: a restore evaluates it
	// from env or a package variable again.
	Rebind *Binding
	// TakenFrom, if set, is the env param or package variable that the variable
	// is assigned straight from, so that saving it could make a silent copy.
	TakenFrom *Binding
	// Transient says that the slot is not saved, and is zero after a restore.
	Transient bool
	// Nil says that the slot is an error that is nil wherever it is saved.
	Nil bool
	// Stray, if set, is a call that the variable is assigned from.
	Stray *Stray
}

// A Binding names an env param or a package variable, or a field of one.
type Binding struct {
	Env    *Slot      // either this,
	Global *types.Var // or this
	Path   []string   // then these fields
	Addr   bool       // and then its address
	// Armed, if set, is false until the slot that is bound has been given its value.
	Armed *Slot
}

// A FuncValue is one of the things that a variable of func type can hold.
type FuncValue struct {
	// Name is unique in the machine, and stable across unrelated edits.
	Name      string
	Signature *types.Signature
	// TakenFrom has the source of each captured variable that has one, by its position.
	TakenFrom map[token.Pos]*Binding
	// Func is set for a function that a package declares: the value is just its
	// name, which runtimelib.SameFunc recognises.
	Func *types.Func
	// Otherwise the value is a closure over Record, a struct with a pointer for
	// each captured variable. The output declares, with the machine's type
	// parameters if it has any:
	//
	//	func (*Record) value() Signature  // the func value
	//	func Match(Signature) *Record     // its inverse; nil for any other func
	Record *types.Named
	Match  string
}

// A Stray is a nested generator whose env param Param is given something other
// than an env param of its parent.
type Stray struct {
	Type  *types.Named
	Param string
	Pos   diag.Pos
}

// Nested says how a nested generator gets its env again on restore.
type Nested struct {
	Type *types.Named
	// Env has the parent's slot for each argument of the generator's SetEnv.
	Env []*Slot
}
