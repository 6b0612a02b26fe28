// Package ir is the tree that the compiler works on: Go with its scopes
// resolved, its generics expanded and its implicit steps written out.
//
// Every variable is its own object, so statements can move without capturing a
// name. Nodes are never shared, so passes rewrite them in place.
package ir

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/duffgen/duffgen/spec/diag"
)

// A Program is one generator and the functions that are compiled with it.
type Program struct {
	Root *Func
	// Init sets State from its own copy of the root's parameters.
	Init *Func
	// Funcs has Root first, then Init, then the rest as they were met.
	Funcs []*Func
	// Types are declared beside the machine: local types, and closure records.
	Types []*types.Named
	// Copies says which local types are among them, by the Origin of each.
	Copies     map[*types.Named]TypeCopy
	State, Env []*Var
	// Results and Failure are indices into the root's results. Failure is
	// negative if none of them is the generator's error.
	Results []int
	Failure int
	// Source is the compiled source without comments and positions.
	Source string
	// Syntax holds the declarations and literals that Source was made from.
	Syntax []ast.Node

	// Unwinding is the runtimelib.Unwind that is in flight. It is nil where
	// Throw and Close have no code to run.
	Unwinding *Var
	// Guarded is set where a panic has defers to run.
	Guarded bool
	// IdleDefers is set if nobody could tell that a panic had skipped them.
	IdleDefers bool
	// Stopping, in a func: iterator, is set once yield has to return false.
	Stopping *Var
	// Err is the generator's failure.
	Err *Var
	// Fuel is what is left to spend, in a generator with preempt.
	Fuel *Var
	// Overruns are its calls that run to completion.
	Overruns []Overrun
	// Hooks has the functions that call the armed hooks of a kind.
	Hooks map[Hook]*Func
	// Hooked is set if plain Go sets a hook of any kind.
	Hooked bool
	// Input is the runtimelib.Scanner of a lexer.
	Input *Var
	// Mirrors are registers that are loaded from Input at each resumption.
	Mirrors []Mirror
	// Nesting is how many of the package's generators this one is inside. It is
	// nil unless this one makes some itself.
	Nesting *Var
	// Registers are all the variables of role Register.
	Registers []*Var
}

// A Mirror is a Go local that starts as a copy of From.
type Mirror struct {
	Var  *Var
	From *Expr
}

// An Overrun is a call during which a generator cannot pause.
type Overrun struct {
	Pos    token.Pos
	Callee string
}

// Form says how a function is reached.
type Form int

// The forms of function.
const (
	// Named is an instance of a declared function. It is only ever called.
	Named Form = iota
	// Literal is a closure that stays a Go function literal.
	Literal
	// Lifted is a closure with no value at run time: all its calls are known,
	// and the variables that it captures are Shared.
	Lifted
	// Recorded is a closure over a struct, so that it can be recognised, saved
	// and rebuilt.
	Recorded
)

// An Origin names a place in one instance of a function. It is the same each
// time the program is built.
type Origin struct {
	Instance string
	Pos      token.Pos
}

// A Func is a function.
type Func struct {
	Name   string
	Pos    token.Pos
	Origin Origin
	Form   Form
	// Parent is the function whose body holds a closure.
	Parent          *Func
	Params, Results []*Var
	Variadic        bool
	Body            []*Stmt

	// Inline, if set, is all that the function does: a call that is known to
	// reach it becomes this intrinsic.
	Inline Intrinsic
	// Exit, in the body of a range over a function, is zero until the body has
	// returned false.
	Exit *Var
	// DeferOrder is the stack of defer statements that have run, in a function
	// where one can run twice.
	DeferOrder *Var
	// Stacked has the statement that each number of DeferOrder stands for.
	Stacked []token.Pos
	// Captured are the variables that the fields of Record point to.
	Captured []*Var
	// Catches turns a Throw that leaves the function into its last result.
	Catches bool

	// Place is where a closure is written.
	Place Origin
	// Opaque is set if the function may not spend fuel.
	Opaque bool
	// Yields is set if it would suspend even so.
	Yields bool
	// Suspends makes the function part of the machine, rather than a Go function.
	Suspends bool
	// Cycle is equal, and not zero, for functions that can call each other.
	Cycle int
	// Recovers is set if the function suspends and calls recover.
	Recovers bool
	// Landing is the Label at which the function starts to unwind.
	Landing *Stmt

	// Record is the struct of a Recorded closure, and Self points to it.
	Record *types.Named
	Self   *Var
	// Bound, in a Literal, are copies of the pointers to what it captures.
	Bound []*Var
}

// Signature returns the function's type as a value.
func (f *Func) Signature() *types.Signature {
	tuple := func(vars []*Var) *types.Tuple {
		var list []*types.Var
		for _, v := range vars {
			list = append(list, types.NewParam(token.NoPos, nil, "", v.Type))
		}
		return types.NewTuple(list...)
	}
	return types.NewSignatureType(nil, nil, nil, tuple(f.Params), tuple(f.Results), f.Variadic)
}

// Inputs returns what a Call statement assigns: Self, if any, and Params.
func (f *Func) Inputs() []*Var {
	if f.Self == nil {
		return f.Params
	}
	return append([]*Var{f.Self}, f.Params...)
}

// Temp returns a new variable of the compiler's own.
func (f *Func) Temp(name string, t types.Type) *Var {
	return &Var{Name: name, Type: types.Default(t), Owner: f, Hidden: true}
}

// Role says how long a variable lives.
type Role int

// The roles of variable.
const (
	// Local lives in one call of its Owner.
	Local Role = iota
	// State lives as long as the generator, and is always saved.
	State
	// Env lives as long as the generator, and is never saved.
	Env
	// Register carries a signal between the machine and its methods. It means
	// nothing while the machine is suspended.
	Register
)

// A Var is a variable.
type Var struct {
	Name   string
	Type   types.Type
	Pos    token.Pos
	Owner  *Func
	Role   Role
	Hidden bool
	// Boxed says that this is the pointer to the source's variable, which gets a
	// fresh cell each time it is declared.
	Boxed bool
	// Shared says that functions other than Owner use the variable, and that
	// Owner is never active twice.
	Shared bool
	// NeedsEnv marks an env param of a generator that is compiled into another.
	NeedsEnv bool
	// Rebind is the Path that a restore sets the variable to, unsaved.
	Rebind *Expr
	// Armed, for an operand of a defer, says whether it has been evaluated.
	Armed *Var
	// TakenFrom is a Path whose memory the variable may refer to.
	TakenFrom *Expr
}

// Register returns the program's register of that name, making it if need be.
func (p *Program) Register(name string, t types.Type) *Var {
	for _, v := range p.Registers {
		if v.Name == name {
			return v
		}
	}
	v := &Var{Name: name, Type: t, Role: Register, Hidden: true}
	p.Registers = append(p.Registers, v)
	return v
}

// HiddenState adds a state field of the compiler's own.
func (p *Program) HiddenState(name string, t types.Type) *Var {
	v := &Var{Name: name, Type: t, Role: State, Hidden: true}
	p.State = append(p.State, v)
	return v
}

// A TypeCopy is a local type at package level.
type TypeCopy struct {
	Of *types.Named
	// Shown is set if it keeps its name, since that may be seen. Equal ones are one type.
	Shown ShownType
}

// A ShownType is a declaration in the user's source.
type ShownType struct {
	At diag.Pos
	// Shape tells apart the copies that a fragment's generator makes differ, and Instance
	// those that type arguments do.
	Shape, Instance string
}
