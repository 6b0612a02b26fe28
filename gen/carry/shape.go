// Package carry decides how the snapshots of one version of a generator become
// those of the next. It carries by itself only what is safe, and says what the
// spec has to answer for the rest. Each rule has a name, and a fixture.
package carry

import "github.com/duffgen/duffgen/gen/schema"

// A Version is all that a lock file keeps of one build of a generator.
type Version struct {
	Schema *schema.Schema
	Shape  *Shape
}

// A Shape is what the source says about the points and variables of a Schema:
// enough to tell whether they still mean the same. Its text is Go on one line.
type Shape struct {
	// Points is indexed like Schema.Sites.
	Points []Point `json:"points"`
	// Funcs is indexed like Schema.Funcs, and Closures like Schema.FuncValues.
	// They hold a digest of each one's source.
	Funcs     []string   `json:"funcs"`
	Closures  []string   `json:"closures,omitempty"`
	Variables []Variable `json:"variables,omitempty"`
	Constants []Constant `json:"constants,omitempty"`
	Captures  []Capture  `json:"captures,omitempty"`
	// Dynamic are the types, by index, that an interface or a type parameter may stand for.
	Dynamic []int        `json:"dynamic,omitempty"`
	Stacks  []DeferStack `json:"stacks,omitempty"`
	// Tails are the calls that leave no frame behind, and so have no site.
	Tails []Tail `json:"tails,omitempty"`
	// Bodies are the migrate bodies of the generators that are compiled into this one.
	Bodies []Body `json:"bodies,omitempty"`
	// Strings, quoted, and Errors are those that the C target can have saved.
	Strings []string `json:"strings,omitempty"`
	Errors  []string `json:"errors,omitempty"`
}

// A Point is the source around a site.
type Point struct {
	// Labelled says that the site's name is a label of its own.
	Labelled bool `json:"labelled,omitempty"`
	// Statement is the simple statement, or the header, that holds it.
	Statement string `json:"statement,omitempty"`
	// Arguments are those of a call.
	Arguments string `json:"arguments,omitempty"`
	// Loops are the headers of the loops around it, outermost first.
	Loops []string `json:"loops,omitempty"`
	// Defers are the defer statements that can have run before it.
	Defers []string `json:"defers,omitempty"`
	// Defined has, for each variable of the site's live set, how many of its
	// Definitions can have run before it.
	Defined []int `json:"defined,omitempty"`
}

// A Variable is a saved variable or a state field.
type Variable struct {
	// Func is the name of its function, and empty for a state field.
	Func string `json:"func,omitempty"`
	Name string `json:"name"`
	// Param is set for a parameter of a function other than the root.
	Param bool `json:"param,omitempty"`
	// Initial is the expression that a state field starts with, and FromParams
	// says that it uses a param.
	Initial    string `json:"initial,omitempty"`
	FromParams bool   `json:"fromParams,omitempty"`
	// Definitions are the statements that set it, in the order of the source.
	Definitions []string `json:"definitions,omitempty"`
}

// A Capture is a variable that a closure keeps. Closure is an index of Schema.FuncValues.
type Capture struct {
	Closure int    `json:"closure"`
	Name    string `json:"name"`
	// Definitions is a digest of the statements that set it, and Live says that it is among Variables too.
	Definitions string `json:"definitions"`
	Live        bool   `json:"live,omitempty"`
}

// A DeferStack has the defers and hooks that a function stacks, by the number that each pushes.
type DeferStack struct {
	Func       int      `json:"func"`
	Statements []string `json:"statements"`
}

// A Tail is a tail call. Its functions are indexes of Schema.Funcs.
type Tail struct {
	Func   int    `json:"func"`
	Callee int    `json:"callee"`
	Call   string `json:"call"`
}

// A Body is that of a migrate entry Of a generator, and runs for the function In.
type Body struct {
	Of   string `json:"of"`
	From string `json:"from"`
	In   string `json:"in"`
}

// A Constant is one of a saved type or, with no Type, a plain number that iota gives.
type Constant struct {
	Type  string `json:"type"`
	Name  string `json:"name"`
	Value string `json:"value"`
}
