// Package build turns type-checked Go into the IR.
//
// It starts at the generator's function and follows calls. A helper of the
// package is copied in, once for each list of type arguments, if a func value
// can pass through it, because that is how yield travels:
//
//	n.left.walk(yield)   =>   Node.walk(n.left, yield)
//
// A range over a function becomes a call with a closure (rangefunc.go), and
// yieldFrom becomes a call too (delegate.go). Whether any of that was needed is
// known only after flow analysis, so a Builder builds more than once: first
// with everything that might suspend, and last with only what does.
package build

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/duffgen/duffgen/gen/dfa"
	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// A Builder builds one generator. Its sets record what earlier builds showed.
type Builder struct {
	// Needed holds the instances and ranges that have to be compiled. While it
	// is nil, all that might be are.
	Needed map[ir.Origin]bool
	// Whole adds the helpers that do not suspend, for a target that cannot call them.
	Whole bool
	// Unforwarded holds the ranges that cannot hand their callback straight on.
	Unforwarded map[ir.Origin]bool
	// Pulled holds the ranges whose iterator runs under iter.Pull.
	Pulled map[ir.Origin]bool
	// Unfuelled holds the closures that are called from outside the machine.
	Unfuelled map[ir.Origin]bool

	pkg            *load.Package
	gen            *load.Generator
	newName        func(hint string) string
	typeNames      map[ir.Origin]string
	concrete       []types.Type
	intrinsicUsers map[*types.Func]bool
}

// New returns a Builder for gen. newName makes package-level names.
func New(pkg *load.Package, gen *load.Generator, newName func(hint string) string) *Builder {
	return &Builder{
		Unforwarded: map[ir.Origin]bool{}, Pulled: map[ir.Origin]bool{}, Unfuelled: map[ir.Origin]bool{},
		pkg: pkg, gen: gen, newName: newName, typeNames: map[ir.Origin]string{},
	}
}

// A round is one build.
type round struct {
	*Builder
	prog      *ir.Program
	runtime   ir.Runtime
	instances map[string]*ir.Func
	uses      map[*ir.Func]int
	queue     []func()
	source    sourceText
	findings  diag.List
}

// A scope is one instance of a declared function, with its closures.
type scope struct {
	*round
	key      string
	typeArgs map[*types.TypeParam]types.Type
	types    localTypes
	vars     map[types.Object]*ir.Var
	consts   map[types.Object]ast.Expr
	// sharing and delegating are set in the prelude's functions that lend fuel
	// to another generator, and in those that drive a delegate.
	sharing, delegating bool
	body
}

// body is the state that a function literal starts afresh.
type body struct {
	fn *ir.Func
	// owner is the function that return and defer belong to: fn, unless that is
	// the body of a range over a function.
	owner   *ir.Func
	labels  map[string]*ir.Stmt
	labeled map[string]*ir.Stmt // the statement under each label
	// breaks and continues are the targets of those statements without a label.
	breaks, continues *ir.Stmt
	point             string
	mode              spec.Preempt
	closures          *int
}

func (b *Builder) newRound() *round {
	return &round{
		Builder: b, prog: &ir.Program{Failure: -1, Hooks: map[ir.Hook]*ir.Func{}, Copies: map[*types.Named]ir.TypeCopy{}},
		runtime: ir.Runtime{Package: b.gen.Spec.Runtime}, instances: map[string]*ir.Func{}, uses: map[*ir.Func]int{}, source: sourceText{pkg: b.pkg},
	}
}

// Build returns the program.
func (b *Builder) Build() (*ir.Program, error) {
	r := b.newRound()
	r.root()
	r.prog.Source, r.prog.Syntax = r.source.String(), r.source.roots
	return r.prog, r.findings.Err()
}

func (r *round) drain() {
	for len(r.queue) > 0 {
		next := r.queue[0]
		r.queue = r.queue[1:]
		next()
	}
}

func (r *round) errorf(pos token.Pos, format string, args ...any) *diag.Diagnostic {
	return r.findings.Addf(r.pkg.Position(pos), format, args...)
}

func (r *round) newFunc(name string, pos token.Pos, parent *ir.Func) *ir.Func {
	f := &ir.Func{Name: name, Pos: pos, Parent: parent}
	if parent != nil {
		f.Form = ir.Literal
	}
	r.prog.Funcs = append(r.prog.Funcs, f)
	return f
}

func (r *round) newScope(key string, params []*types.TypeParam, args []types.Type) *scope {
	s := &scope{
		round: r, key: key, typeArgs: map[*types.TypeParam]types.Type{},
		vars: map[types.Object]*ir.Var{}, consts: map[types.Object]ast.Expr{},
	}
	for i, p := range params {
		s.typeArgs[p] = args[i]
	}
	return s
}

// enter makes f the function being built.
func (s *scope) enter(f *ir.Func, mode spec.Preempt) {
	f.Opaque = mode == spec.Opaque
	s.body = body{mode: mode, fn: f, owner: f, labels: map[string]*ir.Stmt{}, labeled: map[string]*ir.Stmt{}, closures: new(int)}
}

// declare returns the variable for obj, owned by the function being built.
func (s *scope) declare(obj types.Object) *ir.Var {
	if v := s.vars[obj]; v != nil {
		return v
	}
	v := &ir.Var{Type: s.subst(obj.Type()), Pos: obj.Pos(), Owner: s.fn}
	v.Name, v.Hidden = strings.CutPrefix(obj.Name(), preludePrefix)
	if field := dfa.Mirrors[obj.Name()]; field != "" {
		v.Role, v.Owner = ir.Register, nil
		s.prog.Mirrors = append(s.prog.Mirrors, ir.Mirror{Var: v, From: ir.FieldNamed(ir.Ref(s.prog.Input), field)})
	}
	s.vars[obj] = v
	return v
}

// signature adds the receiver, parameters and results of sig to the function
// being built.
func (s *scope) signature(sig *types.Signature) {
	if recv := sig.Recv(); recv != nil {
		s.fn.Params = append(s.fn.Params, s.declare(recv))
	}
	for p := range sig.Params().Variables() {
		s.fn.Params = append(s.fn.Params, s.declare(p))
	}
	for result := range sig.Results().Variables() {
		s.fn.Results = append(s.fn.Results, s.declare(result))
	}
	s.fn.Variadic = sig.Variadic()
}

// forwarder gives f the signature sig after any parameters that it has, and a
// body that returns the call that makeCall builds from the new ones.
func forwarder(f *ir.Func, sig *types.Signature, makeCall func(args []*ir.Expr) *ir.Expr) {
	params := adopt(f, sig)
	call := makeCall(ir.Refs(params))
	call.Spread = sig.Variadic()
	f.Body = returnCall(call)
}

// adopt adds variables for the parameters and results of sig to f, and returns
// those of the parameters.
func adopt(f *ir.Func, sig *types.Signature) (params []*ir.Var) {
	for p := range sig.Params().Variables() {
		params = append(params, &ir.Var{Name: p.Name(), Type: p.Type(), Pos: p.Pos(), Owner: f})
	}
	f.Params, f.Variadic = append(f.Params, params...), sig.Variadic()
	for result := range sig.Results().Variables() {
		f.Results = append(f.Results, &ir.Var{Type: result.Type(), Owner: f})
	}
	return params
}

func returnCall(call *ir.Expr) []*ir.Stmt {
	if len(ir.Values(call.Type)) == 0 {
		return []*ir.Stmt{ir.Do(call)}
	}
	return []*ir.Stmt{ir.Returning(call).At(call.Pos)}
}
