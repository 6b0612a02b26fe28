package load

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/spec"
)

// An Intrinsic is a function that only compiled code can call.
type Intrinsic int

// The intrinsics. yieldFrom is in Package.Delegations.
const (
	NotIntrinsic Intrinsic = iota
	Yield                  // func(T), or func(T) R with receives
	TryYield               // func(T) error, or func(T) (R, error)
	Receive                // func() (R, error), or func() error without receives
	Pause
	Consume
	Fuel
	SetFuel
	OnSuspend
	OnResume
	OnReturn
	OnClose
	OnExit
	OnRestore
	// These are for the prelude alone.
	OnRelease
	TryPause
	Starve
	Throw
)

// PlainIntrinsics are those of runtimelib, by name.
var PlainIntrinsics = map[string]Intrinsic{
	"Pause": Pause, "Consume": Consume, "Fuel": Fuel, "SetFuel": SetFuel, "OnSuspend": OnSuspend, "OnResume": OnResume,
	"OnReturn": OnReturn, "OnClose": OnClose, "OnExit": OnExit, "OnRestore": OnRestore,
}

// bodyIntrinsics are those that a holder declares, by name.
var bodyIntrinsics = map[string]Intrinsic{
	"yield": Yield, "tryYield": TryYield, "receive": Receive, "pause": Pause, "consume": Consume, "fuel": Fuel, "setFuel": SetFuel,
	"onSuspend": OnSuspend, "onResume": OnResume, "onReturn": OnReturn, "onClose": OnClose, "onExit": OnExit, "onRestore": OnRestore,
}

// writeIntrinsics declares them at once, so that none hides a type of the next.
// Without preempt, the names of the fuel intrinsics are left to the package.
func writeIntrinsics(s *source, yields, receives piece, preempt spec.Preempt) {
	item := func() {
		if yields.code == "" {
			s.fill("struct{}")
		} else {
			s.write("%s", yields)
		}
	}
	reply := func(last string) {
		s.fill(") (")
		if receives.code != "" {
			s.write("%s,", receives)
		}
		s.fill("%s))(nil)", last)
	}
	fixed := map[string]string{"pause": "func(cause ...error)", "onRestore": "func(func() error)"}
	for _, hook := range []string{"onSuspend", "onResume", "onReturn", "onClose", "onExit"} {
		fixed[hook] = "func(func())"
	}
	if preempt.Fuelled() {
		fixed["consume"], fixed["fuel"], fixed["setFuel"] = "func(n int)", "func() int", "func(n int)"
	}
	others := slices.Sorted(maps.Keys(fixed))
	names := "yield, tryYield, receive, " + strings.Join(others, ", ")
	s.fill("var %s = (func(", names)
	item()
	reply("")
	s.fill(", (func(")
	item()
	reply("error")
	s.fill(", (func(")
	reply("error")
	for _, name := range others {
		s.fill(", (%s)(nil)", fixed[name])
	}
	s.fill("\n%s = %s\n", strings.Repeat("_, ", len(others)+2)+"_", names)
}

// FuncName returns Name or Type.Method.
func FuncName(fn *types.Func) string {
	recv := fn.Signature().Recv()
	if recv == nil {
		return fn.Name()
	}
	t := types.Unalias(recv.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	if named, ok := t.(*types.Named); ok {
		return named.Obj().Name() + "." + fn.Name()
	}
	return fn.Name()
}

// Reaching returns the functions of Funcs that mention one that matches, or
// mention a function that does, and so on.
func (p *Package) Reaching(match func(*types.Func) bool) map[*types.Func]bool {
	if p.mentioners == nil {
		p.mentioners = map[*types.Func][]*types.Func{}
		for fn, decl := range p.Funcs {
			for node := range ast.Preorder(decl.Body) {
				id, _ := node.(*ast.Ident)
				if used, ok := p.Info.Uses[id].(*types.Func); ok {
					p.mentioners[used.Origin()] = append(p.mentioners[used.Origin()], fn)
				}
			}
		}
	}
	reaching := map[*types.Func]bool{}
	work := slices.DeleteFunc(slices.Collect(maps.Keys(p.mentioners)), func(fn *types.Func) bool { return !match(fn) })
	for ; len(work) > 0; work = work[1:] {
		for _, fn := range p.mentioners[work[0]] {
			if !reaching[fn] {
				reaching[fn], work = true, append(work, fn)
			}
		}
	}
	return reaching
}

// checkCallees finds the entries of callees that name nothing.
func (u *unit) checkCallees(d *draft) {
	g := d.source
	if len(g.Callees) == 0 {
		return
	}
	if !g.Preempt.Fuelled() {
		u.findings.Addf(g.Callees[0].Name.Pos, "callees has no effect without preempt").Notef("add `preempt: manual` to %s", g.Name.Value)
	}
	var known []string
	for _, decl := range functions(u.written()) {
		known = append(known, functionName(decl))
	}
	for _, fragment := range slices.Concat(d.spec.Source.Fragments, g.Fragments) {
		known = append(known, fragment.Name.Value)
	}
	for _, callee := range g.Callees {
		if name := callee.Name; !slices.Contains(known, name.Value) {
			suggest(u.findings.Addf(name.Pos, "package %s has no function, method or fragment %s", u.name, name.Value), name.Value, known)
		}
	}
}
