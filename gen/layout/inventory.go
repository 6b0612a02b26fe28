package layout

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
)

// inventory lists what the compiled code can put into a func or an interface,
// since a snapshot has to be able to name it.
type inventory struct {
	*Plan
	objects map[types.Object]bool
	dynamic typeutil.Map
	strays  map[*ir.Expr]*Stray
}

func (p *Plan) takeInventory() {
	inv := &inventory{Plan: p, objects: map[types.Object]bool{}, strays: map[*ir.Expr]*Stray{}}
	p.Adoptions = map[*ir.Expr]int{}
	names := numbering{}
	for _, f := range p.Program.Funcs {
		if f.Form == ir.Recorded {
			p.FuncValues = append(p.FuncValues, &FuncValue{
				Name: names.next(f.Name), Signature: f.Signature(), Record: f.Record,
				Match: p.NewName(ir.Identifier("as " + f.Name)), TakenFrom: p.capturedSources(f),
			})
		}
		ir.Walk(f.Body, func(s *ir.Stmt) { inv.stmt(f, s) })
	}
}

func (p *Plan) capturedSources(f *ir.Func) map[token.Pos]*Binding {
	sources := map[token.Pos]*Binding{}
	for _, v := range f.Captured {
		if v.TakenFrom != nil {
			sources[v.Pos] = p.binding(v.TakenFrom)
		}
	}
	return sources
}

func (inv *inventory) stmt(f *ir.Func, s *ir.Stmt) {
	var targets []types.Type
	switch s.Kind {
	case ir.Assign:
		for _, lhs := range s.Lhs {
			targets = append(targets, lhs.Type)
		}
	case ir.Return:
		targets = ir.Values(f.Signature().Results())
	case ir.Call:
		for _, v := range s.Func.Inputs() {
			targets = append(targets, v.Type)
		}
	case ir.Suspend:
		if s.Mode == ir.Asking {
			targets = []types.Type{inv.gen.Yields}
		}
	}
	inv.assign(s.Args, func(i int) types.Type {
		if i < len(targets) {
			return targets[i]
		}
		return nil
	})
	for _, e := range s.Operands() {
		inv.expr(e)
	}
	for i, arg := range s.Args {
		var holder *ir.Var
		if s.Kind == ir.Call {
			holder = s.Func.Inputs()[i]
		} else if s.Kind == ir.Assign && len(s.Lhs) == len(s.Args) {
			holder = s.Lhs[i].Var
		}
		if arg.Op == ir.OpCall && arg.Args[0].Op == ir.OpGlobal && arg.Args[0].Obj == inv.gen.Spec.Runtime.Scope().Lookup("Nest") {
			arg = arg.Args[1]
		}
		if home := inv.Homes[holder]; home != nil && inv.strays[arg] != nil {
			home.Stray = inv.strays[arg]
		}
	}
}

// assign notes the values of list that are converted to an interface.
func (inv *inventory) assign(list []*ir.Expr, target func(i int) types.Type) {
	i := 0
	for _, e := range list {
		for _, t := range ir.Values(e.Type) {
			t = types.Default(t)
			to := target(i)
			if i++; to == nil || !ir.IsInterface(to) || types.IsInterface(t) || t == types.Typ[types.UntypedNil] {
				continue
			}
			inv.addDynamic(t)
		}
	}
}

func (inv *inventory) addDynamic(t types.Type) {
	if inv.dynamic.Set(t, true) == nil {
		inv.Dynamic = append(inv.Dynamic, t)
	}
}

// asserted notes a type of error that the code looks for. Any other is saved as its message,
// and so is one whose values might fail to save.
func (inv *inventory) asserted(t types.Type) {
	if !types.IsInterface(t) && types.Implements(t, ir.ErrorType.Underlying().(*types.Interface)) && !holdsAnything(t, &typeutil.Map{}) {
		inv.addDynamic(t)
	}
}

// holdsAnything reports whether t leads to a func, or to an interface other than error.
func holdsAnything(t types.Type, seen *typeutil.Map) bool {
	return seen.Set(t, true) == nil && ir.Holds(t, func(part types.Type) bool {
		switch under := part.Underlying().(type) {
		case *types.Map:
			return holdsAnything(under.Key(), seen) || holdsAnything(under.Elem(), seen)
		case interface{ Elem() types.Type }:
			return holdsAnything(under.Elem(), seen)
		}
		return ir.SignatureOf(part) != nil || types.IsInterface(part) && !types.Identical(part, ir.ErrorType)
	})
}

func always(t types.Type) func(int) types.Type { return func(int) types.Type { return t } }

func (inv *inventory) expr(e *ir.Expr) {
	operands := e.Args
	switch e.Op {
	case ir.OpGlobal:
		inv.global(e)
	case ir.OpConvert:
		inv.assign(e.Args, always(e.Type))
	case ir.OpAssert:
		for _, t := range e.Types {
			inv.asserted(t)
		}
	case ir.OpType:
		inv.asserted(e.Type)
	case ir.OpIndex:
		if table, ok := ir.Core(e.Args[0].Type).(*types.Map); ok {
			inv.assign(e.Args[1:], always(table.Key()))
		}
	case ir.OpComposite:
		inv.composite(e)
	case ir.OpBuiltin:
		if e.Text == "append" && !e.Spread {
			inv.assign(e.Args[1:], always(ir.RangeTypes(e.Type)[1]))
		} else if e.Text == "panic" {
			inv.assign(e.Args, always(types.NewInterfaceType(nil, nil)))
		}
	case ir.OpCall:
		if inv.call(e); e.Args[0].Op == ir.OpGlobal {
			operands = operands[1:]
		}
	}
	for _, arg := range operands {
		inv.expr(arg)
	}
}

func (inv *inventory) global(e *ir.Expr) {
	if inv.objects[e.Obj] {
		return
	}
	inv.objects[e.Obj] = true
	switch obj := e.Obj.(type) {
	case *types.Func:
		if len(e.Types) == 0 {
			inv.FuncValues = append(inv.FuncValues, inv.NamedFunc(obj))
		}
	case *types.Var:
		if types.Implements(obj.Type(), ir.ErrorType.Underlying().(*types.Interface)) {
			inv.Sentinels = append(inv.Sentinels, obj)
		}
	}
}

// NamedFunc returns the value of a function that a package declares.
func (m *Machine) NamedFunc(fn *types.Func) *FuncValue {
	name := fn.Name()
	if fn.Pkg() != m.Package {
		name = fn.FullName()
	}
	return &FuncValue{Name: "func " + name, Signature: fn.Signature(), Func: fn}
}

func (inv *inventory) composite(e *ir.Expr) {
	fields := ir.StructOf(e.Type)
	for i, element := range e.Args {
		values := []*ir.Expr{element}
		if element.Op == ir.OpKeyed {
			values = element.Args
		}
		inv.assign(values, func(k int) types.Type {
			switch {
			case fields == nil:
				return ir.RangeTypes(e.Type)[k+2-len(values)]
			case element.Op == ir.OpKeyed:
				return element.Obj.Type()
			}
			return fields.Field(i).Type()
		})
	}
}

func (inv *inventory) call(e *ir.Expr) {
	fun := e.Args[0]
	fn, _ := fun.Obj.(*types.Func)
	// What is printed does not come back.
	if fn == nil || fn.Pkg() == nil || fn.Pkg().Path() != "fmt" || fn.Name() == "Errorf" {
		inv.assign(e.Args[1:], func(i int) types.Type { return ir.ParamType(ir.SignatureOf(fun.Type), i, e.Spread) })
	}
	if fn != nil && (fn.FullName() == "errors.As" || fn.FullName() == "errors.AsType") {
		for _, t := range fun.Types {
			inv.asserted(t)
		}
		if target, ok := e.Args[len(e.Args)-1].Type.(*types.Pointer); ok {
			inv.asserted(target.Elem())
		}
	}
	if fn != nil && fun.Op == ir.OpGlobal && load.Constructed(fn) != nil {
		inv.constructor(e, fn)
	}
}

// constructor notes which env params of the parent a nested generator is given.
// Each choice of them gets an entry.
func (inv *inventory) constructor(call *ir.Expr, fn *types.Func) {
	named, _ := load.IsGenerator(call.Type)
	setEnv, _, _ := types.LookupFieldOrMethod(call.Type, true, nil, "SetEnv")
	codec, _, _ := types.LookupFieldOrMethod(call.Type, true, nil, "DuffCodec")
	if setEnv == nil || codec == nil || inv.gen.Source.InProcess {
		return
	}
	nested := &Nested{Type: named}
	params := slices.Collect(fn.Signature().Params().Variables())
	for env := range setEnv.(*types.Func).Signature().Params().Variables() {
		at := 1 + slices.IndexFunc(params, func(p *types.Var) bool { return p.Name() == env.Name() })
		if at >= len(call.Args) || call.Args[at].Op != ir.OpVar || call.Args[at].Var.Role != ir.Env {
			inv.strays[call] = &Stray{named, env.Name(), inv.position(call.Pos)}
			inv.Strays = append(inv.Strays, inv.strays[call])
			return
		}
		nested.Env = append(nested.Env, inv.Homes[call.Args[at].Var].Slot)
	}
	same := func(n *Nested) bool { return types.Identical(n.Type, named) && slices.Equal(n.Env, nested.Env) }
	if !slices.ContainsFunc(inv.Nested, same) {
		inv.Nested = append(inv.Nested, nested)
	}
	inv.Adoptions[call] = slices.IndexFunc(inv.Nested, same)
}
