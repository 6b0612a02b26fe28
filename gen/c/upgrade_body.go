package c

import (
	"errors"
	"fmt"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/golang/upgrade"
	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/lower/build"
	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/spec/diag"
)

// runBody emits a migrate body, for each of its frames from the outermost. The
// body is a helper that takes old and the new variables, and returns the latter.
func (p *printer) runBody(body upgrade.Body, step upgrade.Step, from, to *image) {
	f := p.bodyFunc(body, step.Name)
	if f == nil {
		return
	}
	call := &ir.Expr{Op: ir.OpCall, Pos: f.Pos, Type: f.Signature().Results(), Args: []*ir.Expr{ir.FuncValue(f)}}
	var inputs []part
	for _, param := range f.Params {
		inputs = append(inputs, part{p.temp(param.Name, param.Type), param.Type})
		arg := ir.Ref(param)
		p.settled[arg], call.Args = []string{inputs[len(inputs)-1].text}, append(call.Args, arg)
	}
	var elsewhere []string
	for id, site := range to.Sites {
		if body.In == "" && site.Func == 0 || body.In == to.Funcs[site.Func].Name {
			elsewhere = append(elsewhere, fmt.Sprint("to->sites[i] != ", id))
		}
	}
	if len(elsewhere) == 0 {
		return
	}
	p.emitBlock("for (i = to->depth; i--;)", func() {
		p.emit("if (", strings.Join(elsewhere, " && "), ") continue;")
		for _, input := range inputs {
			p.clear(input.text, input.typ)
		}
		after := inputs[len(inputs)-len(body.After):]
		p.eachSaved(from, "from", body.Before, func(k int, saved part) { p.convert(inputs[0].field(body.Before[k].Name), saved) })
		if body.UsesPoint {
			p.namePoint(from, inputs[0].field("Point"))
		}
		p.eachSaved(to, "to", body.After, func(k int, saved part) { p.convert(after[k], saved) })
		results := p.call(call, true)
		p.eachSaved(to, "to", body.After, func(k int, saved part) { p.convert(saved, part{results[k], after[k].typ}) })
		for _, result := range results {
			p.emit("(void)", result, ";")
		}
	})
}

// bodyFunc compiles a body, or returns nil after saying why it cannot.
func (g *generator) bodyFunc(body upgrade.Body, version string) *ir.Func {
	g.at = body.Checked.At(0)
	before := len(g.findings)
	for _, v := range slices.Concat(body.Before, body.After) {
		if v.Opaque {
			g.refuse("a migrate body that uses "+v.Name+", which is or holds an error", "let it carry by itself, under the name that it had")
		}
	}
	if len(g.findings) > before {
		return nil
	}
	var given, changed []*types.Var
	if body.UsesOld {
		given = append(given, body.OldObject)
	}
	for _, v := range body.After {
		changed = append(changed, v.Object)
	}
	program, err := build.Statements(g.pkg, g.gen, g.Name+" migrate "+version, body.Checked, given, changed)
	if findings := diag.List(nil); errors.As(err, &findings) {
		g.findings = append(g.findings, findings...)
		return nil
	}
	for _, f := range program.Funcs {
		g.checkAddresses(f)
	}
	return program.Root
}

// eachSaved visits those of vars that the state has, or the call numbered i.
func (p *printer) eachSaved(im *image, pointer string, vars []upgrade.Variable, visit func(k int, saved part)) {
	index := func(name string, state bool) int {
		return slices.IndexFunc(vars, func(v upgrade.Variable) bool { return v.State == state && slices.Contains(v.Saved, name) })
	}
	for _, v := range im.State {
		if k := index(v.Name, true); k >= 0 {
			visit(k, im.stateIn(pointer, v))
		}
	}
	p.eachSite(im, pointer+"->sites[i]", func(site int) {
		for _, v := range im.liveAt(site) {
			if k := index(v.Name, false); k >= 0 {
				visit(k, im.localIn(pointer, site, v))
			}
		}
	})
}

// maxPaths is how many values old.Point may have. Each is a constant, as there
// is no memory to join one in.
const maxPaths = 256

// namePoint emits what stores the path of the old point.
func (p *printer) namePoint(im *image, into part) {
	paths := 0
	// names are those of the callers, innermost first.
	var walk func(funcs []int, names []string)
	walk = func(funcs []int, names []string) {
		p.eachSite(im, fmt.Sprintf("from->sites[from->depth - %d]", len(names)+1), func(id int) {
			site := im.Sites[id]
			if !slices.Contains(funcs, site.Func) {
				return
			}
			if paths++; paths > maxPaths {
				return
			}
			path := append([]string{site.Name}, names...)
			if site.Kind == "call" {
				walk(site.Callees, path)
				return
			}
			if id <= layout.FinishedID {
				path = nil
			}
			p.store(into.text, p.constant(constant.MakeString(runtimelib.Path(path)), into.typ), into.typ)
		})
	}
	if walk([]int{0}, nil); paths > maxPaths {
		p.refuse(fmt.Sprintf("old.Point where there is recursion, or more than %d points", maxPaths), "tell the points apart by their variables, which are zero where they were not live")
	}
}
