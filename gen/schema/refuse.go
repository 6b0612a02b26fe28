package schema

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/spec/diag"
)

// accept reports whether slot can be saved at site, and says why if not. site
// is nil for a state field.
func (b *builder) accept(slot *layout.Slot, site *layout.Site) bool {
	p := b.problemOf(slot, site)
	if p == nil {
		return true
	}
	name, _, _ := strings.Cut(slot.Name, "#")
	subject := name
	if strings.HasPrefix(name, ".") {
		name, subject = "it", "a value that this statement holds"
	}
	pos := slot.Pos
	if site != nil {
		pos = cmp.Or(pos, site.Pos)
	}
	finding := b.findings.Addf(cmp.Or(pos, b.machine.Pos), "cannot save %s %s: %s%s %s", subject, where(site), name, p.path, p.why)
	if site != nil && site.Kind > layout.Finished && site.Pos != (diag.Pos{}) {
		finding.Notef("it is still needed after the suspension at line %d", site.Pos.Line)
	}
	if p.copies {
		finding.Notef("a restored generator would work on a private copy, and changes would not reach the original")
	}
	b.suggest(finding, slot, site, p)
	return false
}

func where(site *layout.Site) string {
	switch {
	case site == nil:
		return "in the state"
	case site.Kind == layout.Start:
		return "as a param"
	case site.Kind == layout.Finished:
		return "as a result"
	}
	return "at " + site.Name
}

func (b *builder) suggest(finding *diag.Diagnostic, slot *layout.Slot, site *layout.Site, p *problem) {
	switch {
	case p.wayOut != "":
		finding.Notef("%s", p.wayOut)
	case site != nil && site.Kind == layout.Start:
		finding.Notef("list it under env: [%s], so that it is given again on restore", slot.Name)
	case p.copies:
		finding.Notef("keep a key or an index across the suspension, and look the value up again after it")
	default:
		finding.Notef("pass it in as an env param, or finish with it before the suspension and get it again after")
	}
	if b.machine.Fuelled && site != nil && site.Func.Caller != nil {
		finding.Notef("or, if its function does not yield, let that run without pausing: list it as opaque under callees:")
	}
	if p.wayOut == "" && p.typ != nil {
		finding.Notef("or say under codecs: how to save and load a value of type %s", b.checker.name(p.typ))
	}
	if p.copies {
		finding.Notef("or accept the copy, with copy: ['%s']", b.checker.name(p.typ))
	} else if p.wayOut == "" {
		finding.Notef("or list it, or the field as Type.field, under transient:, if it may be zero after a restore")
	}
	finding.Notef("or set snapshot: false, if the generator never leaves its process")
}

func (b *builder) problemOf(slot *layout.Slot, site *layout.Site) *problem {
	t := slot.Type
	if slot.Boxed {
		t = elemOf(t)
	}
	if slot.Stray != nil {
		return b.checker.strayProblem(slot.Stray)
	}
	p := b.checker.checkSource(t, slot.TakenFrom, b.checker.check(t))
	if p == nil && b.checker.kindOf(t) == Function && site != nil && !b.isParam(slot) {
		return b.closureProblem(t)
	}
	return p
}

func (b *builder) isParam(slot *layout.Slot) bool {
	return slices.Contains(b.machine.Sites[layout.StartID].Saved, slot)
}

// closureProblem refuses a func variable if the code makes funcs of its type,
// and none of them can be saved.
func (b *builder) closureProblem(t types.Type) (first *problem) {
	for _, value := range b.machine.FuncValues {
		if !types.Identical(value.Signature, t.Underlying()) {
			continue
		}
		p := b.checker.checkFuncValue(value)
		if p == nil {
			return nil
		}
		first = cmp.Or(first, p)
	}
	return first
}

func describe(from *layout.Binding) string {
	if from.Env != nil {
		return "the env param " + strings.Join(append([]string{from.Env.Name}, from.Path...), ".")
	}
	return "the package variable " + strings.Join(append([]string{from.Global.Name()}, from.Path...), ".")
}
