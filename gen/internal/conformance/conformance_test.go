package conformance

import (
	"maps"
	"os"
	"testing"

	"golang.org/x/tools/txtar"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/verdicts.txtar")
	check(t, err)
	files, err := txtar.FS(archive)
	check(t, err)
	root := t.TempDir()
	check(t, os.CopyFS(root, files))
	programs, err := Find(root, ".")
	check(t, err)
	outcomes, err := Run(t.Context(), t.TempDir(), programs)
	check(t, err)

	got := map[string]string{}
	for _, o := range outcomes {
		if got[o.Program.Name] = string(o.Verdict); o.Verdict == SetApart {
			got[o.Program.Name] = o.Detail
		}
		// Six passes, of which the first has fuel.
		if o.Verdict == Passed && o.Pauses != 5 {
			t.Errorf("%s paused %d times, want 5", o.Program.Name, o.Pauses)
		}
	}
	want := map[string]string{
		"pauses": string(Passed), "differs": string(Wrong), "refused": string(Refused),
		"fails": failsNatively, "frames": examinesRuntime, "flags": needsFlags,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
