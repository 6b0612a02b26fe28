package lock

import "slices"

// A snapshot holds a sentinel error by its name, which is no part of the version. So a
// freeze notes the names of the build, and later builds must still have them.

// LostSentinels returns those of a frozen version that the current build lacks.
func (g *Generator) LostSentinels(v Version) []string {
	return slices.DeleteFunc(slices.Clone(v.Sentinels), func(name string) bool { return slices.Contains(g.Sentinels, name) })
}

// DropSentinel gives up the snapshots that hold an error, and reports whether any could.
func (g *Generator) DropSentinel(name string) (dropped bool) {
	for i, v := range g.Versions {
		if at := slices.Index(v.Sentinels, name); at >= 0 {
			g.Versions[i].Sentinels, dropped = slices.Concat(v.Sentinels[:at], v.Sentinels[at+1:]), true
		}
	}
	return dropped
}
