package gen_test

import (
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
	difftest.Run(t, append(iterators, bodies...)...)
}
