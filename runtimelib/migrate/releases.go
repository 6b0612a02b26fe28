package migrate

import (
	"slices"

	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

// A parent and its child may change in different releases, and must be carried in that
// order. A freeze gives its name to both, so the names of their versions show the order.

func (b *build) linksFrom(schemas []*format.Schema) (links []*link) {
	for _, s := range schemas {
		if l := b.links[s]; l != nil && !slices.Contains(links, l) {
			links = append(links, l)
		}
	}
	return links
}

// linksAfter returns the links that are next to take, once the pass has had ahead.
func (p *pass) linksAfter(ahead []*link) []*link {
	for i, l := range ahead {
		if !slices.Contains(p.waiting, l) {
			ahead[i] = p.links[l.to]
		}
	}
	return slices.DeleteFunc(ahead, func(l *link) bool { return l == nil })
}

// lastRelease returns the last name that the version had before it was replaced.
func (l *link) lastRelease() string {
	if len(l.Also) == 0 {
		return l.Name
	}
	return l.Also[len(l.Also)-1]
}

// outlasts reports whether the version of l was still current after that of other was replaced.
func (l *link) outlasts(other *link) bool {
	last := other.lastRelease()
	return last != l.lastRelease() && (last == l.Name || slices.Contains(l.Also, last))
}

// ofLaterReleases returns the links that must wait for another, but never all: the
// names of separate modules may contradict each other.
func ofLaterReleases(ahead []*link) (later []*link) {
	for _, l := range ahead {
		if slices.ContainsFunc(ahead, l.outlasts) {
			later = append(later, l)
		}
	}
	if len(later) == len(ahead) {
		return nil
	}
	return later
}
