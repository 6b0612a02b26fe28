package spec

import "gopkg.in/yaml.v3"

// A Migration is one entry of migrate.
type Migration struct {
	From   Text
	Points []PointMove
	Keep   []Text
	// In names the function for whose frames Body runs; by default the root.
	In   Text
	Body Text
}

// A PointMove is one entry of points.
type PointMove struct{ From, To Text }

var migrationKeys = mapping[Migration]{
	noun: "a migrate entry",
	keys: []key[Migration]{
		{name: "from", required: true, doc: "The frozen version whose snapshots the entry carries to the version after it.",
			value: field(trimmed, func(m *Migration) *Text { return &m.From })},
		{name: "points", doc: "For each old point that has moved, the new one; none gives up the snapshots that stand there.",
			value: field(pointMoves, func(m *Migration) *[]PointMove { return &m.Points })},
		{name: "keep", doc: "What has changed while its saved value still holds: variables, Type.Field, or types whose constants have changed.",
			value: field(keptNames, func(m *Migration) *[]Text { return &m.Keep })},
		{name: "in", doc: "The fragment or helper for each of whose frames the body runs. By default it runs once, for the generator itself.",
			value: field(trimmed, func(m *Migration) *Text { return &m.In })},
		{name: "body", doc: "Go statements that set the new variables, by name, from old.NAME and old.Point.",
			value: field(textOf(goLines), func(m *Migration) *Text { return &m.Body })},
	},
}

var trimmed = refined(textOf(goLine), anyText, func(_ *reader, text Text, into *Text) { *into = text.TrimSpace() })

var keptNames = refined(textsOf(goList), anyTexts, func(_ *reader, items []Text, into *[]Text) { *into = listed(items) })

var pointMoves = value[[]PointMove]{schema: mappingOf(nil, anyText), read: func(r *reader, what string, n *yaml.Node, into *[]PointMove) {
	if n.Kind != yaml.MappingNode {
		r.reportShape(n, what, "a mapping").Notef("write it as {old: new}")
		return
	}
	name := textOf(goLine)
	for _, e := range r.entries(n) {
		var move PointMove
		name.read(r, "an old point", e.key, &move.From)
		name.read(r, "the new point for "+e.key.Value, e.value, &move.To)
		*into = append(*into, move)
	}
}}
