package spec_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/duffgen/duffgen/spec"
)

func ExampleParse() {
	file, err := spec.Parse("words.duff.yaml", []byte(`
generators:
  - name: Words
    yields: []byte
    body: yield(nil)
`))
	if err != nil {
		log.Fatal(err)
	}
	g := file.Generators[0]
	fmt.Println(g.Name.Value, "yields", g.Yields.Value, "on line", g.Yields.Pos.Line)
	// Output: Words yields []byte on line 4
}

func ExampleJSONSchema() {
	var schema struct {
		Properties map[string]struct{ Description string }
	}
	if err := json.Unmarshal(spec.JSONSchema(), &schema); err != nil {
		log.Fatal(err)
	}
	fmt.Println(schema.Properties["runtime"].Description)
	// Output: The import path of a private copy of runtimelib.
}
