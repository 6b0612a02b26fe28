package diag_test

import (
	"errors"
	"fmt"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

func ExampleList() {
	_, err := spec.Parse("g.duff.yaml", []byte("generators:\n  - name: G\n    bdoy: yield(1)\n"))
	var findings diag.List
	if errors.As(err, &findings) {
		for _, finding := range findings {
			fmt.Println(finding.Pos.Line, finding.Pos.Col, finding.Message, finding.Notes)
		}
	}
	// Output: 3 5 a generator has no key "bdoy" [did you mean body?]
}
