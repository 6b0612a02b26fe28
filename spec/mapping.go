package spec

import (
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/duffgen/duffgen/spec/diag"
)

// A mapping describes the keys that make a T.
type mapping[T any] struct {
	noun string
	keys []key[T]
	// oneOf lists keys of which one is required.
	oneOf []string
}

type key[T any] struct {
	name, doc string
	required  bool
	// excludes lists the keys that would have no effect beside this one.
	excludes []string
	value    value[T]
}

// needsItems reports whether an empty list after k is as good as no k.
func (m mapping[T]) needsItems(k key[T]) bool {
	return k.required || slices.Contains(m.oneOf, k.name) && k.value.schema.Items != nil
}

// An entry is one key of a YAML mapping with its value.
type entry struct{ key, value *yaml.Node }

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// entries returns each key of n once, followed by those that << merges in.
func (r *reader) entries(n *yaml.Node) []entry {
	var own []entry
	var merged []*yaml.Node
	seen := map[string]*yaml.Node{}
	for pair := range slices.Chunk(n.Content, 2) {
		e := entry{resolve(pair[0]), resolve(pair[1])}
		switch first := seen[e.key.Value]; {
		case e.key.Kind != yaml.ScalarNode:
			r.reportShape(e.key, "a key", "a name")
		case first != nil:
			r.errorf(r.nodePos(pair[0]), "%s: is given twice", e.key.Value).
				Notef("the first is on line %d; an item of a list starts with a dash", first.Line)
		case e.key.ShortTag() == "!!merge":
			merged = itemsOf(e.value)
		default:
			own = append(own, e)
		}
		if seen[e.key.Value] == nil {
			seen[e.key.Value] = e.key
		}
	}
	for _, other := range merged {
		if other.Kind != yaml.MappingNode {
			r.reportShape(other, "<<", "a mapping")
			continue
		}
		for _, e := range r.entries(other) {
			if seen[e.key.Value] == nil {
				seen[e.key.Value] = e.key
				own = append(own, e)
			}
		}
	}
	return own
}

// read fills into from n. A key with an empty value counts as left out.
func (m mapping[T]) read(r *reader, n *yaml.Node, into *T) {
	if n.Kind != yaml.MappingNode {
		r.reportShape(n, m.noun, "a mapping").Notef(`write each key as "name: value"; %s`, m.listing())
		return
	}
	given := map[string]*yaml.Node{}
	// A key that was misspelled or refused is not reported again as missing.
	meant := map[string]bool{}
	for _, e := range r.entries(n) {
		i := slices.IndexFunc(m.keys, func(k key[T]) bool { return k.name == e.key.Value })
		switch {
		case r.gaveUp():
			return
		case i < 0:
			meant[m.reportUnknown(r, e.key, n)] = true
		case isNull(e.value):
		case m.needsItems(m.keys[i]) && e.value.Kind == yaml.SequenceNode && len(e.value.Content) == 0:
		default:
			given[e.key.Value], meant[e.key.Value] = e.key, true
			m.keys[i].value.read(r, e.key.Value+":", e.value, into)
		}
	}
	for _, k := range m.keys {
		if k.required && !meant[k.name] {
			r.errorf(r.nodePos(n), "%s needs %s:", m.noun, k.name).Notef("%s: %s", k.name, k.doc)
		}
		for _, other := range k.excludes {
			if given[k.name] != nil && given[other] != nil {
				r.errorf(r.nodePos(given[other]), "%s: cannot stand beside %s:", other, k.name).
					Notef("remove one of them; %s: is on line %d", k.name, given[k.name].Line)
			}
		}
	}
	if len(m.oneOf) > 0 && !slices.ContainsFunc(m.oneOf, func(name string) bool { return meant[name] }) {
		r.errorf(r.nodePos(n), "%s needs %s:", m.noun, strings.Join(m.oneOf, ": or "))
	}
}

// reportUnknown returns the key that was probably meant.
func (m mapping[T]) reportUnknown(r *reader, name, parent *yaml.Node) string {
	finding := r.errorf(r.nodePos(name), "%s has no key %q", m.noun, name.Value)
	nearest := diag.Suggest(name.Value, m.names())
	switch _, elsewhere := r.forms[name.Value]; {
	case elsewhere:
		finding.Notef("%s: belongs at another level; check its indentation", name.Value)
	case nearest != "":
		finding.Notef("did you mean %s?", nearest)
		return nearest
	case parent.Style&yaml.FlowStyle != 0:
		finding.Notef("between { and } a comma ends a value: put Go text with commas in single quotes")
	}
	finding.Notef("%s", m.listing())
	return ""
}

func (m mapping[T]) names() []string {
	var names []string
	for _, k := range m.keys {
		names = append(names, k.name)
	}
	return names
}

func (m mapping[T]) listing() string {
	return "the keys of " + m.noun + " are " + strings.Join(m.names(), ", ")
}

// forms returns the forms of m's keys and of all keys below them.
func (m mapping[T]) forms() map[string]form {
	forms := map[string]form{}
	for _, k := range m.keys {
		maps.Copy(forms, k.value.below)
		forms[k.name] = k.value.form
	}
	return forms
}
