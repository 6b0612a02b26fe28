package spec

import (
	"slices"
	"strings"
)

const (
	targetsDoc = "What to render: go, and also c. The Go is rendered either way."
	externDoc  = "Go signatures of the package's functions that C firmware supplies: readByte() (byte, bool)."
)

var knownTargets = []string{"go", "c"}

var targets = refined(textsOf(goList), oneOrList(listShape(types{"string"}, strings.Join(knownTargets, "|"), "")), func(r *reader, items []Text, into *[]Text) {
	*into = listed(items)
	for _, target := range *into {
		if !slices.Contains(knownTargets, target.Value) {
			r.errorf(target.Pos, "%q is not one of the targets %s", target.Value, strings.Join(knownTargets, " and "))
		}
	}
})

// TargetsC reports whether g, a generator of f, is also rendered as C. Its own
// targets stand in place of the file's.
func (f *File) TargetsC(g *Generator) bool {
	list := f.Targets
	if len(g.Targets) > 0 {
		list = g.Targets
	}
	return slices.ContainsFunc(list, func(target Text) bool { return target.Value == "c" })
}
