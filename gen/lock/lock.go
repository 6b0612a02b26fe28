// Package lock reads and writes NAME.duff.lock, which records the current
// version of each generator of a spec and the frozen ones before it.
package lock

import (
	"fmt"
	"regexp"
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
	// Versions are the frozen ones, oldest first, and then the current one
	// unless it is among them.
	Versions []Version
}

// A Version is one build of a generator.
type Version struct {
	// Frozen is the name given to duffgen freeze, or empty.
	Frozen string
	carry.Version
}

// ID returns the version id, as its 16 hexadecimal digits.
func (v Version) ID() string { return v.Schema.Version }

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
		names = append(names, v.Frozen)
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
	if next.Index(next.Current) < 0 {
		next.Versions = append(next.Versions, Version{Version: current})
	}
	return next
}

// Index returns the place in Versions of the one with an id, or -1.
func (g *Generator) Index(id string) int {
	return slices.IndexFunc(g.Versions, func(v Version) bool { return v.ID() == id })
}

var versionName = regexp.MustCompile(`^[\pL\pN][\pL\pN._+-]*$`)

// CheckName says why name cannot be that of a frozen version.
func CheckName(name string) error {
	if !versionName.MatchString(name) {
		return fmt.Errorf("%q cannot name a version: start with a letter or a digit, and go on with those or . _ + -", name)
	}
	return nil
}
