package c

import "github.com/duffgen/duffgen/templates"

import "github.com/duffgen/duffgen/gen/layout"

// File is the data of the "header" and "source" templates. Here and below,
// strings are C text unless they say otherwise.
type File struct {
	// Spec is the spec's file name, and Base that of the outputs.
	Spec, Base, Guard string
	Errors            []Error
	Types             []Type
	Externs           []string
	// Strings is all the constant strings end to end, if a snapshot can hold one.
	Strings string
	// ErrorNames lists Errors as snapshots name them, if a snapshot can hold one.
	ErrorNames string
	// Helpers are the functions that do not suspend.
	Helpers []*Func
	// Coders save and restore structs and arrays.
	Coders   []*Func
	Machines []*Machine
	Upgrades Upgrades
}

// An Error is a sentinel.
type Error struct{ Const, Name string }

// A Type is a struct.
type Type struct {
	Name   string
	Fields []string
}

// A Func is a static function.
type Func struct {
	Header string
	Locals []string
	Body   []*Node
}

// A Node is a statement, which with Braces has others under it.
type Node struct {
	// Line is the operand of a #line directive.
	Line, Text string
	Braces     bool
	Body, Else []*Node
	ElseIf     *Node
	// Suspension, in place of Text, is the data of the block "suspension".
	Suspension *templates.Suspension
}

// A Machine is one generator.
type Machine struct {
	// Name is that of the struct, and starts each function's. Upper starts each macro's.
	Name, Upper string
	// Doc is lines that are safe in a comment.
	Doc    []string
	Fields []string
	// Points are the constants that the point can be.
	Points                                   []string
	Start, Finished, Failed, Closed, Running string
	layout.Suspensions

	// These name fields. Those after Err are empty where there is none.
	Point, Err, PointType              string
	Unwinding, Stopping, Pending, Fuel string
	// Item and Reply are types, or empty. ReplyByAddress is set for a struct.
	Item, Reply    string
	ReplyByAddress bool
	// ItemByCopy is set if an item cannot be assigned without memcpy.
	ItemByCopy bool
	Fallible   bool

	Init, Run *Func
	// Result stores the results, if there are any.
	Result *Func
	// OnRelease and OnRestore are calls that run hooks.
	OnRelease, OnRestore string
	Snapshot             *Snapshot
	Lexer                *Lexer
}

// A Snapshot is the data of a machine's save and restore.
type Snapshot struct {
	// Variables, if the machine holds generators, is the part of Code before them.
	Variables *Func
	// Version is the bytes of the version id, as a string.
	Version string
	// Max is the most bytes that one takes.
	Max int64
	// EnvParams continues a parameter list, and SetEnv uses them.
	EnvParams string
	SetEnv    []*Node
	// Code saves, checks or loads the payload.
	Code *Func
	// Upgrade is nil if there is no older version to restore.
	Upgrade *Upgrade
}
