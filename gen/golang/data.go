package golang

import (
	"github.com/duffgen/duffgen/gen/golang/snapshot"
	"github.com/duffgen/duffgen/gen/golang/upgrade"
	"github.com/duffgen/duffgen/gen/gosrc"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/templates"
)

// File is the data of the "file" template. Here and below, strings are Go text
// unless they say otherwise.
type File struct {
	// Spec is the spec's file name.
	Spec, Package string
	Imports       []gosrc.Import
	// Runtime is the qualifier of runtimelib, with its dot.
	Runtime string
	// Bodies are the rendered declarations and machines.
	Bodies []string
}

// Machine is the data of the "machine" template.
type Machine struct {
	// Name is the generator's, and Self its type: Merge[T].
	Name, Self string
	// Doc is the lines of the spec's doc, as plain text.
	Doc []string
	// TypeParams and TypeArgs have their brackets, or are empty.
	TypeParams, TypeArgs string
	Runtime              string
	Names                Names

	// Item is the type that is yielded, and NoItem its zero value.
	Item, NoItem string
	// Reply and NoReply are the same for receives, or empty.
	Reply, NoReply string
	// Seq is the type of All and of the Seq function.
	Seq string
	// Fallible is set if the spec declares an error, and Reports if Seq has one.
	Fallible, Reports bool
	// Params is the constructor's parameter list, and Args passes it on.
	Params, Args string
	// Init sets the fields of a new machine.
	Init []*Node
	Env  []Field
	// Results are the fields that Result returns.
	Results []Field

	State, Fields []Field
	// Drops lets go of all that the machine refers to.
	Drops  []Move
	Points []Point
	layout.Suspensions
	// Chain leads from each point to that of its caller.
	Chain  []Link
	Stacks []Stack

	// These name fields that not every machine has.
	Unwinding, Stopping, Pending, Nesting, Fuel, FuelSet string
	// OnRelease and OnRestore name the methods that run hooks, if there are any.
	OnRelease, OnRestore string
	// Input is the field that holds a lexer's Scanner, and Reader is io.Reader.
	Input, Reader string
	// MaxNesting bounds the value of Nesting.
	MaxNesting int
	// Guarded is set if a panic has defers to run.
	Guarded bool
	// Direct is set if Next is the machine itself, and needs no wrapper.
	Direct bool
	// Inlinable is set if the machine is small enough to copy into its callers.
	Inlinable bool

	// Step runs to the next suspension. Batch and Push are the same code for Fill
	// and for the Seq function; they are nil where those loop over Next.
	Step, Batch, Push *Body
	// Original, if set, is the statement that runs the function of func: uncompiled.
	Original string

	Types    []Type
	Funcs    []*Func
	Closures []Closure
	Snapshot *snapshot.Data
	// Upgrade is nil unless there is an older frozen version to carry.
	Upgrade *upgrade.Data
}

// Names are the identifiers that the templates declare.
type Names struct {
	// Of the package.
	New, Seq, PointNames                     string
	Start, Finished, Failed, Closed, Running string
	// Of the machine's fields and methods.
	Point, Failure, Run, Guard, Batch, Range, End, Drop, Status, Waiting, Fill string
	// Of locals.
	G, Item, Err, Reply, Yield, Dst, Count, At, Path, Returned, Closure, Yielded, Amount, Chunk, Reader string
}

// A Field is a field or a variable.
type Field struct{ Name, Type, Param string }

// A Move is an assignment.
type Move struct{ To, From string }

// A Point is a value of the point field.
type Point struct {
	Const string
	// Name is plain text: the point's part of what Point returns.
	Name string
}

// A Link says where the caller of some points is kept. Depth, if set, is the
// variable to count down first.
type Link struct {
	Points        []string
	Depth, Caller string
}

// A Stack holds a recursive function's frames. Height is how many, and Depth the
// local that counts them down.
type Stack struct{ Height, Depth string }

// A Type is a declaration beside the machine.
type Type struct{ Name, Underlying string }

// A Func is a compiled function that does not suspend.
type Func struct {
	// Header is all between func and the body.
	Header string
	Body   []*Node
}

// A Closure is a func value that can be recognised.
type Closure struct {
	Record, Signature, Match string
	Call                     *Func
}

// A Body is one rendering of the machine's code.
type Body struct {
	Machine *Machine
	// Mode is "step", "batch" or "push".
	Mode string
	// Idle is what is returned beside an error.
	Idle string
	// UsesMachine is set if the code mentions a field or method.
	UsesMachine bool
	// Locals are declared first; Unread are those that nothing reads.
	Locals []Field
	Unread []string
	// Loads come before any of Resumes.
	Loads   []Move
	Resumes []Resume
	// Landings are where a panic continues, by the point that was running.
	Landings []Resume
	Nodes    []*Node
	// Parts is set for a large machine, and then has its Resumes, Landings and Nodes.
	Parts *Parts
}

// Parts is the code of a large machine, as several function literals.
type Parts struct {
	// These name locals. Way is the point or the Exit at which a part starts,
	// and Next the Exit that it leaves by. Item and Err are its results.
	Way, Next, Item, Err string
	List                 []*Part
}

// A Part is one function literal.
type Part struct {
	*Body
	// Exits are the labels of other parts that it jumps to. The Point of each is
	// a number, and is among the Resumes of the part that has the label.
	Exits []Resume
}

// A Resume is one way into the code.
type Resume struct {
	Point string
	Moves []Move
	// Label is empty at the start.
	Label string
}

// A Node is a statement. The template "stmt.KIND" renders it.
type Node struct {
	// Kind is simple, block, if, loop, switch, label, rescue, suspend, hook, call,
	// pop, leave or finish.
	Kind string
	// Line is the file and line that it came from, for a //line directive.
	Line string
	// Text is a simple statement, the header of a compound one, or a label.
	Text string
	// Label is what break and continue call a loop or switch.
	Label string
	// Unread are variables that the statement declares and nothing reads.
	Unread     []string
	Body, Else []*Node
	// ElseIf stands in place of Else.
	ElseIf  *Node
	Clauses []*Node
	Stop    *Stop
	// Suspension is the data of a hook.
	Suspension *templates.Suspension

	declares bool
}

// A Stop is the data of a statement that the machine adds.
type Stop struct {
	*Body
	// Point is the point's constant, and Name its name as plain text.
	Point, Name string
	// Item, if set, is yielded; otherwise Status is reported. Evaluate is a
	// statement that has to come first.
	Item, Status, Evaluate string
	// Clears run at every stop, and Stores only where it returns.
	Clears, Stores []Move
	// Stack, Frame and Limit say what a recursive call pushes, and TooDeep what
	// happens if it cannot. Depth counts the frames, if Stack is an array.
	Stack, Depth, Frame string
	Limit               int
	TooDeep             []string
	// Returns are the ways out of a function; the last needs no test.
	Returns []Resume
}
