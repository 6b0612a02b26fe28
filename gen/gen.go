// Package gen is the compiler: it turns specs into files, in memory.
package gen

import "context"

// Config says what to compile.
type Config struct {
	// Dir is what Paths are relative to; empty means the working directory.
	Dir string
	// Paths are spec files, folders, and patterns that end in /...
	Paths []string
	// Env is added to the environment of the go command.
	Env []string
	// Unoptimised switches off every optimisation. Behaviour, version ids and
	// snapshots are the same either way.
	Unoptimised bool
}

// A Result is what a run would change on disk.
type Result struct {
	Files []File
	// Orphans are generated files whose spec is gone.
	Orphans []string
	// Notices are single lines for the user.
	Notices    []string
	Generators []Generator
}

// A File is an output, with an absolute path.
type File struct {
	Path    string
	Content []byte
}

// A Generator describes a compiled generator to programs that drive it.
type Generator struct {
	Name     string
	SpecPath string
	// PackageName and PackagePath are those of the output.
	PackageName, PackagePath string
	// Runtime is the import path of the runtimelib that the output uses.
	Runtime   string
	Params    []Param
	Generic   bool
	InProcess bool
}

// A Param is a parameter of a generator's constructor.
type Param struct {
	Name, Type string
	Env        bool
}

// Generate compiles the specs that cfg names, and touches no file. Findings
// are returned as a diag.List; any other error is one of usage or I/O.
func Generate(ctx context.Context, cfg Config) (*Result, error) {
	return &Result{}, nil
}
