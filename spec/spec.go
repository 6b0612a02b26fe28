// Package spec reads NAME.duff.yaml into typed values that remember where they
// were written. It knows no Go types: Go in a spec is Text.
package spec

// A File is one spec.
type File struct {
	Path         string
	Package      Text
	Runtime      Text // import path of a private copy of runtimelib
	Templates    Text // a folder, from that of the spec
	Imports      []Import
	Declarations Text
	Fragments    []*Fragment
	Generators   []*Generator
	// Targets and Extern hold for every generator.
	Targets, Extern []Text
	// Saving holds for every generator of the spec.
	Saving
}

// Saving is the keys that say how types are saved.
type Saving struct {
	Codecs []*Codec
	// Register lists types, and package-level errors and funcs.
	Register []Text
	Copy     []Text
}

// A Codec saves a Type as another. Save and Load are expressions in v.
type Codec struct {
	Type, As, Save, Load Text
}

// An Import is one entry of imports.
type Import struct {
	Alias, Path Text
}

// A Fragment is a named piece of body, called like a function.
type Fragment struct {
	Name    Text
	Params  []Text
	Returns Text
	Body    Text
}

// A Generator describes one machine, by Body or by Func.
type Generator struct {
	Name       Text // the identifier alone
	TypeParams Text // with its brackets: [T cmp.Ordered]
	Doc        Text
	// Params holds pieces of a parameter list, without the enclosing
	// parentheses; joined by commas they are the whole list.
	Params []Text
	Env    []Text
	// State holds var declarations without the keyword, one or more lines each.
	State     []Text
	Yields    Text
	Receives  Text
	Returns   Text
	Body      Text
	Func      Text
	Fragments []*Fragment

	Migrate []*Migration
	Durable bool

	Saving
	// Transient names fields and locals, or is Type.field.
	Transient []Text

	// Lexer is set, in place of Body and Func, for an entry of lexers.
	Lexer *Lexer

	Targets, Extern []Text

	Preempt Preempt
	Callees []Callee

	// InProcess is snapshot: false.
	InProcess bool
	// MaxDepth is zero unless the spec sets it.
	MaxDepth int
}
