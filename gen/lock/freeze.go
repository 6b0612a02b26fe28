package lock

import (
	"fmt"
	"regexp"
	"slices"
)

// CurrentName stands, in Drop, for the current version while it is not frozen.
const CurrentName = "current"

var versionName = regexp.MustCompile(`^[\pL\pN][\pL\pN._+-]*$`)

// CheckName says why name cannot be that of a frozen version.
func CheckName(name string) error {
	switch {
	case name == CurrentName:
		return fmt.Errorf("%q cannot name a version: it stands for the one that is not frozen", name)
	case !versionName.MatchString(name):
		return fmt.Errorf("%q cannot name a version: start with a letter or a digit, and go on with those or . _ + -", name)
	}
	return nil
}

func (v *Version) setNames(names []string) {
	if v.Frozen, v.Also = "", nil; len(names) > 0 {
		v.Frozen, v.Also = names[0], names[1:]
	}
}

// Freeze keeps the current version under name, and returns its id.
func (g *Generator) Freeze(name string) (id string, err error) {
	current := g.Index(g.Current)
	switch named := g.Named(name); {
	case current < 0:
		return "", fmt.Errorf("%s has no current version: run duffgen generate first", g.Name)
	case named < 0:
		g.Versions[current].setNames(append(g.Versions[current].Names(), name))
	case named != current:
		return "", fmt.Errorf("%s already has a version %s, and has changed since: choose another name", g.Name, name)
	}
	v := &g.Versions[current]
	v.Sentinels = slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.Sentinels, g.Sentinels))))
	return g.Current, nil
}

// Drop gives up the version frozen as name, and returns its id, or "" if there
// is none. A version stays while it has another name, or is the current one.
func (g *Generator) Drop(name string) (id string, err error) {
	i := g.Named(name)
	if name == CurrentName {
		i = g.Index(g.Unfrozen())
	}
	if i < 0 {
		return "", nil
	}
	v := g.Versions[i]
	if v.setNames(slices.DeleteFunc(v.Names(), func(other string) bool { return other == name })); v.Frozen != "" {
		g.Versions[i] = v
		return v.ID(), nil
	}
	older := slices.IndexFunc(g.Versions, func(other Version) bool { return other.Next == v.ID() })
	if older >= 0 && v.Next != "" {
		return "", fmt.Errorf("the snapshots of %s %s are carried through %s: drop %[2]s first", g.Name, g.Versions[older].Frozen, name)
	}
	g.Versions = slices.Delete(g.Versions, i, i+1)
	if v.ID() == g.Current {
		if v.Sentinels = nil; name != CurrentName {
			g.Versions = append(g.Versions, v)
			return v.ID(), nil
		}
		g.Current = ""
	}
	for i := range g.Versions {
		if g.Versions[i].Next == v.ID() {
			g.Versions[i].Next = ""
		}
	}
	return v.ID(), nil
}
