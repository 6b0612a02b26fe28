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

func generatorKeys(schema *jsonschema.Schema) map[string]*jsonschema.Schema {
	return schema.Properties["generators"].Items.(*jsonschema.Schema).Properties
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

func TestSchemaAgreesWithParseOnEveryKey(t *testing.T) {
	schema := compileSchema(t)
	compare := func(text string) {
		_, err := spec.Parse(path, []byte(text))
		if invalid := validate(t, schema, text); (err == nil) != (invalid == nil) {
			t.Errorf("%s\nParse: %v\nschema: %v", text, err, invalid)
		}
	}
	values := []string{"", "word", "é_1", "'a b'", "'a, b'", "'G[T]'", "[]", "[a, b]", "[null]", "{a: b}", "[{name: f, body: x}]", "[{name: f}]"}
	for _, value := range values {
		for key := range schema.Properties {
			if key == "generators" {
				compare("generators: " + value)
			} else {
				compare("generators: [{name: G, func: F}]\n" + key + ": " + value)
			}
		}
		for key := range generatorKeys(schema) {
			for _, others := range [][]string{{"name", "body"}, {"name", "func"}} {
				text := "generators:\n- " + key + ": " + value + "\n"
				for _, other := range others {
					if other != key {
						text += "  " + other + ": x\n"
					}
				}
				compare(text)
			}
		}
	}
	for _, value := range []string{"true", "false", "'true'", "1", "0", "-1", "2147483647", "2147483648", "1.5"} {
		compare("generators: [{name: G, func: F, snapshot: " + value + "}]")
		compare("generators: [{name: G, func: F, maxDepth: " + value + "}]")
	}
}

func TestEveryKeyIsDescribed(t *testing.T) {
	manual, err := os.ReadFile("../docs/spec.md")
	if err != nil {
		t.Fatal(err)
	}
	schema := compileSchema(t)
	for _, keys := range []map[string]*jsonschema.Schema{schema.Properties, generatorKeys(schema)} {
		for name, key := range keys {
			if key.Description == "" || !bytes.Contains(manual, []byte("| `"+name+"` |")) {
				t.Errorf("%s lacks a description, or a row in docs/spec.md", name)
			}
		}
	}
}
