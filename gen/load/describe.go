package load

import (
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"slices"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// findFunctions finds what each func: names.
func (u *unit) findFunctions() {
	byName := map[string]*ast.FuncDecl{}
	for _, decl := range slices.Backward(functions(u.written())) {
		if name := functionName(decl); name != "init" && decl.Name.Name != "_" {
			byName[name] = decl
		}
	}
	for _, d := range u.drafts() {
		if u.checkCallees(d); d.holder != nil {
			continue
		}
		g := d.source
		if g.TypeParams.Value != "" {
			u.findings.Addf(g.TypeParams.Pos, "a generator with func: has the type parameters of its function").
				Notef("write name: %s", g.Name.Value)
		}
		name := g.Func.Value
		if expr, err := parser.ParseExpr(name); err == nil {
			if method, ok := expr.(*ast.SelectorExpr); ok {
				receiver, _ := splitReceiver(method.X)
				name = receiver + "." + method.Sel.Name
			}
		}
		switch d.function = byName[name]; {
		case d.function == nil:
			finding := u.findings.Addf(g.Func.Pos, "package %s has no function or method %s", u.name, g.Func.Value)
			suggest(finding, name, slices.Sorted(maps.Keys(byName)))
		case d.function.Body == nil:
			u.findings.Addf(g.Func.Pos, "%s has no body in Go, so it cannot be compiled", name)
		default:
			nameFunctionBlanks(d.function)
		}
	}
}

func suggest(finding *diag.Diagnostic, name string, known []string) {
	if nearest := diag.Suggest(name, known); nearest != "" {
		finding.Notef("did you mean %s?", nearest)
	}
}

// functionName returns Name or Type.Method.
func functionName(decl *ast.FuncDecl) string {
	if decl.Recv.NumFields() == 0 {
		return decl.Name.Name
	}
	receiver, _ := splitReceiver(decl.Recv.List[0].Type)
	return receiver + "." + decl.Name.Name
}

// splitReceiver takes apart a type such as *Tree[K, V].
func splitReceiver(receiver ast.Expr) (name string, typeParams []*ast.Ident) {
	for node := range ast.Preorder(receiver) {
		if id, ok := node.(*ast.Ident); ok && name == "" {
			name = id.Name
		} else if ok {
			typeParams = append(typeParams, id)
		}
	}
	return name, typeParams
}

func nameFunctionBlanks(decl *ast.FuncDecl) {
	if decl.Recv.NumFields() > 0 {
		_, typeParams := splitReceiver(decl.Recv.List[0].Type)
		rename(decl, "T", typeParams)
		nameBlanks(decl, "recv", decl.Recv)
	}
	nameBlanks(decl, "T", decl.Type.TypeParams)
	nameBlanks(decl, "arg", decl.Type.Params)
}

// describe returns the generator as info has typed it, without Named. While
// probing, and in a package with errors, info may have gaps.
func (d *draft) describe(info *types.Info, runtime *types.Package, findings *diag.List) *Generator {
	g := &Generator{Source: d.source, Spec: d.spec, Yields: types.NewStruct(nil, nil)}
	if d.holder != nil {
		g.describeBody(d.holder, info)
	} else if fn, ok := info.Defs[d.function.Name].(*types.Func); ok {
		g.describeFunc(fn, runtime, findings)
	}
	g.findEnv(findings)
	return g
}

func variables(ids []*ast.Ident, info *types.Info) []*types.Var {
	var vars []*types.Var
	for _, id := range ids {
		if v, ok := info.Defs[id].(*types.Var); ok {
			vars = append(vars, v)
		}
	}
	return vars
}

func (g *Generator) describeBody(h *holder, info *types.Info) {
	g.Form, g.Literal, g.StateDecls = Body, h.literal, h.state
	g.State = variables(stateNames(h.state), info)
	if fn, ok := info.Defs[h.decl.Name].(*types.Func); ok {
		g.TypeParams = slices.Collect(fn.Signature().TypeParams().TypeParams())
	}
	g.Yields = types.Typ[types.Invalid]
	if yield, ok := info.Defs[h.intrinsics[0]].Type().(*types.Signature); ok {
		g.Yields = yield.Params().At(0).Type()
		if yield.Results().Len() > 0 {
			g.Receives = yield.Results().At(0).Type()
		}
	}
	if sig, ok := info.TypeOf(h.literal).(*types.Signature); ok {
		g.Params, g.Variadic = slices.Collect(sig.Params().Variables()), sig.Variadic()
		g.setResults(sig.Results())
	}
}

func (g *Generator) describeFunc(fn *types.Func, runtime *types.Package, findings *diag.List) {
	sig := fn.Signature()
	g.Func, g.Variadic = fn, sig.Variadic()
	g.TypeParams = slices.AppendSeq(slices.Collect(sig.RecvTypeParams().TypeParams()), sig.TypeParams().TypeParams())
	if sig.Recv() != nil {
		g.Params = append(g.Params, sig.Recv())
	}
	g.Params = slices.AppendSeq(g.Params, sig.Params().Variables())

	if items := iteratorItems(sig.Results()); items != nil {
		g.Form = Iterator
		if g.Fallible = len(items) == 2 && isError(items[1]); g.Fallible {
			items = items[:1]
		}
		g.setItems(items, runtime)
		return
	}
	g.Form = Plain
	g.setResults(sig.Results())
	if g.YieldParam = yieldParam(sig, g.Source, findings); g.YieldParam == nil {
		return
	}
	g.Form = Push
	g.Params = slices.DeleteFunc(g.Params, func(v *types.Var) bool { return v == g.YieldParam })
	g.setItems(callbackItems(g.YieldParam.Type()), runtime)
	if sig.Results().Len() == 1 && isBool(sig.Results().At(0).Type()) {
		g.Results = nil
	}
}

// yieldParam returns the callback that is named yield, or else the only one.
// A function on fuel may well take a predicate, so there only the name counts.
func yieldParam(sig *types.Signature, g *spec.Generator, findings *diag.List) *types.Var {
	name := g.Func
	var callbacks []*types.Var
	for param := range sig.Params().Variables() {
		if callbackItems(param.Type()) == nil {
			continue
		}
		if param.Name() == "yield" {
			return param
		}
		callbacks = append(callbacks, param)
	}
	if len(callbacks) == 0 || g.Preempt.Fuelled() {
		return nil
	}
	if len(callbacks) > 1 {
		findings.Addf(name.Pos, "%s could pass its items to %s or to %s", name.Value, callbacks[0].Name(), callbacks[1].Name()).
			Notef("name the parameter that takes them yield")
	}
	return callbacks[0]
}

// iteratorItems returns what a lone result such as an iter.Seq yields, or nil.
func iteratorItems(results *types.Tuple) []types.Type {
	if results.Len() != 1 {
		return nil
	}
	seq, ok := results.At(0).Type().Underlying().(*types.Signature)
	if !ok || seq.Params().Len() != 1 || seq.Results().Len() != 0 {
		return nil
	}
	return callbackItems(seq.Params().At(0).Type())
}

// callbackItems returns the T of func(T) bool, the K and V of func(K, V) bool,
// or nil.
func callbackItems(t types.Type) []types.Type {
	sig, ok := t.Underlying().(*types.Signature)
	if !ok || sig.Variadic() || sig.Params().Len() > 2 || sig.Results().Len() != 1 || !isBool(sig.Results().At(0).Type()) {
		return nil
	}
	var items []types.Type
	for param := range sig.Params().Variables() {
		items = append(items, param.Type())
	}
	return items
}

func (g *Generator) setItems(items []types.Type, runtime *types.Package) {
	g.Yields, g.Pairs = items[0], len(items) == 2
	if g.Pairs {
		// Without validation only a wrong count is an error.
		g.Yields, _ = types.Instantiate(nil, pairType(runtime), items, false)
	}
}

// pairType returns runtimelib.Pair, or nil if runtime has none.
func pairType(runtime *types.Package) *types.Named {
	if obj := runtime.Scope().Lookup("Pair"); obj != nil {
		if pair, ok := obj.Type().(*types.Named); ok && pair.TypeParams().Len() == 2 {
			return pair
		}
	}
	return nil
}

func (g *Generator) setResults(results *types.Tuple) {
	g.Results = slices.Collect(results.Variables())
	if last := len(g.Results) - 1; last >= 0 && isError(g.Results[last].Type()) {
		g.Results, g.Fallible = g.Results[:last], true
	}
}

func (g *Generator) findEnv(findings *diag.List) {
	var params []string
	for _, param := range g.Params {
		params = append(params, param.Name())
		if slices.ContainsFunc(g.Source.Env, func(name spec.Text) bool { return name.Value == param.Name() }) {
			g.Env = append(g.Env, param)
		}
	}
	for _, name := range g.Source.Env {
		if !slices.Contains(params, name.Value) {
			suggest(findings.Addf(name.Pos, "env names %s, which is not a parameter of %s", name.Value, NewName(g.Source.Name.Value)), name.Value, params)
		}
	}
}

func isError(t types.Type) bool { return types.Identical(t, errorType) }

func isBool(t types.Type) bool { return types.Identical(t, types.Typ[types.Bool]) }
