package spec_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/duffgen/duffgen/spec"
)

func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(spec.JSONSchema()))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("spec.json", document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("spec.json")
}

func validate(t *testing.T, schema *jsonschema.Schema, text string) error {
	t.Helper()
	var value any
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return schema.Validate(value)
}

func TestSchemaOnWholeSpecs(t *testing.T) {
	schema := compileSchema(t)
	if err := validate(t, schema, fixture(t, "orders.duff.yaml")); err != nil {
		t.Error(err)
	}
	for _, c := range refusals(t) {
		if strings.HasPrefix(c.name, "shape/") && validate(t, schema, c.text) == nil {
			t.Errorf("the schema accepts %s", c.name)
		}
	}
}

// keysOf returns the keys of each kind of mapping, by the path to it.
func keysOf(schema *jsonschema.Schema, at string, into map[string]*jsonschema.Schema) map[string]*jsonschema.Schema {
	for name, key := range schema.Properties {
		into[at+"/"+name] = key
		if item, ok := key.Items.(*jsonschema.Schema); ok {
			keysOf(item, at+"/"+name, into)
		}
	}
	return into
}

func TestEveryKeyIsDescribed(t *testing.T) {
	var manual []byte
	for _, page := range []string{"spec.md", "upgrades.md"} {
		text, err := os.ReadFile("../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, text...)
	}
	keys := keysOf(compileSchema(t), "", map[string]*jsonschema.Schema{})
	if keys["/lexers/migrate/from"] == nil {
		t.Error("the walk stops short")
	}
	for at, key := range keys {
		if name := at[strings.LastIndex(at, "/")+1:]; key.Description == "" || !bytes.Contains(manual, []byte("| `"+name+"` |")) {
			t.Errorf("%s lacks a description, or a row in the manual", at)
		}
	}
}
