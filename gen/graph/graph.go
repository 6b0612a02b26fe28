// Package graph describes a machine for templates: its points, the transitions
// between them, and what is saved at each.
//
// A function has its own points for each chain of calls that leads to it, as in
// what Point returns, but the calls within a recursion are left out of the chain.
// The transitions follow from walking the code without evaluating the user's
// conditions, so there may be one that no run takes.
package graph

import (
	"fmt"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec/diag"
	"github.com/duffgen/duffgen/templates"
)

// maxSize bounds the steps of the walk and the variables that are listed. Calls
// can multiply the points of a short spec without end.
const maxSize = 1_000_000

// A chain is the calls that lead to a function, without the recursive ones.
type chain struct {
	outer *chain
	// call is the last of them. The chain of the root function has none.
	call  *layout.Stop
	name  string
	saved []templates.Variable
	inner map[*layout.Stop]*chain
}

// A point is on its way to the template.
type point struct {
	*templates.Point
	chain *chain
	// site is the ID of its first site.
	site int
	// resumes are where the code goes on from it.
	resumes []*step
}

type pointKey struct {
	chain      *chain
	name, kind string
}

type builder struct {
	pkg    *load.Package
	plan   *layout.Plan
	points []*point
	byKey  map[pointKey]*point
	size   int
}

// Describe returns the description of gen. The IDs in it start with prefix.
func Describe(pkg *load.Package, gen *load.Generator, plan *layout.Plan, prefix string) (*templates.Generator, error) {
	b := &builder{pkg: pkg, plan: plan, byKey: map[pointKey]*point{}}
	if !b.walk() {
		var findings diag.List
		findings.Addf(plan.Pos, "%s is too large to describe: that takes more than %d steps", plan.Name, maxSize).
			Notef("a function has its own points for each chain of calls that leads to it")
		return nil, findings
	}
	described := &templates.Generator{
		Name: plan.Name, Doc: strings.TrimSpace(gen.Source.Doc.Value), InProcess: gen.Source.InProcess, Yields: b.typeText(gen.Yields),
		Params: b.declared(gen.Params), Env: b.declared(gen.Env), State: b.saved(plan.State),
	}
	if last := len(gen.Params) - 1; gen.Variadic {
		described.Params[last].Type = "..." + strings.TrimPrefix(described.Params[last].Type, "[]")
	}
	if gen.Receives != nil {
		described.Receives = b.typeText(gen.Receives)
	}
	b.sortPoints()
	described.Transitions = b.connect()
	for i, p := range b.points {
		p.ID, described.Points = prefix+"p"+strconv.Itoa(i), append(described.Points, p.Point)
	}
	for _, stop := range plan.Ordered() {
		if stop.Stacked {
			id := fmt.Sprint(prefix, "r", len(described.Recursions))
			described.Recursions = append(described.Recursions, templates.Recursion{ID: id, Name: siteName(stop), Saved: b.saved(stop.Saved)})
		}
	}
	return described, nil
}

// Suspension describes a stop to the code that runs there. It has no Item yet.
func Suspension(plan *layout.Plan, stop *layout.Stop) *templates.Suspension {
	return &templates.Suspension{Generator: plan.Name, Point: siteName(stop), Kind: kinds[stop.Kind], File: filepath.Base(stop.Pos.File), Line: stop.Pos.Line}
}

// siteName is without the prefix that keeps duffgen's own functions apart.
func siteName(stop *layout.Stop) string { return strings.TrimPrefix(stop.Name, "duffgen_") }

var kinds = map[layout.SiteKind]string{
	layout.Start: "start", layout.Finished: "finished", layout.Yield: "yield", layout.Wait: "wait", layout.Pause: "pause",
}

func (b *builder) typeText(t types.Type) string { return types.TypeString(t, b.pkg.Qualifier) }

func (b *builder) declared(vars []*types.Var) (list []templates.Variable) {
	for _, v := range vars {
		list = append(list, templates.Variable{Name: v.Name(), Type: b.typeText(v.Type())})
	}
	return list
}

func (b *builder) saved(slots []*layout.Slot) (list []templates.Variable) {
	for _, slot := range slots {
		t := slot.Type
		if pointer, ok := t.(*types.Pointer); ok && slot.Boxed {
			t = pointer.Elem()
		}
		if !slot.Transient && slot.Rebind == nil {
			list = append(list, templates.Variable{Name: slot.Name, Type: b.typeText(t)})
		}
	}
	return list
}

// isOwn reports whether duffgen wrote the function of stop. Point leaves those out.
func (b *builder) isOwn(stop *layout.Stop) bool { return b.pkg.InPrelude(stop.Frame.Source.Pos) }

func (b *builder) nameIn(c *chain, stop *layout.Stop) string {
	if b.isOwn(stop) {
		return c.name
	}
	return strings.TrimPrefix(c.name+"/"+stop.Name, "/")
}

func (b *builder) enter(c *chain, call *layout.Stop) *chain {
	if c.inner[call] == nil {
		saved := slices.Concat(c.saved, b.saved(call.Saved))
		c.inner[call] = &chain{outer: c, call: call, name: b.nameIn(c, call), saved: saved, inner: map[*layout.Stop]*chain{}}
		b.size += len(saved)
	}
	return c.inner[call]
}

// pointAt returns the point of a suspension. Those of a delegation have one name,
// and so are one point.
func (b *builder) pointAt(c *chain, stop *layout.Stop) *point {
	key, written := pointKey{c, b.nameIn(c, stop), kinds[stop.Kind]}, stop
	for b.isOwn(written) && key.chain.call != nil {
		key.kind, key.chain, written = "delegate", key.chain.outer, key.chain.call
	}
	saved := slices.Concat(c.saved, b.saved(stop.Saved))
	p := b.byKey[key]
	if p == nil {
		p = b.addPoint(key.chain, written.Site, key.name, key.kind, saved)
		b.byKey[key] = p
	} else if key.kind == "delegate" || p.site != stop.ID {
		p.Saved = append(p.Saved, slices.DeleteFunc(saved, func(v templates.Variable) bool { return slices.Contains(p.Saved, v) })...)
	}
	return p
}

func (b *builder) addPoint(c *chain, site *layout.Site, name, kind string, saved []templates.Variable) *point {
	p := &point{chain: c, site: site.ID, Point: &templates.Point{Name: name, Kind: kind, File: filepath.Base(site.Pos.File), Line: site.Pos.Line, Saved: saved}}
	b.points, b.size = append(b.points, p), b.size+len(saved)
	return p
}

// sortPoints puts them in the order of the source, with a function's at each call.
func (b *builder) sortPoints() {
	paths := map[*point][]int{}
	for _, p := range b.points {
		path := []int{p.site}
		for c := p.chain; c.call != nil; c = c.outer {
			path = append(path, c.call.ID)
		}
		if slices.Reverse(path); p.site == layout.FinishedID {
			path = []int{len(b.plan.Sites)}
		}
		paths[p] = path
	}
	slices.SortStableFunc(b.points, func(p, q *point) int { return slices.Compare(paths[p], paths[q]) })
}
