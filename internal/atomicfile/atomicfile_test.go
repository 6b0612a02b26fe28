package atomicfile

import (
	"errors"
	"os"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want || err != nil {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestFailureChangesNothing(t *testing.T) {
	for _, blocked := range []string{"kept/below-a-file", "folder"} {
		t.Chdir(t.TempDir())
		must(t, Write("kept", []byte("old")), Write("folder/file", []byte{}))
		var p Plan
		must(t, p.Set("kept", []byte("new")), p.Set("added", []byte("new")))
		if append(p, Change{Path: blocked, New: []byte("new")}).Apply() == nil {
			t.Fatalf("wrote %s", blocked)
		}
		wantContent(t, "kept", "old")
		if entries, _ := os.ReadDir("."); len(entries) != 2 {
			t.Errorf("left behind: %v", entries)
		}
	}
}

func TestUnchangedFilesAreNotPlanned(t *testing.T) {
	t.Chdir(t.TempDir())
	var p Plan
	must(t, Write("same", []byte("x")), Write("empty", []byte{}))
	must(t, p.Set("same", []byte("x")), p.Set("empty", []byte{}), p.Set("absent", nil))
	if len(p) != 0 {
		t.Errorf("planned %v", p)
	}
}

func TestKeepsLinkAndMode(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("secret", []byte("old"), 0o600))
	if err := os.Symlink("secret", "link"); err != nil {
		t.Skip(err)
	}
	before, err := os.Stat("secret")
	must(t, err, Write("link", []byte("new")))
	wantContent(t, "secret", "new")
	if after, err := os.Stat("secret"); err != nil || after.Mode() != before.Mode() {
		t.Errorf("the mode changed: %v, %v", after, err)
	}
}
