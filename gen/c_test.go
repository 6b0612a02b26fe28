package gen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/gen/internal/ctest"
	"github.com/duffgen/duffgen/gen/internal/difftest"
	"github.com/duffgen/duffgen/gen/internal/randprog"
)

// TestRandomProgramsInC compares the two targets. For a long run:
//
//	RANDPROG_COUNT=200 RANDPROG_SEED=1000 go test ./gen -run TestRandomProgramsInC -timeout 0
func TestRandomProgramsInC(t *testing.T) {
	ctest.Need(t, "cc")
	first, count := numberFromEnv(t, "RANDPROG_SEED", 1), numberFromEnv(t, "RANDPROG_COUNT", 12)
	for start, end := first, first+count; start < end; start += programsPerPackage {
		t.Run(fmt.Sprint("from", start), func(t *testing.T) {
			var sources []difftest.Source
			files := map[string]string{}
			for seed := start; seed < min(start+programsPerPackage, end); seed++ {
				features := randprog.Heapless
				if seed%3 == 0 {
					// Fuel can run out in a defer, and C cannot save a panic in flight.
					features = features&^randprog.Panics | randprog.Fuel
				}
				program := randprog.Generate(seed, features)
				name := strings.TrimSuffix(program.Name, ".yaml") + ".duff.yaml"
				files[name], sources = program.Text, append(sources, difftest.Source{Name: name, Text: program.Text})
			}
			t.Cleanup(func() {
				if t.Failed() {
					showSources(t, sources)
				}
			})
			ctest.Generate(t, files).Compare(t)
		})
	}
}

func writtenCases(t *testing.T, patterns ...string) *ctest.Batch {
	t.Helper()
	files := map[string]string{}
	for _, pattern := range patterns {
		sources, err := difftest.ReadSources("../testdata/c/" + pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, source := range sources {
			files[source.Name] = source.Text
		}
	}
	return ctest.Generate(t, files)
}

func TestWrittenCasesInC(t *testing.T) {
	ctest.Need(t, "cc")
	batch := writtenCases(t, "*.*")
	batch.Compare(t)
	t.Run("C++", batch.CompileHeadersAsCPlusPlus)
	for _, core := range []string{"cortex-m3", "cortex-m0"} {
		for _, level := range []string{"-Os", "-O0"} {
			t.Run(core+level, func(t *testing.T) { batch.LinkFreestanding(t, "arm-none-eabi-gcc", "-mthumb", "-mcpu="+core, level) })
		}
	}
	// An AVR has its floats in its C library, and no float64.
	t.Run("avr", func(t *testing.T) {
		writtenCases(t, "values.*", "control*").LinkFreestanding(t, "avr-gcc", "-mmcu=atmega2560", "-Os")
	})
}
