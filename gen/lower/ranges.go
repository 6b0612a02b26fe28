package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/ir"
)

// Ranges. A range whose body suspends becomes a loop over variables that can be
// saved. The operand is copied, unless it cannot change, and the position is
// hidden, unless the body leaves the key alone:
//
//	for i, v := range list() {       items := list()
//		yield(v)                     for i := 0; i < len(items); i++ {
//	}                                    v := items[i]
//
// A range over a map fixes its keys first, in order if they have one, skips
// those that are deleted and reads each value late. Keys such as NaN cannot be
// looked up, so their entries are fixed whole.

func (l *lowering) ranges() {
	known := l.facts()
	for _, f := range l.machineFuncs() {
		split := ir.Containing(f.Body, (*ir.Stmt).Suspends)
		f.Body = ir.Rewrite(f.Body, func(s *ir.Stmt) []*ir.Stmt {
			if s.Kind != ir.Range || !slices.ContainsFunc(s.Body, func(s *ir.Stmt) bool { return split[s] }) {
				return []*ir.Stmt{s}
			}
			r := rangeLoop{lowering: l, known: known, f: f, loop: s, x: s.Args[0], vars: s.Vars}
			s.Kind, s.Args, s.Vars = ir.Loop, nil, nil
			r.lower()
			first := 0
			if isSpend(s.Body[0]) {
				first++
			}
			s.Body = slices.Insert(s.Body, first, r.pass...)
			block := ir.Group(append(r.setup, s)...)
			split[block] = true
			return []*ir.Stmt{block}
		})
	}
}

type rangeLoop struct {
	*lowering
	known *facts
	f     *ir.Func
	loop  *ir.Stmt
	x     *ir.Expr
	vars  []*ir.Var
	// setup runs before the loop, and pass at the top of its body.
	setup, pass []*ir.Stmt
}

func (r *rangeLoop) lower() {
	switch core := ir.Core(r.x.Type).(type) {
	case *types.Pointer:
		r.overArray(ir.Core(core.Elem()).(*types.Array))
	case *types.Array:
		r.overArray(core)
	case *types.Slice:
		if r.used(1) == nil && !r.x.IsPath() && r.x.Any((*ir.Expr).IsPath) {
			// A part of env could not be saved, and only its length is needed.
			r.count(ir.Ref(r.temp("limit", ir.Len(r.x))))
			break
		}
		r.hold("items")
		r.element(r.count(ir.Len(r.x.Clone())), core.Elem())
	case *types.Map:
		r.overMap(core)
	case *types.Chan:
		r.overChannel(core)
	default:
		if ir.Is(r.x.Type, types.IsString) {
			r.overString()
		} else {
			r.hold("limit")
			r.count(r.x)
		}
	}
}

// used returns the loop's key (0) or value (1), or nil if the body ignores it.
func (r *rangeLoop) used(i int) *ir.Var {
	if i < len(r.vars) && len(r.known.users[r.vars[i]]) > 0 {
		return r.vars[i]
	}
	return nil
}

func (r *rangeLoop) give(i int, value *ir.Expr) {
	if v := r.used(i); v != nil {
		r.pass = append(r.pass, ir.Let(v, value).At(r.loop.Pos))
	}
}

func (r *rangeLoop) temp(name string, value *ir.Expr) *ir.Var {
	v := r.f.Temp(name, value.Type)
	v.Pos = r.loop.Pos
	r.setup = append(r.setup, ir.Let(v, value).At(r.loop.Pos))
	return v
}

// hold makes the operand safe to evaluate on each pass.
func (r *rangeLoop) hold(name string) {
	if r.x.Const != nil || r.x.Op == ir.OpVar && r.known.stable(r.x.Var) {
		return
	}
	v := r.temp(name, r.x)
	v.Rebind, r.x = rebinding(r.x), ir.Ref(v)
}

// count makes the loop run from zero to limit, and returns its counter.
func (r *rangeLoop) count(limit *ir.Expr) *ir.Var {
	t := types.Default(limit.Type)
	counter := r.used(0)
	if counter != nil && r.known.stable(counter) && r.known.plain(counter) {
		r.setup = append(r.setup, ir.Var0(counter))
	} else {
		counter = r.temp("index", ir.Zero(t))
		r.give(0, ir.Ref(counter))
	}
	r.loop.Args = []*ir.Expr{ir.Binary(ir.Ref(counter), token.LSS, limit)}
	r.loop.Post = []*ir.Stmt{{Kind: ir.Assign, Tok: token.INC, Lhs: []*ir.Expr{ir.Ref(counter)}}}
	return counter
}

func (r *rangeLoop) element(counter *ir.Var, elem types.Type) {
	r.give(1, ir.Index(r.x.Clone(), ir.Ref(counter), elem))
}

func (r *rangeLoop) overArray(array *types.Array) {
	if r.used(1) != nil {
		r.hold("items")
	} else if r.x.Any(func(e *ir.Expr) bool { return isOrdered(e) && e.Op != ir.OpSlice && e.Op != ir.OpAssert }) {
		r.setup = append(r.setup, ir.Set(ir.Blank(), r.x))
	}
	r.element(r.count(ir.Int(int(array.Len()))), array.Elem())
}

func (r *rangeLoop) overString() {
	r.hold("text")
	text := ir.Convert(types.Typ[types.String], r.x)
	if types.Identical(types.Default(r.x.Type), text.Type) {
		text = r.x
	}
	next := r.temp("next", ir.Int(0))
	r.loop.Args = []*ir.Expr{ir.Binary(ir.Ref(next), token.LSS, ir.Len(text.Clone()))}
	r.give(0, ir.Ref(next))
	char := r.f.Temp("char", ir.RangeTypes(r.x.Type)[1])
	decode := ir.Let(char, r.runtime.Call("NextRune", text, ir.Ref(next)))
	decode.Lhs = append(decode.Lhs, ir.Ref(next))
	r.pass = append(r.pass, decode)
	r.give(1, ir.Ref(char))
}

func (r *rangeLoop) overChannel(channel *types.Chan) {
	r.hold("channel")
	item, open := r.f.Temp("item", channel.Elem()), r.f.Temp("open", ir.BoolType)
	receive := &ir.Expr{Op: ir.OpReceive, Pos: r.loop.Pos, Type: ir.Tuple(item.Type, open.Type), Args: []*ir.Expr{r.x}}
	r.pass = append(r.pass, ir.Define([]*ir.Var{item, open}, receive), ir.When(ir.Not(ir.Ref(open)), ir.Jump(ir.Break, r.loop)))
	r.give(0, ir.Ref(item))
}

func (r *rangeLoop) overMap(table *types.Map) {
	r.hold("table")
	ask := func(name string) *ir.Expr {
		return ir.CallOf(r.runtime.Member(name, r.x.Type, table.Key(), table.Elem()), r.x.Clone())
	}
	some := func(list *ir.Var) *ir.Expr { return ir.Binary(ir.Len(ir.Ref(list)), token.GTR, ir.Int(0)) }
	take := func(list, into *ir.Var) *ir.Stmt {
		s := ir.Let(into, ir.CallOf(r.runtime.Member("Shift", into.Type), ir.Ref(list)))
		s.Lhs = append(s.Lhs, ir.Ref(list))
		return s
	}
	listKeys := ask("Keys")
	if ir.Is(table.Key(), types.IsOrdered) {
		listKeys = ask("SortedKeys")
	} else if compare := r.comparison(r.f, table.Key(), ""); compare != nil {
		listKeys = ir.CallOf(r.runtime.Member("SortedBy", table.Key()), listKeys, compare)
	}
	keys := r.temp("keys", listKeys)
	key, value, found := r.f.Temp("key", table.Key()), r.f.Temp("value", table.Elem()), r.f.Temp("found", ir.BoolType)
	r.loop.Args = []*ir.Expr{some(keys)}
	r.pass = []*ir.Stmt{
		take(keys, key),
		ir.Define([]*ir.Var{value, found}, ir.Index(r.x.Clone(), ir.Ref(key), ir.Tuple(value.Type, found.Type))),
		ir.When(ir.Not(ir.Ref(found)), ir.Jump(ir.Continue, r.loop)),
	}
	mayBeNaN := func(t types.Type) bool { return types.IsInterface(t) || ir.Is(t, types.IsFloat|types.IsComplex) }
	if ir.Holds(table.Key(), mayBeNaN) {
		entry, listEntries := r.f.Temp("entry", r.runtime.Type("Pair", key.Type, value.Type)), ask("NaNEntries")
		if compare := r.comparison(r.f, entry.Type, "Value"); compare != nil {
			listEntries = ir.CallOf(r.runtime.Member("SortedBy", entry.Type), listEntries, compare)
		}
		entries := r.temp("entries", listEntries)
		r.pass[0].Vars, r.pass[1].Vars = nil, []*ir.Var{found}
		choice := ir.When(some(keys), r.pass...)
		choice.Else = []*ir.Stmt{
			ir.When(ir.Not(ir.Binary(some(entries), token.LAND, ask("HasNaN"))), ir.Jump(ir.Break, r.loop)),
			take(entries, entry),
			ir.Set(ir.Ref(key), ir.FieldNamed(ir.Ref(entry), "Key")),
			ir.Set(ir.Ref(value), ir.FieldNamed(ir.Ref(entry), "Value")),
		}
		r.loop.Args, r.pass = nil, []*ir.Stmt{ir.Var0(key), ir.Var0(value), choice}
	}
	r.give(0, ir.Ref(key))
	r.give(1, ir.Ref(value))
}

// comparison returns a closure that orders keys by their parts that have an
// order, or nil if none has. If field is set, only that counts.
func (l *lowering) comparison(parent *ir.Func, key types.Type, field string) *ir.Expr {
	f := &ir.Func{Name: "compare", Form: ir.Literal, Parent: parent}
	f.Params, f.Results = []*ir.Var{f.Temp("a", key), f.Temp("b", key)}, []*ir.Var{f.Temp("order", ir.IntType)}
	var compare func(a, b *ir.Expr) []*ir.Stmt
	compare = func(a, b *ir.Expr) (body []*ir.Stmt) {
		switch t := a.Type.Underlying().(type) {
		case *types.Struct:
			for i, field := range slices.Collect(t.Fields()) {
				if field.Name() != "_" && (field.Exported() || field.Pkg() == l.pkg.Types) {
					body = append(body, compare(ir.Field(a.Clone(), i), ir.Field(b.Clone(), i))...)
				}
			}
		case *types.Array:
			at := f.Temp("i", ir.IntType)
			if inner := compare(ir.Index(a.Clone(), ir.Ref(at), t.Elem()), ir.Index(b, ir.Ref(at), t.Elem())); inner != nil {
				body = []*ir.Stmt{{Kind: ir.Range, Vars: []*ir.Var{at}, Args: []*ir.Expr{a}, Body: inner}}
			}
		case *types.Basic:
			differ := ir.Binary(a.Clone(), token.NEQ, b.Clone())
			if ir.Is(t, types.IsOrdered) {
				body = []*ir.Stmt{ir.When(differ, ir.When(ir.Binary(a, token.LSS, b), ir.Returning(ir.Int(-1))), ir.Returning(ir.Int(1)))}
			} else if ir.Is(t, types.IsBoolean) {
				body = []*ir.Stmt{ir.When(differ, ir.When(b, ir.Returning(ir.Int(-1))), ir.Returning(ir.Int(1)))}
			}
		}
		return body
	}
	a, b := ir.Ref(f.Params[0]), ir.Ref(f.Params[1])
	if field != "" {
		a, b = ir.FieldNamed(a, field), ir.FieldNamed(b, field)
	}
	if f.Body = compare(a, b); f.Body == nil {
		return nil
	}
	f.Body, l.Funcs = append(f.Body, ir.Returning(ir.Int(0))), append(l.Funcs, f)
	return ir.FuncValue(f)
}
