package c

import (
	"encoding/hex"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/templates"
)

// One function walks a machine's saved variables, and the codec's mode says
// whether that saves them, checks a snapshot, or loads one. A restore checks
// first, so that a bad snapshot changes nothing.

// The most bytes that the parts of a snapshot take.
const (
	envelopeBytes = 1 + 8 + 4
	numberBytes   = 5
	// maxSavedText bounds a saved string, or the name of a saved error.
	maxSavedText = 127
)

// coder returns a statement that codes the variable at an lvalue, and the most
// bytes that takes.
func (o *Output) coder(lvalue string, t types.Type, inRun bool) (statement string, size int64) {
	number := func(form string) string { return fmt.Sprintf("DUFF_CODE(codec, %s, %s);", lvalue, form) }
	bytes := layout.SizeOf(t)
	switch {
	case slices.ContainsFunc(o.settings.Codecs, func(c *load.Codec) bool { return types.Identical(c.Type, t) }):
		o.refuse("a codec for "+o.goType(t), "keep the saved form in the variable, or use transient and onRestore")
		return "", 0
	case bytes == 0:
		return "", 0
	case o.isRuntime(t, "Unwind"):
		o.data.ErrorNames = "needed"
		return fmt.Sprintf("duff_code_unwind(codec, &%s, %s_error_names);", lvalue, o.data.Base), 5 + maxSavedText
	case isError(t):
		o.data.ErrorNames = "needed"
		return fmt.Sprintf("duff_code_error(codec, &%s, %s_error_names);", lvalue, o.data.Base), 3 + maxSavedText
	case ir.Is(t, types.IsString):
		o.data.Strings = "needed"
		return fmt.Sprintf("duff_code_string(codec, &%s, DUFF_STRING(%s_STRINGS));", lvalue, strings.ToUpper(o.data.Base)), 1 + maxSavedText
	case ir.Is(t, types.IsBoolean):
		return number("DUFF_BOOL"), 1
	case ir.Is(t, types.IsFloat), ir.Is(t, types.IsInteger) && (inRun || bytes == 1):
		return number("DUFF_FIXED"), bytes
	case ir.Is(t, types.IsUnsigned):
		return number("DUFF_UNSIGNED"), (8*bytes + 6) / 7
	case ir.Is(t, types.IsInteger):
		return number("DUFF_SIGNED"), (8*bytes + 6) / 7
	case !o.isAggregate(t):
		o.refuse("saving a "+o.goType(t), "make it an env param, keep an index in its place, make its function opaque under callees, or set `snapshot: false`")
		return "", 0
	}
	c := o.aggregateCoder(t)
	return c.name + "(codec, &" + lvalue + ");", c.size
}

type aggregateCoder struct {
	name string
	size int64
}

func (o *Output) aggregateCoder(t types.Type) aggregateCoder {
	if c, ok := o.codecs.At(t).(aggregateCoder); ok {
		return c
	}
	c := aggregateCoder{name: o.global("code " + o.shortName(t))}
	f := &Func{Header: fmt.Sprintf("void %s(duff_codec *codec, %s *value)", c.name, o.typ(t))}
	o.eachPart(t, f, func(part string, partType types.Type, field *types.Var) *Node {
		inArray := field == nil
		if !inArray && o.settings.TransientFields[field.Origin()] {
			return simple("")
		}
		statement, size := o.coder("value->"+part, partType, inArray)
		if inArray {
			size *= t.Underlying().(*types.Array).Len()
		}
		c.size += size
		return simple(statement)
	})
	f.Body = pruned(append(f.Body, simple("(void)codec, (void)value;")))
	o.codecs.Set(t, c)
	o.data.Coders = append(o.data.Coders, f)
	return c
}

// finishTables fills in the tables that the coders asked for.
func (o *Output) finishTables() {
	if o.data.ErrorNames != "" {
		var names []string
		for _, err := range o.data.Errors {
			names = append(names, templates.CString(err.Name))
		}
		o.data.ErrorNames = strings.Join(append(names, "0"), ", ")
	}
	if o.data.Strings != "" {
		o.data.Strings = templates.CString(strings.Join(slices.Compact(slices.Sorted(slices.Values(o.constants))), ""))
	}
}

// slots emits the coding of variables, and returns the most bytes that takes.
func (p *printer) slots(list []*layout.Slot, place func(*layout.Slot) string) (size int64) {
	for _, slot := range list {
		if p.at = slot.Pos; slot.Rebind != nil {
			p.refuse("a range or defer across a yield that names a field of env or a package-level variable", "pass the field as an env param of its own")
		}
		if p.isInput(slot.Type) {
			size += p.codeInput()
		} else if !slot.Transient && layout.SizeOf(slot.Type) > 0 {
			statement, most := p.slotCoder(slot, place(slot))
			p.emit(statement)
			size += most
		}
	}
	return size
}

func (p *printer) slotCoder(slot *layout.Slot, lvalue string) (statement string, size int64) {
	if isHeld(slot.Type) {
		return p.heldCoder(slot, lvalue)
	}
	return p.coder(lvalue, slot.Type, false)
}

func (g *generator) snapshot(version string) *Snapshot {
	if !maps.Equal(g.settings.TransientFields, g.plan.Settings.TransientFields) || len(g.plan.Settings.Codecs) > 0 {
		g.codecs = typeutil.Map{}
	}
	g.settings = g.plan.Settings
	id, _ := hex.DecodeString(version) // the schema wrote it
	s := &Snapshot{Version: templates.CString(string(id)), Max: envelopeBytes + numberBytes}
	p := g.newPrinter()
	p.names.Reserve("site", "callee", "err")
	s.SetEnv = p.collect(func() {
		p.reset()
		for _, v := range g.plan.Program.Env {
			s.EnvParams += p.param(v) + ", "
		}
	})

	p = g.newPrinter()
	p.names.Reserve("site", "callee", "failed")
	own := func(slot *layout.Slot) string { return g.field(slot.Field) }
	p.fn.Locals = []string{"uint32_t site"}
	if g.held[g.gen] {
		p.emit("site = duff_code_held_point(codec, codec->mode == DUFF_SAVING ? g->", g.Point, " : 0, ", g.Closed, ");")
		p.emit("if (codec->mode == DUFF_LOADING) g->", g.Point, " = (", g.PointType, ")site;")
	} else {
		p.emit("site = DUFF_CODE(codec, g->", g.Point, ", DUFF_UNSIGNED);")
	}
	s.Max += p.slots(g.plan.State, own)
	if g.held[g.gen] {
		// One that is failed or closed has its results, as a finished one does.
		p.fn.Locals = append(p.fn.Locals, "bool failed")
		p.emit("failed = codec->held && site == ", g.Failed, ";")
		p.emit("if (failed || (codec->held && site == ", g.Closed, ")) site = ", g.Finished, ";")
	}
	left := map[*layout.Func]string{}
	for _, f := range g.plan.Funcs {
		if f.Stack != "" {
			left[f] = p.temp(f.Stack+" left", types.Typ[types.Uint32])
			p.emit("if (site > ", g.Finished, ") ", left[f], " = DUFF_CODE(codec, g->", g.depths[f], ", DUFF_UNSIGNED);")
			p.emit("if (!duff_require(codec, ", left[f], " <= ", strconv.Itoa(g.plan.MaxDepth), ")) return;")
			s.Max += numberBytes
		}
	}
	p.sites(s, left)
	if len(g.cells) == 0 {
		s.Code = p.finish("void " + g.Name + "_code(duff_codec *codec, " + g.Name + " *g)")
		return s
	}
	variables := g.declare(g.Name+"_code_variables", g.plan.Pos)
	s.Variables = p.finish("void " + variables + "(duff_codec *codec, " + g.Name + " *g)")
	s.Code = g.heldContents(s, variables)
	return s
}

// sites emits the walk along the chain of calls, innermost first.
func (p *printer) sites(s *Snapshot, left map[*layout.Func]string) {
	plan := p.plan
	chained := len(plan.Funcs) > 1
	// largest has, for each function, its largest site in fields and on its stack.
	largest := map[*layout.Func]*[2]int64{}
	cases := p.collect(func() {
		for _, site := range plan.Sites {
			f := site.Func
			p.emit("case ", p.points[site.ID], ":")
			place := func(slot *layout.Slot) string { return p.field(slot.Field) }
			if chained {
				p.emit("if (!duff_require(codec, ", p.follows(site, left[f]), ")) return;")
			}
			where := 0
			if site.Stacked {
				p.emit(left[f], "--;")
				where, place = 1, func(slot *layout.Slot) string {
					return p.field(f.Stack) + "[" + left[f] + "]." + p.frameField(f, slot.Field)
				}
			}
			if largest[f] == nil {
				largest[f] = &[2]int64{}
			}
			largest[f][where] = max(largest[f][where], p.slots(site.Saved, place)+numberBytes)
			if f.Caller != nil {
				p.emit("site = DUFF_CODE(codec, ", place(f.Caller), ", DUFF_UNSIGNED);")
				p.emit("callee = ", strconv.Itoa(slices.Index(plan.Funcs, f)), ";")
				p.emit("break;")
				continue
			}
			if site.Kind == layout.Finished && p.Output.held[p.gen] {
				statement, _ := p.coder("g->"+p.Err, ir.ErrorType, false)
				p.emit("if (failed) ", statement)
			}
			for _, other := range plan.Funcs {
				if left[other] != "" {
					p.emit("duff_require(codec, ", left[other], " == 0);")
				}
			}
			p.emit("return;")
		}
		p.emit("default:")
		p.emit("duff_require(codec, false);")
		p.emit("return;")
	})
	for _, sizes := range largest {
		s.Max += sizes[0] + sizes[1]*int64(plan.MaxDepth)
	}
	walk := block("switch (site)", cases...)
	if chained {
		p.fn.Locals, walk = append(p.fn.Locals, "int callee = -1"), block("for (;;)", walk)
	}
	p.out = append(p.out, walk)
}

// follows returns the condition on which a snapshot can name site next.
func (p *printer) follows(site *layout.Site, left string) string {
	if site.Kind != layout.Call {
		return "callee < 0"
	}
	var tests []string
	for _, callee := range site.Callees {
		tests = append(tests, "callee == "+strconv.Itoa(slices.Index(p.plan.Funcs, callee)))
	}
	if site.Stacked {
		return "(" + strings.Join(tests, " || ") + ") && " + left + " > 0"
	}
	return strings.Join(tests, " || ")
}
