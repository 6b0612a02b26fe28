package golang

import (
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
	g.Upgrade, err = upgrade.Plan(g.file, upgrade.Source{
		Package: g.pkg, Generator: g.gen, Machine: g.plan.Machine, Schema: typed, History: history,
	})
	g.upgrades[g.gen] = g.Upgrade
	g.Snapshot.Frozen = g.Upgrade != nil
	return err
}

// UpgradeOf returns the steps of a generator that was added, or nil if it has none.
func (o *Output) UpgradeOf(gen *load.Generator) *upgrade.Data { return o.upgrades[gen] }
