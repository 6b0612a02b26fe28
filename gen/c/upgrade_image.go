package c

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/gen/schema"
	"github.com/duffgen/duffgen/templates"
)

// An image holds one snapshot of a version. Its calls are in sites, innermost
// first, and slots says which of its function's frames each one has.
type image struct {
	*schema.Schema
	version lock.Version
	// name is its type, member its name in a union, and place the path to that.
	name, member, place string
	// push is the function that adds a call, if it can come next.
	push string
	// types is indexed like Types, and frames, the names of arrays, like Funcs.
	types  []types.Type
	frames []string
	// state and locals have the members of variables, by their names in the schema.
	state  map[string]string
	locals []map[string]string
}

// A part is an lvalue. The zero part is one that takes no room.
type part struct {
	text string
	typ  types.Type
}

// stateIn returns a state field of the image that pointer points to.
func (im *image) stateIn(pointer string, v schema.Var) part {
	if im.state[v.Name] == "" {
		return part{}
	}
	return part{pointer + "->" + im.state[v.Name], im.types[v.Type]}
}

// localIn returns a variable of the call numbered i, which stands at site.
func (im *image) localIn(pointer string, site int, v schema.Var) part {
	f := im.Sites[site].Func
	if im.locals[f][v.Name] == "" {
		return part{}
	}
	return part{fmt.Sprintf("%s->%s[%[1]s->slots[i]].%[3]s", pointer, im.frames[f], im.locals[f][v.Name]), im.types[v.Type]}
}

func (im *image) liveAt(site int) []schema.Var { return im.LiveSets[im.Sites[site].LiveSet] }

func (im *image) caseOf(site int) string {
	return fmt.Sprintf("case %d: /* %s */", site, templates.CComment(cmp.Or(im.Sites[site].Name, im.Sites[site].Kind)))
}

// framesOf returns how many calls of f an image has room for.
func (g *generator) framesOf(f schema.Func) int {
	if f.HasStack {
		return 1 + g.plan.MaxDepth
	}
	return 1
}

func (g *generator) newImage(v lock.Version) *image {
	im := &image{
		Schema: v.Schema, version: v, name: g.global(g.Name + " " + versionLabel(v)), types: make([]types.Type, len(v.Schema.Types)),
	}
	im.member = "as_" + strings.TrimPrefix(im.name, g.data.Base+"_")
	declare := func(names *ir.Names, vars []schema.Var) (members map[string]string, fields []string) {
		members = map[string]string{}
		for _, saved := range vars {
			if t := g.savedType(im, saved.Type, saved.Name); members[saved.Name] == "" && layout.SizeOf(t) > 0 {
				members[saved.Name] = names.New(identifier(saved.Name))
				fields = append(fields, declaration(g.typ(t), members[saved.Name]))
			}
		}
		return members, fields
	}
	names, calls := &ir.Names{Taken: isReserved}, 0
	names.Reserve("sites", "slots", "depth", "callee", "used", "stacked")
	var fields []string
	im.state, fields = declare(names, im.State)
	for i, f := range im.Funcs {
		var vars []schema.Var
		for id, site := range im.Sites {
			if site.Func == i {
				vars = append(vars, im.liveAt(id)...)
			}
		}
		members, frame := declare(&ir.Names{Taken: isReserved}, vars)
		im.locals, im.frames = append(im.locals, members), append(im.frames, names.New(identifier("in "+f.Name)))
		if calls += g.framesOf(f); len(frame) > 0 {
			fields = append(fields, fmt.Sprintf("struct { %s; } %s[%d]", strings.Join(frame, "; "), im.frames[i], g.framesOf(f)))
		}
	}
	count := g.typ(layout.CounterFor(int64(max(calls, len(im.Sites)))))
	fields = append(fields,
		fmt.Sprintf("%s sites[%d], slots[%[2]d], depth", count, calls),
		fmt.Sprintf("%s callee, used[%d], stacked[%[2]d]", count, len(im.Funcs)))
	g.data.Upgrades.Types = append(g.data.Upgrades.Types, Type{im.name, fields})
	im.push = g.pusher(im)
	return im
}

// savedType returns a Go type that is saved as an entry of the image's table is.
func (g *generator) savedType(im *image, index int, variable string) types.Type {
	if im.types[index] != nil {
		return im.types[index]
	}
	var t types.Type
	switch entry := im.Types[index]; {
	case entry.Name == g.spec.Runtime.Name()+".Unwind":
		t = g.spec.Runtime.Scope().Lookup("Unwind").Type()
	case entry.Kind == schema.Interface && entry.Name == "error":
		t = ir.ErrorType
	case g.isSavedInput(entry):
		t = inputOffset
	case entry.Kind.Basic():
		t = types.Universe.Lookup(string(entry.Kind)).Type()
	case entry.Kind == schema.Array:
		t = types.NewArray(g.savedType(im, entry.Elem, variable), entry.Len)
	case entry.Kind == schema.Struct:
		var fields []*types.Var
		for _, field := range entry.Fields {
			fields = append(fields, types.NewField(token.NoPos, g.pkg.Types, field.Name, g.savedType(im, field.Type, variable), false))
		}
		t = g.imageStruct(entry.Name+" "+versionLabel(im.version), types.NewStruct(fields, nil))
	default:
		g.refuse(fmt.Sprintf("carrying a frozen version through %s, which saves a %s in %s", versionLabel(im.version), entry.Name, variable),
			"only numbers, strings, errors, and arrays and structs of them can be carried")
		t = types.NewStruct(nil, nil)
	}
	im.types[index] = t
	return t
}

// imageStruct names a struct. Versions that save one alike share it.
func (o *Output) imageStruct(name string, fields *types.Struct) types.Type {
	if known, ok := o.imageStructs.At(fields).(types.Type); ok {
		return known
	}
	named := types.NewNamed(types.NewTypeName(token.NoPos, o.pkg.Types, name, nil), fields, nil)
	o.imageStructs.Set(fields, types.Type(named))
	return named
}

// pusher prints the one function that adds calls to an image, and so keeps all
// its indexes in bounds.
func (g *generator) pusher(im *image) string {
	p := g.newPrinter()
	p.fn.Locals = []string{"size_t func, room = 1"}
	p.emitBlock("switch (site)", func() {
		for id, site := range im.Sites {
			p.emit(im.caseOf(id))
			tests := []string{"image->depth == 0"}
			if site.Kind == "call" {
				tests = nil
				for _, callee := range site.Callees {
					tests = append(tests, fmt.Sprint("image->callee == ", callee))
				}
			}
			p.emitf("if (!(%s)) return DUFF_CORRUPT;", strings.Join(tests, " || "))
			if site.Stacked {
				p.emitf("if (image->stacked[%d]++ == %d) return DUFF_VERSION;", site.Func, g.plan.MaxDepth)
			}
			if room := g.framesOf(im.Funcs[site.Func]); room > 1 {
				p.emitf("room = %d;", room)
			}
			p.emitf("func = %d;", site.Func)
			p.emit("break;")
		}
		p.emit("default:")
		p.emit("return DUFF_CORRUPT;")
	})
	p.emit("if (image->used[func] == room) return DUFF_VERSION;")
	p.emit("image->sites[image->depth] = site;")
	p.emit("image->slots[image->depth++] = image->used[func]++;")
	p.emit("image->callee = func;")
	p.emit("return DUFF_OK;")
	return p.addUpgradeFunc("push "+versionLabel(im.version), "duff_status %s("+im.name+" *image, uint32_t site)")
}

// reader prints a function that fills an image from a payload.
func (g *generator) reader(im *image) string {
	p := g.newPrinter()
	p.names.Reserve("image", "site", "i")
	read := func(into part) {
		if into.text != "" {
			statement, _ := p.coder(into.text, into.typ, false)
			p.emit(statement)
		}
	}
	p.fn.Locals = []string{"uint32_t site", "size_t i"}
	p.emit("DUFF_ZERO(*image);")
	p.emit("DUFF_CODE(codec, site, DUFF_UNSIGNED);")
	for _, v := range im.State {
		if into := im.stateIn("image", v); g.isSavedInput(im.Types[v.Type]) {
			p.skipInput(into)
		} else {
			read(into)
		}
	}
	var checks []*Node
	for i, f := range im.Funcs {
		if f.HasStack {
			count := p.temp(f.Name+" stacked", types.Typ[types.Uint32])
			p.emitf("if (site > %d) DUFF_CODE(codec, %s, DUFF_UNSIGNED);", layout.FinishedID, count)
			checks = append(checks, simple(fmt.Sprintf("duff_require(codec, image->stacked[%d] == %s);", i, count)))
		}
	}
	p.emitBlock("for (i = 0; codec->status == DUFF_OK; i++)", func() {
		p.emitf("if ((codec->status = %s(image, site)) != DUFF_OK) break;", im.push)
		p.eachSite(im, "site", func(site int) {
			for _, v := range im.liveAt(site) {
				read(im.localIn("image", site, v))
			}
		})
		p.emit("if (image->callee == 0) break;")
		p.emit("DUFF_CODE(codec, site, DUFF_UNSIGNED);")
	})
	p.out = append(p.out, checks...)
	return p.addUpgradeFunc("read "+versionLabel(im.version), "void %s(duff_codec *codec, "+im.name+" *image)")
}

// eachSite emits a switch on a site, with the cases for which write emits something.
func (p *printer) eachSite(im *image, tag string, write func(site int)) {
	var cases []*Node
	for site := range im.Sites {
		if body := p.collect(func() { write(site) }); len(body) > 0 {
			cases = append(append(append(cases, simple(im.caseOf(site))), body...), simple("break;"))
		}
	}
	if len(cases) > 0 {
		p.out = append(p.out, block("switch ("+tag+")", cases...))
	}
}

// installer prints a function that puts the current version's image in a blank machine.
func (g *generator) installer(im *image) string {
	p := g.newPrinter()
	p.names.Reserve("image", "i")
	p.unread["codec"] = true
	install := func(slots []*layout.Slot, v schema.Var, from part, place func(*layout.Slot) string) {
		if from.text != "" {
			slot := slots[slices.IndexFunc(slots, func(slot *layout.Slot) bool { return slot.Name == v.Name })]
			p.convert(part{place(slot), slot.Type}, from)
		}
	}
	own := func(slot *layout.Slot) string { return g.field(slot.Field) }
	p.fn.Locals = []string{"size_t i"}
	p.emitf("g->%s = image->sites[0];", g.Point)
	for _, v := range im.State {
		if from := im.stateIn("image", v); g.isSavedInput(im.Types[v.Type]) {
			p.loadInput(from)
		} else {
			install(g.plan.State, v, from, own)
		}
	}
	p.emitBlock("for (i = image->depth; i--;)", func() {
		p.eachSite(im, "image->sites[i]", func(id int) {
			site, place := g.plan.Sites[id], own
			f := site.Func
			if site.Stacked {
				place = func(slot *layout.Slot) string {
					return g.field(f.Stack) + "[g->" + g.depths[f] + "]." + g.frameField(f, slot.Field)
				}
			}
			for _, v := range im.liveAt(id) {
				install(site.Saved, v, im.localIn("image", id, v), place)
			}
			if f.Caller != nil {
				p.emit(place(f.Caller), " = image->sites[i + 1];")
			}
			if site.Stacked {
				p.emit("g->", g.depths[f], "++;")
			}
		})
	})
	return p.addUpgradeFunc("install", "void %s(duff_codec *codec, "+g.Name+" *g, const "+im.name+" *image)")
}
