// Package load turns specs and the Go package beside them into type-checked
// Go, so that body: and func: generators reach the compiler in one form.
package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// A Package is one folder's Go files and specs, type-checked together.
type Package struct {
	Dir   string
	Fset  *token.FileSet
	Types *types.Package
	// Info has every map filled in.
	Info  *types.Info
	Specs []*Spec
	// Funcs holds the source of the package's functions and methods that have
	// a body: those of Go files, of declarations:, and of the prelude.
	Funcs map[*types.Func]*ast.FuncDecl
	// Intrinsics maps the objects that stand for yield and its siblings, in
	// every generator of the package.
	Intrinsics map[types.Object]Intrinsic
	// Delegations holds the calls that were written yieldFrom(x). To be typed
	// they are rewritten as (x).Outcome(), and keep their position.
	Delegations map[*ast.CallExpr]bool

	unit       *unit
	sources    sources
	prelude    *ast.File
	mentioners map[*types.Func][]*types.Func
	shown      map[*types.TypeName]*Spec
	enumerated map[types.Object]bool
	takenNames map[string]bool
	bodyErrors map[*ast.FuncDecl]diag.List
	generators map[*types.TypeName]*Generator
}

// Position returns where the user wrote pos, in a spec or a Go file. It is zero
// for the prelude and for the Go that is written around a spec's text.
func (p *Package) Position(pos token.Pos) diag.Pos { return p.sources.position(pos) }

// ErrorsIn returns the findings in the body of one of Funcs. They matter only
// if the function is compiled, and then Info is not complete for it.
func (p *Package) ErrorsIn(decl *ast.FuncDecl) diag.List { return p.bodyErrors[decl] }

// GeneratorOf returns the generator of this package that named is, or is an
// instance of, and otherwise nil.
func (p *Package) GeneratorOf(named *types.Named) *Generator {
	return p.generators[named.Origin().Obj()]
}

// IsGenerator reports whether t is a generator of any package, or a pointer to
// one. A type that only embeds a generator is not.
func IsGenerator(t types.Type) (*types.Named, bool) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return nil, false
	}
	found := 0
	for method := range named.Origin().Methods() {
		if slices.Contains(commonMethods, method.Name()) {
			found++
		}
	}
	if found < len(commonMethods) {
		return nil, false
	}
	return named, true
}

// Constructed returns the generator that fn is the constructor of, or nil.
func Constructed(fn *types.Func) *types.Named {
	if results := fn.Signature().Results(); results.Len() == 1 {
		if named, ok := IsGenerator(results.At(0).Type()); ok && fn.Name() == NewName(named.Obj().Name()) {
			return named
		}
	}
	return nil
}

// A Spec is one spec file of a package.
type Spec struct {
	Source *spec.File
	// Runtime is the runtimelib that the spec's output imports.
	Runtime *types.Package
	// Declarations is the spec's declarations:, which the output repeats.
	Declarations Declarations
	Generators   []*Generator
}

// Declarations is Go text with the imports that it needs.
type Declarations struct {
	Text    spec.Text
	Imports []Import
}

// An Import is a package under the name that the text uses for it.
type Import struct {
	Name    string // also "_" and "."
	Package *types.Package
}

// Form is the shape of the function that a generator is compiled from.
type Form int

// The forms of a generator.
const (
	Body     Form = iota // a body: that calls the intrinsics
	Iterator             // a func: that returns iter.Seq or iter.Seq2
	Push                 // a func: with a parameter of type func(T) bool or func(K, V) bool
	Plain                // any other func:
)

// A Generator is a type-checked generator.
type Generator struct {
	Source *spec.Generator
	Spec   *Spec
	Form   Form
	// Named is the generator's own type, from its API stub.
	Named *types.Named

	// Externs are the functions that C firmware supplies.
	Externs []*types.Func

	// Func is what func: names, and nil for a Body.
	Func *types.Func
	// Literal is the function that holds a Body. Its statements are StateDecls,
	// then the fragments that the body reaches (var f func(...) for each, then
	// f = func(...) {...} for each), then the body in the same scope. Filler such
	// as _ = x may stand among them.
	Literal *ast.FuncLit
	// StateDecls are the leading statements of Literal, which declare State.
	StateDecls []*ast.DeclStmt

	// TypeParams are those that the types below mention.
	TypeParams []*types.TypeParam
	// Params are the parameters of NewX, as the objects that the function's
	// body refers to: a receiver first, and without YieldParam. Those that were
	// written blank or unnamed have been given names.
	Params   []*types.Var
	Variadic bool
	// YieldParam is the callback of a Push.
	YieldParam *types.Var
	Env        []*types.Var // among Params, in their order
	State      []*types.Var

	// Yields is the item type: runtimelib.Pair[K, V] if Pairs is set, and
	// struct{} if the generator yields nothing.
	Yields types.Type
	Pairs  bool
	// Receives is nil without receives:.
	Receives types.Type
	// Results are what Result returns. For a Push, a lone bool result that only
	// says whether to go on is not among them.
	Results []*types.Var
	// Fallible is set where a last error result, or the error of an
	// iter.Seq2[T, error], is the generator's failure.
	Fallible bool

	Settings Settings
}

// Reports says whether All and the Seq function give an error with each item.
func (g *Generator) Reports() bool { return g.Fallible || g.Source.Preempt.Fuelled() }
