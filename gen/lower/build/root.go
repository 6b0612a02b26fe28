package build

import (
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/dfa"
	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec"
)

// root builds the generator's own function, and all that it reaches.
func (r *round) root() {
	p, gen := r.prog, r.gen
	name := gen.Source.Name.Value
	p.Root, p.Init = r.newFunc(name, gen.Named.Obj().Pos(), nil), r.newFunc("init", gen.Named.Obj().Pos(), nil)
	init := r.newScope("init", nil, nil)
	init.enter(p.Init, spec.Opaque)
	if gen.Form == load.Body {
		r.bodyRoot(init)
	} else {
		r.funcRoot()
	}
	for i, param := range gen.Params {
		if v := p.Root.Params[i]; slices.Contains(gen.Env, param) {
			v.Role, v.Owner = ir.Env, nil
			init.vars[param] = v
			p.Env = append(p.Env, v)
		}
		p.Init.Params = append(p.Init.Params, init.declare(param))
	}
	for _, decl := range gen.StateDecls {
		p.Init.Body = append(p.Init.Body, init.stmt(decl)...)
	}
	r.drain()

	for i := range gen.Results {
		p.Results = append(p.Results, i)
	}
	if last := len(p.Root.Results) - 1; gen.Fallible && last >= 0 && types.Identical(p.Root.Results[last].Type, ir.ErrorType) {
		p.Failure = last
	}
}

func (r *round) bodyRoot(init *scope) {
	s := r.newScope("root", nil, nil)
	s.enter(r.prog.Root, r.gen.Source.Preempt)
	for _, field := range r.gen.State {
		v := s.declare(field)
		if v.Role, v.Owner = ir.State, nil; field.Name() == dfa.InputField {
			r.prog.Input = v
		}
		init.vars[field] = v
		r.prog.State = append(r.prog.State, v)
	}
	literal := r.gen.Literal
	r.source.addRules(r.gen.Source.Lexer)
	r.source.add(literal)
	s.signature(r.pkg.Info.TypeOf(literal).(*types.Signature))
	s.fn.Body = s.stmts(literal.Body.List[len(r.gen.StateDecls):])
}

// funcRoot builds a root that calls the function that func: names. If nothing
// else calls it, that function is the root itself.
func (r *round) funcRoot() {
	root, gen := r.prog.Root, r.gen
	s := r.newScope("root", nil, nil)
	s.enter(root, gen.Source.Preempt)
	for _, param := range gen.Params {
		root.Params = append(root.Params, s.declare(param))
	}
	target := callee{fn: gen.Func, forced: true, mode: gen.Source.Preempt}
	for _, p := range gen.TypeParams {
		target.typeArgs = append(target.typeArgs, p)
	}
	args, sig := ir.Refs(root.Params), gen.Func.Signature()

	var call *ir.Expr
	offerAt := -1
	switch gen.Form {
	case load.Iterator:
		offer := s.offer(ir.SignatureOf(sig.Results().At(0).Type()).Params().At(0).Type())
		if fused := s.fusedAs(target); fused != nil {
			call, offerAt = ir.CallOf(ir.FuncValue(fused), append([]*ir.Expr{offer}, args...)...), 0
			call.Spread = gen.Variadic
		} else {
			call = ir.CallOf(ir.CallOf(ir.FuncValue(s.instance(target)), args...), offer)
			call.Args[0].Spread = gen.Variadic
		}
	case load.Push:
		offerAt = slices.Index(slices.Collect(sig.Params().Variables()), gen.YieldParam)
		if sig.Recv() != nil {
			offerAt++
		}
		args = slices.Insert(args, offerAt, s.offer(gen.YieldParam.Type()))
		fallthrough
	default:
		call = ir.CallOf(ir.FuncValue(s.instance(target)), args...)
		call.Spread = gen.Variadic
	}
	for _, t := range ir.Values(call.Type) {
		root.Results = append(root.Results, root.Temp("result", t))
	}
	root.Body = returnCall(call)
	r.drain()
	if only := call.Args[0].Func; only != nil && r.uses[only] == 1 {
		r.promote(only, call, offerAt)
	}
}

// promote makes f, which only the root calls, the root.
func (r *round) promote(f *ir.Func, call *ir.Expr, offerAt int) {
	if offerAt >= 0 {
		offer := call.Args[1+offerAt]
		offer.Func.Parent = f
		f.Body = slices.Insert(f.Body, 0, ir.Let(f.Params[offerAt], offer))
		f.Params = slices.Delete(f.Params, offerAt, offerAt+1)
	}
	f.Name = r.prog.Root.Name
	r.prog.Funcs = slices.DeleteFunc(r.prog.Funcs, func(other *ir.Func) bool { return other == f })
	r.prog.Root, r.prog.Funcs[0] = f, f
}

// offer returns the yield that a Go iterator is given.
func (s *scope) offer(t types.Type) *ir.Expr {
	return s.intrinsicValue("yield", ir.Offer, ir.SignatureOf(t))
}

// intrinsicValue returns an intrinsic as a func value.
func (s *scope) intrinsicValue(name string, intrinsic ir.Intrinsic, sig *types.Signature) *ir.Expr {
	f := s.newFunc(name, s.fn.Pos, s.fn)
	f.Inline = intrinsic
	forwarder(f, sig, func(args []*ir.Expr) *ir.Expr {
		return &ir.Expr{Op: ir.OpIntrinsic, Pos: f.Pos, Intrinsic: intrinsic, Type: ir.Tuple(ir.Values(sig.Results())...), Args: args}
	})
	return ir.FuncValue(f)
}
