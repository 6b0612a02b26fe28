package build

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/spec"
)

const preludePrefix = "duffgen_"

// A callee is a declared function or method, with its type arguments.
type callee struct {
	fn       *types.Func
	typeArgs []types.Type
	// forced compiles it whether or not it suspends.
	forced bool
	mode   spec.Preempt
}

func (c callee) key() string {
	key := c.fn.FullName() + " " + c.mode.String()
	for _, t := range c.typeArgs {
		key += " " + t.String()
	}
	return key
}

func (c callee) typeParams() []*types.TypeParam {
	sig := c.fn.Signature()
	return slices.AppendSeq(slices.Collect(sig.RecvTypeParams().TypeParams()), sig.TypeParams().TypeParams())
}

// name is what points inside the function are named after.
func (c callee) name() string { return strings.TrimPrefix(c.fn.Name(), preludePrefix) }

func (r *round) prelude(name string, typeArgs ...types.Type) callee {
	return callee{fn: r.pkg.Prelude(preludePrefix + name), typeArgs: typeArgs, forced: true}
}

// withSource returns c, or the prelude's stand-in for it, as it would be compiled
// here, and its source if that is at hand.
func (s *scope) withSource(c callee) (callee, *ast.FuncDecl) {
	if pkg := c.fn.Pkg(); pkg != nil && (pkg.Path() == "slices" || pkg.Path() == "maps") {
		if standIn := s.pkg.Prelude(preludePrefix + pkg.Path() + "_" + c.fn.Name()); standIn != nil {
			c.fn = standIn
		}
	} else if s.pkg.InPrelude(c.fn.Pos()) {
		c.forced = true
	}
	c.mode = s.modeOf(c)
	return c, s.pkg.Funcs[c.fn]
}

// wanted reports whether the instance with that key is to be compiled, given
// that it might have to be.
func (r *round) wanted(key string, might bool) bool {
	if r.Needed == nil {
		return might
	}
	return r.Needed[ir.Origin{Instance: key}]
}

// compiled returns the compiled copy of c, or nil if the original will do.
func (s *scope) compiled(c callee) *ir.Func {
	c, decl := s.withSource(c)
	if decl == nil || slices.Contains(s.gen.Externs, c.fn) {
		return nil
	}
	pauses := (c.mode.Fuelled() || c.mode == spec.Steady && s.usesIntrinsics(c.fn)) && len(s.pkg.ErrorsIn(decl)) == 0
	if !c.forced && !s.Whole && !s.wanted(c.key(), pauses || s.passesFuncs(c)) {
		return nil
	}
	return s.instance(c)
}

func (s *scope) passesFuncs(c callee) bool {
	sig := c.fn.Signature()
	return sig.Recv() != nil && s.carriesFunc(sig.Recv().Type()) ||
		s.carriesFunc(sig.Params()) || s.carriesFunc(sig.Results()) || slices.ContainsFunc(c.typeArgs, s.carriesFunc)
}

// once returns the function with that key, which define fills in the first time.
func (r *round) once(key string, define func() *ir.Func) *ir.Func {
	f := r.instances[key]
	if f == nil {
		f = define()
		f.Origin = ir.Origin{Instance: key}
		r.instances[key] = f
	}
	r.uses[f]++
	return f
}

// begin starts an instance of c. Its body is built later, so that the depth of
// calls does not add to the depth of the compiler's own stack.
func (r *round) begin(key string, c callee, buildBody func(s *scope, decl *ast.FuncDecl)) *scope {
	decl := r.pkg.Funcs[c.fn]
	s := r.newScope(key, c.typeParams(), c.typeArgs)
	s.enter(r.newFunc(c.name(), decl.Name.Pos(), nil), c.mode)
	if r.pkg.InPrelude(decl.Pos()) {
		s.sharing, s.delegating = strings.HasPrefix(c.name(), "shared"), c.name() == "yieldFrom" || c.name() == "converse"
	}
	s.signature(c.fn.Signature())
	if faults := r.pkg.ErrorsIn(decl); len(faults) > 0 {
		r.findings = append(r.findings, faults...)
		return s
	}
	r.source.add(decl)
	r.queue = append(r.queue, func() { buildBody(s, decl) })
	return s
}

func (r *round) instance(c callee) *ir.Func {
	return r.once(c.key(), func() *ir.Func {
		return r.begin(c.key(), c, func(s *scope, decl *ast.FuncDecl) { s.fn.Body = s.stmts(decl.Body.List) }).fn
	})
}

// fused returns, for a function that ends by returning an iterator, one that
// takes the callback as its first parameter and runs the iterator at once:
//
//	F(a)(body)   =>   F(body, a)
//
// The iterator's closure is then never made, and F's variables stay unboxed.
func (s *scope) fused(c callee) *ir.Func {
	c, _ = s.withSource(c)
	return s.fusedAs(c)
}

func (s *scope) fusedAs(c callee) *ir.Func {
	key, decl := c.key()+" fused", s.pkg.Funcs[c.fn]
	if decl == nil || !endsInIterator(c.fn, decl) || !c.forced && !s.wanted(key, true) {
		return nil
	}
	return s.once(key, func() *ir.Func {
		inner := s.begin(key, c, (*scope).fusedBody)
		f := inner.fn
		callback := ir.SignatureOf(f.Results[0].Type).Params().At(0).Type()
		f.Params, f.Results = slices.Insert(f.Params, 0, f.Temp("yield", callback)), nil
		return f
	})
}

func (s *scope) fusedBody(decl *ast.FuncDecl) {
	f, last := s.fn, len(decl.Body.List)-1
	f.Body = s.stmts(decl.Body.List[:last])
	iterator := ast.Unparen(decl.Body.List[last].(*ast.ReturnStmt).Results[0])
	literal, ok := iterator.(*ast.FuncLit)
	if !ok {
		f.Body = append(f.Body, ir.Do(s.iterate(iterator, ir.Ref(f.Params[0]))))
		return
	}
	s.vars[s.pkg.Info.TypeOf(literal).(*types.Signature).Params().At(0)] = f.Params[0]
	s.enter(f, s.mode)
	f.Body = append(f.Body, s.stmts(literal.Body.List)...)
}

// endsInIterator reports whether the last statement of decl is its only way out,
// and returns an iterator.
func endsInIterator(fn *types.Func, decl *ast.FuncDecl) bool {
	results, list := fn.Signature().Results(), decl.Body.List
	if results.Len() != 1 || results.At(0).Name() != "" || len(list) == 0 {
		return false
	}
	if sig := ir.SignatureOf(results.At(0).Type()); sig == nil || sig.Params().Len() != 1 || sig.Results().Len() != 0 {
		return false
	}
	exits := 0
	ast.Inspect(decl.Body, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ReturnStmt, *ast.DeferStmt:
			exits++
		case *ast.FuncLit:
			return false
		}
		return true
	})
	_, returns := list[len(list)-1].(*ast.ReturnStmt)
	return returns && exits == 1
}

// carriesFunc reports whether the package's code can find a func value in a t.
func (r *round) carriesFunc(t types.Type) bool {
	seen := map[types.Type]bool{}
	var carries func(t types.Type) bool
	carries = func(t types.Type) bool {
		t = types.Unalias(t)
		if seen[t] {
			return false
		}
		seen[t] = true
		switch u := ir.Core(t).(type) {
		case *types.Signature:
			return true
		case *types.Tuple:
			return slices.ContainsFunc(ir.Values(u), carries)
		case *types.Map:
			return carries(u.Elem())
		case interface{ Elem() types.Type }:
			return carries(u.Elem())
		case *types.Struct:
			for field := range u.Fields() {
				if (field.Exported() || field.Pkg() == r.pkg.Types) && carries(field.Type()) {
					return true
				}
			}
		case *types.Interface:
			return ir.IsInterface(t) && !u.Empty() && slices.ContainsFunc(r.implementers(u), carries)
		}
		return false
	}
	return carries(t)
}
