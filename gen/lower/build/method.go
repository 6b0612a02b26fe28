package build

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/spec"
)

// A method is a method together with the value that it is called on.
type method struct {
	recv *ir.Expr
	fn   *types.Func
}

// method looks the method up again, since x may have had a type parameter's
// type, and writes out the steps from x to the receiver.
func (s *scope) method(x *ir.Expr, named types.Object) method {
	obj, path, _ := types.LookupFieldOrMethod(x.Type, true, named.Pkg(), named.Name())
	fn, recv := obj.(*types.Func), x
	for _, i := range path[:len(path)-1] {
		if recv = ir.Field(recv, i); !recv.Obj.Exported() && recv.Obj.Pkg() != s.pkg.Types {
			// The embedded field cannot be named here, so Go has to find it.
			if types.NewMethodSet(x.Type).Lookup(fn.Pkg(), fn.Name()) == nil {
				x = ir.Addr(x)
			}
			return method{x, fn}
		}
	}
	if types.IsInterface(recv.Type) {
		return method{recv, fn}
	}
	_, wantsPointer := types.Unalias(fn.Signature().Recv().Type()).(*types.Pointer)
	_, isPointer := recv.Type.Underlying().(*types.Pointer)
	if wantsPointer && !isPointer {
		recv = ir.Addr(recv)
	} else if isPointer && !wantsPointer {
		recv = ir.Deref(recv)
	}
	return method{recv, fn}
}

// native returns m as a Go method value.
func (m method) native() *ir.Expr {
	sig := m.fn.Signature()
	t := types.NewSignatureType(nil, nil, nil, sig.Params(), sig.Results(), sig.Variadic())
	return &ir.Expr{Op: ir.OpMethod, Pos: m.recv.Pos, Type: t, Obj: m.fn, Args: []*ir.Expr{m.recv}}
}

func (m method) callee() callee {
	c := callee{fn: m.fn.Origin()}
	t := types.Unalias(m.recv.Type)
	if p, ok := t.(*types.Pointer); ok {
		t = types.Unalias(p.Elem())
	}
	if named, ok := t.(*types.Named); ok {
		c.typeArgs = slices.Collect(named.TypeArgs().Types())
	}
	return c
}

// callMethod returns a call of m.
func (s *scope) callMethod(m method, args []*ir.Expr) *ir.Expr {
	if call := s.shared(m, args); call != nil {
		return call
	}
	var f *ir.Func
	if ir.IsInterface(m.recv.Type) {
		f = s.dispatcher(m)
	} else {
		f = s.compiled(m.callee())
	}
	if f == nil {
		return s.charge(ir.CallOf(m.native(), args...), m.callee())
	}
	return s.charge(ir.CallOf(ir.FuncValue(f), append([]*ir.Expr{m.recv}, args...)...), m.callee())
}

// dispatcher returns a function that calls the compiled copy of an interface's
// method where the dynamic type has one, or nil if none can be needed:
//
//	switch value := recv.(type) {
//	case *Sum:
//		return Sum.Walk(value, yield)
//	}
//	return recv.Walk(yield)
func (s *scope) dispatcher(m method) *ir.Func {
	key, sig := "dispatch "+m.recv.Type.String()+"."+m.fn.Name(), m.fn.Signature()
	implementers := s.implementers(m.recv.Type.Underlying().(*types.Interface))
	might := s.carriesFunc(sig.Params()) || s.carriesFunc(sig.Results()) || s.carriesFunc(m.recv.Type)
	if len(implementers) == 0 || !s.wanted(key, might) {
		return nil
	}
	return s.once(key, func() *ir.Func {
		f := s.newFunc(m.fn.Name(), m.recv.Pos, nil)
		s := s.newScope(key, nil, nil)
		s.enter(f, spec.Opaque)
		recv := f.Temp("receiver", m.recv.Type)
		f.Params = []*ir.Var{recv}
		params := adopt(f, sig)
		s.queue = append(s.queue, func() {
			finish := func(call *ir.Expr) []*ir.Stmt {
				call.Spread, call.Pos = sig.Variadic(), f.Pos
				return returnCall(call)
			}
			fallback := ir.CallOf(method{ir.Ref(recv), m.fn}.native(), ir.Refs(params)...)
			fallback.Call.Fallback = true
			choice := &ir.Stmt{Kind: ir.TypeSwitch, Args: []*ir.Expr{ir.Ref(recv)}}
			for _, t := range implementers {
				value := f.Temp("value", t)
				if call := s.callMethod(s.method(ir.Ref(value), m.fn), ir.Refs(params)); call.Args[0].Op == ir.OpFunc {
					choice.Cases = append(choice.Cases, &ir.Case{
						Args: []*ir.Expr{{Op: ir.OpType, Type: t}}, Vars: []*ir.Var{value}, Body: finish(call),
					})
				}
			}
			choice.Cases = append(choice.Cases, &ir.Case{Body: finish(fallback)})
			f.Body = []*ir.Stmt{choice}
		})
		return f
	})
}

// implementers returns the package's types, and pointers to them, that
// implement iface.
func (r *round) implementers(iface *types.Interface) (found []types.Type) {
	if r.concrete == nil {
		r.concrete = r.concreteTypes()
	}
	for _, t := range r.concrete {
		if types.Implements(t, iface) {
			found = append(found, t)
		}
	}
	return found
}

func (r *round) concreteTypes() []types.Type {
	var list []types.Type
	add := func(t types.Type) {
		named, ok := t.(*types.Named)
		if ok && named.Obj().Parent() == r.pkg.Types.Scope() && !types.IsInterface(t) && r.isGround(t) {
			list = append(list, t, types.NewPointer(t))
		}
	}
	for _, name := range r.pkg.Types.Scope().Names() {
		if obj, ok := r.pkg.Types.Scope().Lookup(name).(*types.TypeName); ok {
			add(obj.Type())
		}
	}
	for _, instance := range r.pkg.Info.Instances {
		add(instance.Type)
	}
	slices.SortFunc(list, func(a, b types.Type) int { return strings.Compare(a.String(), b.String()) })
	return slices.CompactFunc(list, types.Identical)
}

// methodValue returns m as a func value. Where that may have to suspend or be
// saved, it is a closure of ours:
//
//	x.add   =>   func(receiver *counter) func(int) { return func(n int) { receiver.add(n) } }(&x)
func (s *scope) methodValue(m method) *ir.Expr {
	value := m.native()
	key := "bind " + m.recv.Type.String() + "." + m.fn.Name()
	if !s.wrapsValue(key, m.fn) {
		return value
	}
	bind := s.once(key, func() *ir.Func {
		bind := s.newFunc(m.fn.Name(), m.recv.Pos, nil)
		recv := bind.Temp("receiver", m.recv.Type)
		bind.Params, bind.Results = []*ir.Var{recv}, []*ir.Var{{Type: value.Type, Owner: bind}}
		f := s.newFunc(m.fn.Name(), m.recv.Pos, bind)
		s.forwardOpaquely(f, value.Type, func(args []*ir.Expr) *ir.Expr { return s.callMethod(method{ir.Ref(recv), m.fn}, args) })
		if ir.IsInterface(recv.Type) {
			// Go panics on a nil interface when the value is made.
			bind.Body = append(bind.Body, ir.Set(ir.Blank(), method{ir.Ref(recv), m.fn}.native()))
		}
		bind.Body = append(bind.Body, ir.Returning(ir.FuncValue(f)))
		return bind
	})
	return ir.CallOf(ir.FuncValue(bind), m.recv)
}

// wrapsValue reports whether fn, used as a value, is called through a closure.
// One that calls recover is not, since that works only in the deferred function.
func (s *scope) wrapsValue(key string, fn *types.Func) bool {
	recovers := false
	if decl := s.pkg.Funcs[fn.Origin()]; decl != nil {
		ast.Inspect(decl.Body, func(n ast.Node) bool {
			id, ok := n.(*ast.Ident)
			recovers = recovers || ok && s.pkg.Info.Uses[id] == types.Universe.Lookup("recover")
			_, nested := n.(*ast.FuncLit)
			return !nested
		})
	}
	return !recovers && (!s.gen.Source.InProcess || s.wanted(key, true))
}

// wrap returns a closure that calls what makeCall builds.
func (s *scope) wrap(name string, origin ir.Origin, t types.Type, makeCall func(args []*ir.Expr) *ir.Expr) *ir.Expr {
	f := s.newFunc(name, origin.Pos, s.fn)
	f.Origin = ir.Origin{Instance: origin.Instance}
	s.forwardOpaquely(f, t, makeCall)
	return ir.FuncValue(f)
}

func (s *scope) forwardOpaquely(f *ir.Func, t types.Type, makeCall func(args []*ir.Expr) *ir.Expr) {
	f.Opaque = true
	s.opaquely(func() { forwarder(f, ir.SignatureOf(t), makeCall) })
}
