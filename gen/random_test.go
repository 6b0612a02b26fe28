package gen_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/duffgen/duffgen/gen/internal/difftest"
	"github.com/duffgen/duffgen/gen/internal/randprog"
)

const (
	programsPerBuild = 250
	// A package that fails to build is tried again a program at a time, so it is kept small.
	programsPerPackage = 25
)

// TestRandomPrograms compares random programs with their machines. For a long run:
//
//	RANDPROG_COUNT=5000 RANDPROG_SEED=1000 go test ./gen -run TestRandomPrograms -timeout 0
//
// RANDPROG_FEATURES narrows the programs, as in Go,-Panics,-Bodies.
func TestRandomPrograms(t *testing.T) { compareRandom(t, "Go") }

// TestRandomOnFuel does the same for programs with preempt.
func TestRandomOnFuel(t *testing.T) { compareRandom(t, "Preemptible") }

func compareRandom(t *testing.T, defaultFeatures string) {
	t.Helper()
	test := t.Name()
	first, count := numberFromEnv(t, "RANDPROG_SEED", 1), numberFromEnv(t, "RANDPROG_COUNT", 12)
	featureList := cmp.Or(os.Getenv("RANDPROG_FEATURES"), defaultFeatures)
	features, err := randprog.ParseFeatures(featureList)
	if err != nil {
		t.Fatal("RANDPROG_FEATURES:", err)
	}
	for start, end := first, first+count; start < end; start += programsPerBuild {
		t.Run(fmt.Sprint("from", start), func(t *testing.T) {
			var sources []difftest.Source
			for seed := start; seed < min(start+programsPerBuild, end); seed++ {
				program := randprog.Generate(seed, features)
				group := fmt.Sprint("group", (seed-start)/programsPerPackage)
				sources = append(sources, difftest.Source{Name: program.Name, Text: program.Text, Group: group, Unvetted: true})
			}
			t.Cleanup(func() {
				if t.Failed() {
					showSources(t, sources)
					t.Logf("to run seedN alone: RANDPROG_SEED=N RANDPROG_COUNT=1 RANDPROG_FEATURES=%s go test ./gen -run %s", featureList, test)
				}
			})
			difftest.Run(t, sources...)
		})
	}
}

// showSources prints a lone program, and saves a batch.
func showSources(t *testing.T, sources []difftest.Source) {
	t.Helper()
	if len(sources) == 1 {
		t.Logf("%s:\n%s", sources[0].Name, sources[0].Text)
		return
	}
	dir, err := os.MkdirTemp("", "randprog") //nolint:usetesting // it is to outlive the test
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range sources {
		if err := os.WriteFile(filepath.Join(dir, source.Name), []byte(source.Text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Log("the programs are in", dir)
}

func numberFromEnv(t *testing.T, name string, otherwise uint64) uint64 {
	t.Helper()
	text := os.Getenv(name)
	if text == "" {
		return otherwise
	}
	number, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return number
}
