package c

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/duffgen/duffgen/gen/golang/upgrade"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/templates"
)

// A frozen version is restored through images: plain structs that are made from
// the schemas, one for each version.
//
//	bytes --read--> v1 --carry--> v2 --carry--> current --install--> the machine
//
// Only install touches the machine, and it cannot fail. Neighbours are in
// different unions, so any chain takes the room of two images.

// Upgrades is the data of the "upgrades" template: what all the machines of a
// file need to restore their frozen versions.
type Upgrades struct {
	Types []Type
	Funcs []*Func
	// Lexes is set if one of them is a lexer.
	Lexes bool
}

// An Upgrade is the data of the "upgrade" template.
type Upgrade struct {
	// Images is the type that has room for them, and Even and Odd the members
	// of its unions.
	Images    string
	Even, Odd []string
	// Load brings a snapshot to the image at Current, and Install puts that in the machine.
	Load, Current, Install string
	// Steps come before those that they lead to.
	Steps []UpgradeStep
}

// An UpgradeStep reads one frozen version, and carries it to the next.
type UpgradeStep struct {
	// Name is safe in a comment, and Version is the bytes of its id, as a string.
	Name, Version string
	Read, Carry   string
	// From and To are the places of images, and Next the index of To's step or -1.
	From, To string
	Next     int
}

// A Past is a generator's versions, with the steps that the Go target planned.
type Past struct {
	History *lock.Generator
	// Planned is nil if there is no older version.
	Planned *upgrade.Data
}

// Carry adds what restores frozen versions, and notes in each history what later
// builds need to know of this one. It follows the last Add.
func (o *Output) Carry(pasts map[*load.Generator]Past) {
	if len(o.findings) > 0 {
		return
	}
	var saving []*generator
	for _, gen := range o.spec.Generators {
		if g := o.added[gen]; g != nil && g.Snapshot != nil {
			saving = append(saving, g)
		}
	}
	// What only a restore calls must be left out along with it.
	shared := len(o.data.Helpers)
	for _, g := range saving {
		if past := pasts[g.gen]; past.Planned != nil {
			g.Snapshot.Upgrade = g.upgrade(past)
		}
	}
	o.data.Upgrades.Funcs = slices.Concat(o.data.Helpers[shared:], o.data.Upgrades.Funcs)
	o.data.Helpers = o.data.Helpers[:shared]
	for _, g := range saving {
		history := pasts[g.gen].History
		o.remember(history.Versions[history.Index(history.Current)])
	}
}

func (g *generator) upgrade(past Past) *Upgrade {
	history, steps := past.History, slices.Clone(past.Planned.Steps)
	slices.SortStableFunc(steps, func(a, b upgrade.Step) int { return len(history.Chain(b.From)) - len(history.Chain(a.From)) })
	defer g.explainUpgrade(len(g.findings), history)
	if g.at = g.gen.Source.Name.Pos; g.held[g.gen] {
		g.refuse("frozen versions of a generator that another holds as a value", "delegate to it with yieldFrom(NewX(...)), which compiles it into that one")
		return nil
	}

	u := &Upgrade{Images: g.global(g.Name + " images"), Load: g.global(g.Name + " upgrade")}
	images, before := map[string]*image{}, len(g.findings)
	for _, v := range history.Versions {
		im := g.newImage(v)
		if images[v.ID()] = im; len(history.Chain(v))%2 == 0 {
			u.Even, im.place = append(u.Even, im.name+" "+im.member), "even."+im.member
		} else {
			u.Odd, im.place = append(u.Odd, im.name+" "+im.member), "odd."+im.member
		}
	}
	if len(g.findings) > before {
		return nil
	}
	for _, step := range steps {
		g.recall(step.From)
	}
	for _, step := range steps {
		from, to := images[step.From.ID()], images[step.To.ID()]
		id, _ := hex.DecodeString(step.From.ID()) // the schema wrote it
		u.Steps = append(u.Steps, UpgradeStep{
			Name: templates.CComment(step.Name), Version: templates.CString(string(id)), From: from.place, To: to.place,
			Read: g.reader(from), Carry: g.carrier(step, from, to),
			Next: slices.IndexFunc(steps, func(next upgrade.Step) bool { return next.From.ID() == step.To.ID() }),
		})
	}
	u.Current, u.Install = images[history.Current].place, g.installer(images[history.Current])
	return u
}

// explainUpgrade adds the other way out to the findings from first on.
func (o *Output) explainUpgrade(first int, history *lock.Generator) {
	for i := first; i < len(o.findings); i++ {
		o.findings[i].Notef("%s needs this to restore its frozen versions in C; to give them up, oldest first: duffgen freeze --drop %s -g %[1]s",
			history.Name, history.FrozenNames()[0])
	}
}

func versionLabel(v lock.Version) string { return cmp.Or(v.Frozen, "current") }

// addUpgradeFunc finishes a function, whose header has a %s for its name, and returns that.
func (p *printer) addUpgradeFunc(hint, header string) string {
	name := p.global(p.Name + " " + hint)
	p.data.Upgrades.Funcs = append(p.data.Upgrades.Funcs, p.finish(fmt.Sprintf(header, name)))
	return name
}

func (p *printer) emitf(format string, args ...any) { p.emit(fmt.Sprintf(format, args...)) }

func (p *printer) emitBlock(header string, body func()) {
	node := block(header, p.collect(body)...)
	p.out = append(p.out, node)
}
