package ir

import "go/token"

// Kind is the kind of a statement.
type Kind int

// The kinds of statement, with the fields that each uses. Vars are the
// variables that a statement declares, afresh each time it runs.
const (
	Declare    Kind = iota // var Vars
	Assign                 // Lhs Tok Args; Tok is =, an operator with =, ++ or --
	Eval                   // Args[0]
	Send                   // Args[0] <- Args[1]
	Go                     // go Args[0]
	Defer                  // defer Args[0], until Func returns
	Rescue                 // call Args[0] as if deferred by the panic in Lhs[0], which it may recover
	Return                 // return Args; without Args, the function's result variables
	Block                  // { Body }
	If                     // if Args[0] { Body } else { Else }
	Loop                   // for ; Args; Post { Body }, where each pass has its own PerPass
	Range                  // for Vars := range Args[0] { Body }
	Switch                 // switch Args { Cases }
	TypeSwitch             // switch Args[0].(type) { Cases }
	Select                 // select { Cases }
	Label                  // Name:
	Goto                   // goto Target
	Break                  // break out of Target
	Continue               // continue Target
	Call                   // Lhs = Func(Args), which may suspend; Lhs are Vars or Blank
	Suspend                // stop, as Mode says, with the item or cause in Args; a reply goes to Lhs
)

// Mode says why a Suspend stops.
type Mode int

// The modes of Suspend.
const (
	Yielding Mode = iota // with an item
	Asking               // with an item, for a reply
	Waiting              // without an item, for a reply
	Pausing              // without an item
)

// A Hook says when a hook runs.
type Hook int

// The kinds of hook.
const (
	NoHook Hook = iota
	OnSuspend
	OnResume
	OnReturn
	OnClose
	OnExit
	OnRestore
	OnRelease
)

// A Stmt is a statement.
type Stmt struct {
	Kind Kind
	Pos  token.Pos
	// Name is a Label's, or that of the label that a Call or Suspend is under.
	Name             string
	Vars, PerPass    []*Var
	Lhs, Args        []*Expr
	Tok              token.Token
	Body, Else, Post []*Stmt
	Cases            []*Case
	Target           *Stmt
	Func             *Func
	Mode             Mode
	// Hook makes a Defer one, and Soft says that it was written in plain Go.
	Hook Hook
	Soft bool
	// Tail marks a Call after which its function has only to return.
	Tail bool
	// Entered marks a Loop whose condition holds the first time.
	Entered bool
}

// A Case is a clause of a Switch, TypeSwitch or Select.
type Case struct {
	Pos token.Pos
	// Args are values, or types, or for a Select either an OpReceive or a channel
	// and what is sent. The default clause has none.
	Args []*Expr
	// Vars are declared by the clause.
	Vars []*Var
	// Bind runs before Body, and is all that may use Vars once Body has moved.
	Bind        []*Stmt
	Body        []*Stmt
	Fallthrough bool
}

// At sets the statement's position.
func (s *Stmt) At(pos token.Pos) *Stmt {
	s.Pos = pos
	return s
}

// Jumps reports whether control never passes from s to the next statement.
func (s *Stmt) Jumps() bool {
	switch s.Kind {
	case Return, Goto, Break, Continue:
		return true
	case Call:
		return s.Tail
	case Eval:
		return s.Args[0].Op == OpBuiltin && s.Args[0].Text == "panic"
	}
	return false
}

// Set returns lhs = rhs.
func Set(lhs, rhs *Expr) *Stmt {
	return &Stmt{Kind: Assign, Pos: rhs.Pos, Tok: token.ASSIGN, Lhs: []*Expr{lhs}, Args: []*Expr{rhs}}
}

// Define returns vars := values.
func Define(vars []*Var, values ...*Expr) *Stmt {
	return &Stmt{Kind: Assign, Pos: values[0].Pos, Tok: token.ASSIGN, Vars: vars, Lhs: Refs(vars), Args: values}
}

// Let returns v := value.
func Let(v *Var, value *Expr) *Stmt { return Define([]*Var{v}, value) }

// Var0 returns a declaration of v with its zero value.
func Var0(v *Var) *Stmt { return &Stmt{Kind: Declare, Vars: []*Var{v}} }

// Do returns a statement that evaluates e.
func Do(e *Expr) *Stmt { return &Stmt{Kind: Eval, Pos: e.Pos, Args: []*Expr{e}} }

// When returns if cond { body }.
func When(cond *Expr, body ...*Stmt) *Stmt {
	return &Stmt{Kind: If, Pos: cond.Pos, Args: []*Expr{cond}, Body: body}
}

// Jump returns a Goto, Break or Continue.
func Jump(kind Kind, target *Stmt) *Stmt { return &Stmt{Kind: kind, Target: target} }

// NewLabel returns a label, which is yet to be placed.
func NewLabel(name string) *Stmt { return &Stmt{Kind: Label, Name: name} }

// Returning returns return values.
func Returning(values ...*Expr) *Stmt { return &Stmt{Kind: Return, Args: values} }

// Group returns { body }.
func Group(body ...*Stmt) *Stmt { return &Stmt{Kind: Block, Body: body} }
