package gen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/gen/internal/difftest"
)

func TestDifferential(t *testing.T) {
	iterators, err := difftest.ReadSources("../testdata/cases/*.go")
	if err != nil {
		t.Fatal(err)
	}
	bodies, err := difftest.ReadSources("../testdata/bodies/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	difftest.Run(t, slices.Concat(iterators, bodies, []difftest.Source{largeCases()})...)
}

// largeCases have enough points to be cut into parts, with locals that are set
// in one part and read after control has been through another. Few of the points
// are reached, since each is compared in many ways.
func largeCases() difftest.Source {
	var padding strings.Builder
	for i := range 150 {
		fmt.Fprintf(&padding, "if n == %d { v := &[]int{n}; yield(-n); trace(*v, twice(n)); return }; ", 5+20*i)
	}
	const text = `fragments:
  - name: twice
    params: a int
    returns: int
    body: yield(a); yield(a + 1); return 2 * a
generators:
  - name: CaseLoopThroughParts
    yields: int
    body: |
      n, unsaved, saved := 0, 10, "a"
      for n < 3000 {
          unsaved += n
          trace(unsaved)
          if n%1000 == 3 {
              yield(len(saved))
              saved += "b"
          }
          PADDING
          if n++; n%1000 > 4 {
              n += 995
          }
      }
  - name: CasePanicAcrossParts
    yields: int
    body: |
      n := 2805
      defer func() { trace(n); n = recover().(int) }()
      defer func() { panic(twice(n)) }()
      PADDING
`
	return difftest.Source{Name: "large.duff.yaml", Text: strings.ReplaceAll(text, "PADDING", padding.String())}
}
