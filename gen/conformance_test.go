package gen_test

import (
	"errors"
	"flag"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/gen/internal/conformance"
)

var (
	conformanceMatch   = flag.String("conformance", "", "run the programs of Go's test suite whose names match this `regexp`, in place of a sample")
	conformanceFolders = flag.String("conformance.folders", ".,ken", "the `folders` of GOROOT/test to read")
	conformanceKeep    = flag.String("conformance.keep", "", "work in this `folder`, and keep it")
)

// conformanceSample is quick to build and run, and covers much of the language.
const conformanceSample = `^(closure2|const8|deferprint|range3|recover1|reorder2|sizeof|switch|ken/rob2)$`

func TestConformance(t *testing.T) {
	t.Parallel()
	sampled, pattern := *conformanceMatch == "", *conformanceMatch
	if sampled {
		pattern = conformanceSample
	}
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		t.Fatal(err)
	}
	root, err := conformance.GoRoot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	programs, err := conformance.Find(filepath.Join(root, "test"), strings.Split(*conformanceFolders, ",")...)
	if sampled && errors.Is(err, fs.ErrNotExist) {
		t.Skipf("this Go installation has no test suite: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	programs = slices.DeleteFunc(programs, func(p *conformance.Program) bool { return !wanted.MatchString(p.Name) })
	dir := *conformanceKeep
	if dir == "" {
		dir = t.TempDir()
	}
	outcomes, err := conformance.Run(t.Context(), dir, programs)
	if err != nil {
		t.Fatal(err)
	}

	names := map[string][]string{}
	var eligible, passed, paused, pauses int
	for _, o := range outcomes {
		group := string(o.Verdict)
		switch eligible++; o.Verdict {
		case conformance.SetApart:
			eligible--
			group += ": " + o.Detail
		case conformance.Passed:
			passed, paused, pauses = passed+1, paused+min(o.Pauses, 1), pauses+o.Pauses
		case conformance.Refused:
			t.Logf("%s was %s:\n%s", o.Program.Name, o.Verdict, o.Detail)
		case conformance.Crashed, conformance.Unbuilt, conformance.Wrong:
			t.Errorf("%s %s:\n%s", o.Program.Name, o.Verdict, o.Detail)
		}
		names[group] = append(names[group], o.Program.Name)
	}
	for _, group := range slices.Sorted(maps.Keys(names)) {
		t.Logf("%d %s: %s", len(names[group]), group, strings.Join(names[group], " "))
	}
	t.Logf("%d of %d eligible programs passed; %d of them paused, %d times in all", passed, eligible, paused, pauses)
	if passed*100 < eligible*98 {
		t.Error("fewer than 98% passed")
	}
	if pauses == 0 {
		t.Error("no program paused")
	}
}
