// Package lock reads and writes NAME.duff.lock, which records the current
// version of each generator of a spec and the frozen ones before it.
package lock

import (
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/carry"
	"github.com/duffgen/duffgen/spec"
)

// Suffix ends the name of every lock file.
const Suffix = ".duff.lock"

// PathOf returns the lock file of a spec.
func PathOf(specPath string) string { return strings.TrimSuffix(specPath, spec.Suffix) + Suffix }

// A File is one lock file.
type File struct {
	Generators []*Generator
}

// A Generator is the history of one generator.
type Generator struct {
	Name string
	// Current is the id of the version that was last generated. It is empty
	// once that version has been dropped.
	Current string
	// Sentinels are the errors that the snapshots of the last generated build can name.
	Sentinels []string
	// Versions are the frozen ones, oldest first, and then the current one
	// unless it is among them.
	Versions []Version
}

// A Version is one build of a generator.
type Version struct {
	// Frozen is the name given to duffgen freeze, or empty.
	Frozen string
	// Also are the names of later freezes that found the version unchanged.
	Also []string
	// Next is the id of the version that its snapshots are carried into, and
	// empty for the newest. That is the following one, unless the code has gone
	// back to an earlier version.
	Next string
	// Sentinels are those of the builds that were frozen.
	Sentinels []string
	carry.Version
}

// ID returns the version id, as its 16 hexadecimal digits.
func (v Version) ID() string { return v.Schema.Version }

// Names returns all that the version is frozen as.
func (v Version) Names() []string {
	if v.Frozen == "" {
		return nil
	}
	return append([]string{v.Frozen}, v.Also...)
}

// Generator returns the history of the named generator, which may be empty.
func (f *File) Generator(name string) *Generator {
	for _, g := range f.Generators {
		if g.Name == name {
			return g
		}
	}
	return &Generator{Name: name}
}

// Frozen returns the frozen versions, oldest first.
func (g *Generator) Frozen() []Version {
	return slices.DeleteFunc(slices.Clone(g.Versions), func(v Version) bool { return v.Frozen == "" })
}

// FrozenNames returns the names of the frozen versions, oldest first.
func (g *Generator) FrozenNames() (names []string) {
	for _, v := range g.Frozen() {
		names = append(names, v.Names()...)
	}
	return names
}

// Unfrozen returns the id of the current version if nothing keeps it, or "".
func (g *Generator) Unfrozen() string {
	if n := len(g.Versions); n > 0 && g.Versions[n-1].Frozen == "" {
		return g.Versions[n-1].ID()
	}
	return ""
}

// Advance returns the history in which current has replaced the current version.
func (g *Generator) Advance(current carry.Version) *Generator {
	next := &Generator{Name: g.Name, Current: current.Schema.Version, Versions: g.Frozen()}
	for i := range next.Versions {
		switch v := &next.Versions[i]; {
		case v.ID() == next.Current:
			v.Next = ""
		case v.Next == "" || v.Next == g.Unfrozen():
			v.Next = next.Current
		}
	}
	if next.Index(next.Current) < 0 {
		next.Versions = append(next.Versions, Version{Version: current})
	}
	return next
}

// Index returns the place in Versions of the one with an id, or -1.
func (g *Generator) Index(id string) int {
	return slices.IndexFunc(g.Versions, func(v Version) bool { return v.ID() == id })
}

// Named returns the place in Versions of the one frozen as name, or -1.
func (g *Generator) Named(name string) int {
	return slices.IndexFunc(g.Versions, func(v Version) bool { return slices.Contains(v.Names(), name) })
}

// Chain returns the versions that the snapshots of v pass through, v first. It
// is nil if they never reach the newest, as in a damaged file.
func (g *Generator) Chain(v Version) []Version {
	chain := []Version{v}
	for v.Next != "" {
		i := g.Index(v.Next)
		if i < 0 || len(chain) == len(g.Versions) {
			return nil
		}
		v = g.Versions[i]
		chain = append(chain, v)
	}
	return chain
}
