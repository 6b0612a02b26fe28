package templates

// The types of this file are the stable data of templates. Their strings are
// plain text, which a template has to escape, unless they say otherwise.

// A Spec is the data of the graph target, and of an output for each spec.
type Spec struct {
	// File is the spec's file name, without its folder.
	File       string
	Package    string
	Generators []*Generator
}

// A Generator describes one machine.
type Generator struct {
	Name, Doc string
	// Yields and Receives are Go types. Receives is empty without receives:.
	Yields, Receives string
	// Params are those of the constructor, and Env those that are never saved.
	Params, Env []Variable
	// State is saved at every point.
	State []Variable
	// InProcess is snapshot: false. What is said to be saved is then only kept.
	InProcess bool
	// Points has the start first, and then follows the source.
	Points      []*Point
	Transitions []Transition
	// Recursions are left out of the names of points, since there may be any
	// number of them.
	Recursions []Recursion
}

// A Point is a place where a generator can be between calls, or a join.
type Point struct {
	// ID is made of ASCII letters and digits, and is unique in the Spec.
	ID string
	// Name is what the generator's Point method returns. A join has none.
	Name string
	// Kind is start, yield, wait, pause, delegate, finished or join. A join is not
	// a place to stop: it stands for many transitions that several points share.
	Kind string
	// File, without its folder, and Line are where the point is written.
	File string
	Line int
	// Saved has the variables of the outermost function first.
	Saved []Variable
}

// A Transition says that one call can take a generator from a point to another.
type Transition struct {
	From, To *Point
	// Unwinding is set if it takes a Throw, a Close or a panic.
	Unwinding bool
}

// A Recursion is a recursive call. Each one that waits to return saves Saved.
type Recursion struct {
	ID, Name string
	Saved    []Variable
}

// A Variable has a Go type. The names of the compiler's own start with a dot.
type Variable struct{ Name, Type string }

// A Suspension is the data of the block SuspensionBlock.
type Suspension struct {
	Generator string
	// Point is the last part of the point's name, and Kind is yield, wait or pause.
	Point, Kind string
	File        string
	Line        int
	// Item is code of the target that reads what is yielded, or is empty.
	Item string
}

// SuspensionBlock is empty until it is overridden. Its code then runs at each suspension.
const SuspensionBlock = "suspension"

// An OutputData is the data of an added output.
type OutputData struct {
	// Notice marks the file as generated, and is harmless in any comment or string.
	Notice string
	Spec   *Spec
	// Generator is nil in an output for each spec.
	Generator *Generator
}
