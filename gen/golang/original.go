package golang

import (
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/templates"
)

// original returns a call of the Go iterator that the generator was compiled
// from. Nothing is faster for a range loop, which cannot be saved anyway.
func (g *generator) original(p *printer, args []string) string {
	gen := g.gen
	if gen.Form != load.Iterator && gen.Form != load.Push || g.Reports || len(g.Yields) == 0 || g.plan.Program.Hooked {
		return ""
	}
	if g.set.Overrides(templates.SuspensionBlock) || g.set.Overrides("stmt.suspend") {
		return "" // it would run without them
	}
	sig, callback := gen.Func.Signature(), gen.YieldParam
	if gen.Form == load.Iterator {
		callback = ir.SignatureOf(sig.Results().At(0).Type()).Params().At(0)
	}
	items := ir.Values(ir.SignatureOf(callback.Type()).Params())
	if len(items) == 0 {
		return ""
	}
	item, params := p.newName("item"), ""
	if params = item + " " + p.typ(items[0]); gen.Pairs {
		value := p.newName("value")
		item, params = g.Item+"{Key: "+item+", Value: "+value+"}", params+", "+value+" "+p.typ(items[1])
	}
	yield, setup := g.Names.Yield, ""
	if call := yield + "(" + item + ")"; !g.plan.Quiet {
		// As under Close, yield goes on returning false if the iterator goes on.
		more := p.newName("more")
		yield, setup = "func("+params+") bool {\n"+more+" = "+more+" && "+call+"\nreturn "+more+"\n}", more+" := true\n"
	} else if gen.Pairs {
		yield = "func(" + params + ") bool {\nreturn " + call + "\n}"
	}
	fun := gen.Func.Name() + g.TypeArgs
	if sig.Recv() != nil {
		fun, args = args[0]+"."+gen.Func.Name(), args[1:]
	}
	if gen.Form == load.Iterator {
		return setup + fun + "(" + strings.Join(args, ", ") + ")(" + yield + ")"
	}
	at := slices.Index(slices.Collect(sig.Params().Variables()), callback)
	return setup + fun + "(" + strings.Join(slices.Insert(slices.Clone(args), at, yield), ", ") + ")"
}
