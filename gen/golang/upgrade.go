package golang

import (
	"strings"

	"github.com/duffgen/duffgen/gen/carry"
	"github.com/duffgen/duffgen/gen/golang/upgrade"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/lock"
)

// An Advance records a generator's new version, and returns its history.
type Advance func(current carry.Version) *lock.Generator

// planUpgrade adds what carries the snapshots of frozen versions forward.
func (g *generator) planUpgrade(advance Advance) (err error) {
	typed := g.Snapshot.Typed
	history := advance(carry.Version{Schema: &typed.Schema, Shape: carry.ShapeOf(g.pkg, g.gen, g.plan, typed)})
	if history.Sentinels = g.Snapshot.NamedErrors(); g.Snapshot.HoldsErrors() {
		g.checkSentinels(history)
	}
	g.Upgrade, err = upgrade.Plan(g.file, upgrade.Source{
		Package: g.pkg, Generator: g.gen, Machine: g.plan.Machine, Schema: typed, History: history,
	})
	g.upgrades[g.gen] = g.Upgrade
	g.Snapshot.Frozen = g.Upgrade != nil
	return err
}

// checkSentinels refuses a build that could not restore an error of a frozen version.
func (g *generator) checkSentinels(history *lock.Generator) {
	reported := map[string]bool{}
	for _, v := range history.Frozen() {
		for _, name := range history.LostSentinels(v) {
			if reported[name] {
				continue
			}
			reported[name] = true
			finding := g.findings.Addf(g.plan.Pos, "snapshots of %s %s may hold the error %s, which it no longer knows", g.Name, v.Frozen, name)
			if strings.Contains(name, ".") {
				finding.Notef("list it under register:")
			} else {
				finding.Notef("if it was renamed, keep the old name too, as in var %s = NewName; if it is still there, list it under register:", name)
			}
			finding.Notef("or give up the snapshots that hold it: duffgen freeze --drop %s", name)
		}
	}
}

// UpgradeOf returns the steps of a generator that was added, or nil if it has none.
func (o *Output) UpgradeOf(gen *load.Generator) *upgrade.Data { return o.upgrades[gen] }
