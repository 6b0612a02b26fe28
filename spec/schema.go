package spec

import (
	"encoding/json"
	"slices"
)

// JSONSchema returns the schema by which editors complete and check a spec.
func JSONSchema() []byte {
	root := fileKeys.schema()
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", "duffgen spec"
	data, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // a schema holds only strings, numbers and schemas
	}
	return append(data, '\n')
}

type types []string

// A schema is the part of JSON Schema that the keys need.
type schema struct {
	Dialect              string            `json:"$schema,omitempty"`
	Title                string            `json:"title,omitempty"`
	Description          string            `json:"description,omitempty"`
	Type                 types             `json:"type,omitempty"`
	Pattern              string            `json:"pattern,omitempty"`
	Minimum              int               `json:"minimum,omitempty"`
	Maximum              int               `json:"maximum,omitempty"`
	Items                *schema           `json:"items,omitempty"`
	MinItems             int               `json:"minItems,omitempty"`
	Required             []string          `json:"required,omitempty"`
	Properties           map[string]schema `json:"properties,omitempty"`
	PatternProperties    map[string]schema `json:"patternProperties,omitempty"`
	PropertyNames        *schema           `json:"propertyNames,omitempty"`
	Enum                 []string          `json:"enum,omitempty"`
	AdditionalProperties *bool             `json:"additionalProperties,omitempty"`
	AllOf                []schema          `json:"allOf,omitempty"`
	AnyOf                []schema          `json:"anyOf,omitempty"`
	Not                  *schema           `json:"not,omitempty"`
}

// oneOrList takes an item or a list of them.
func oneOrList(item schema) schema {
	either := item
	either.Type, either.Items = slices.Concat(item.Type, types{"array"}), &item
	return either
}

// mappingOf takes a mapping whose keys are the user's.
func mappingOf(key *schema, value schema) schema {
	return schema{Type: types{"object"}, PropertyNames: key, PatternProperties: map[string]schema{"": value}}
}

// giving matches a mapping in which all the named keys have a value.
func giving(names ...string) schema {
	s := schema{Required: names, Properties: map[string]schema{}}
	for _, name := range names {
		s.Properties[name] = schema{Not: &schema{Type: types{"null"}}}
	}
	return s
}

func (m mapping[T]) schema() schema {
	s := schema{Type: types{"object"}, Properties: map[string]schema{}, AdditionalProperties: new(false)}
	for _, k := range m.keys {
		property := k.value.schema
		property.Description = k.doc
		if k.required {
			s.Required = append(s.Required, k.name)
			if property.Items != nil {
				property.MinItems = 1
			}
		} else if property.Enum != nil {
			property = schema{Description: k.doc, AnyOf: []schema{k.value.schema, {Type: types{"null"}}}}
		} else {
			property.Type = slices.Concat(property.Type, types{"null"})
		}
		s.Properties[k.name] = property
		for _, other := range k.excludes {
			s.AllOf = append(s.AllOf, schema{Not: new(giving(k.name, other))})
		}
	}
	for _, name := range m.oneOf {
		given := giving(name)
		if s.Properties[name].Items != nil {
			given.Properties[name] = schema{Type: types{"array"}, MinItems: 1}
		}
		s.AnyOf = append(s.AnyOf, given)
	}
	return s
}
