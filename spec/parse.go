package spec

import (
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/duffgen/duffgen/spec/diag"
)

// Suffix ends the name of every spec.
const Suffix = ".duff.yaml"

// JSONSchema describes a spec to editors.
func JSONSchema() []byte { return []byte(`{"type": "object", "required": ["generators"]}` + "\n") }

// Parse reads the spec in data. Its error is a diag.List.
func Parse(path string, data []byte) (*File, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal(data, &doc); err != nil || len(doc.Content) == 0 {
		return nil, diag.List{{Pos: diag.Pos{File: path, Line: 1, Col: 1}, Message: "not a YAML document"}}
	}
	lines := strings.Split(string(data), "\n")
	get := func(n *yaml.Node, key string) *yaml.Node {
		for i := 0; i+1 < len(n.Content); i += 2 {
			if n.Content[i].Value == key {
				return n.Content[i+1]
			}
		}
		return &yaml.Node{}
	}
	text := func(n *yaml.Node) Text {
		if n.Kind == 0 {
			return Text{}
		}
		pos := diag.Pos{File: path, Line: n.Line, Col: n.Column}
		if n.Style == yaml.LiteralStyle && n.Line < len(lines) {
			pos.Line++
			pos.Col = len(lines[n.Line]) - len(strings.TrimLeft(lines[n.Line], " ")) + 1
		}
		o, offset := &origin{value: n.Value}, 0
		for i, line := range strings.SplitAfter(n.Value, "\n") {
			o.marks = append(o.marks, mark{offset, pos.Line + i, pos.Col})
			offset += len(line)
		}
		return Text{Value: n.Value, Pos: pos, origin: o}
	}
	list := func(n *yaml.Node) (texts []Text) {
		if n.Kind == yaml.ScalarNode {
			t := text(n).TrimSpace()
			if strings.HasPrefix(t.Value, "(") && strings.HasSuffix(t.Value, ")") {
				t = t.Slice(1, len(t.Value)-1)
			}
			return []Text{t}
		}
		for _, item := range n.Content {
			texts = append(texts, text(item))
		}
		return texts
	}
	fragments := func(n *yaml.Node) (all []*Fragment) {
		for _, n := range get(n, "fragments").Content {
			all = append(all, &Fragment{text(get(n, "name")), list(get(n, "params")), text(get(n, "returns")), text(get(n, "body"))})
		}
		return all
	}
	root := doc.Content[0]
	f := &File{Path: path, Package: text(get(root, "package")), Runtime: text(get(root, "runtime")), Declarations: text(get(root, "declarations")), Fragments: fragments(root)}
	for _, t := range list(get(root, "imports")) {
		if i := strings.Index(t.Value, " "); i > 0 {
			f.Imports = append(f.Imports, Import{t.Slice(0, i), t.Slice(i+1, len(t.Value))})
		} else {
			f.Imports = append(f.Imports, Import{Path: t})
		}
	}
	for _, n := range get(root, "generators").Content {
		g := &Generator{
			Name: text(get(n, "name")), Doc: text(get(n, "doc")), Params: list(get(n, "params")), Env: list(get(n, "env")),
			State: list(get(n, "state")), Yields: text(get(n, "yields")), Receives: text(get(n, "receives")),
			Returns: text(get(n, "returns")), Body: text(get(n, "body")), Func: text(get(n, "func")),
			Fragments: fragments(n), InProcess: get(n, "snapshot").Value == "false",
		}
		_ = get(n, "maxDepth").Decode(&g.MaxDepth)
		if i := strings.Index(g.Name.Value, "["); i > 0 {
			g.TypeParams, g.Name = g.Name.Slice(i, len(g.Name.Value)), g.Name.Slice(0, i)
		}
		f.Generators = append(f.Generators, g)
	}
	return f, nil
}
