package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/duffgen/duffgen/examples/dirwalk/walk"
)

const asProgram = "DIRWALK_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

var sample = fstest.MapFS{
	"a/b/c/d/deep": {},
	"a/b/file":     {},
	"a/empty":      {Mode: fs.ModeDir},
	"a/z":          {},
	"a.txt":        {},
	"two words/x":  {},
}

func byWalkDir(t *testing.T, fsys fs.FS) (paths []string) {
	err := fs.WalkDir(fsys, ".", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths[1:]
}

func TestEachProcessPrintsOnePath(t *testing.T) {
	dir, state := t.TempDir(), filepath.Join(t.TempDir(), "place")
	if err := os.CopyFS(dir, sample); err != nil {
		t.Fatal(err)
	}
	t.Setenv(asProgram, "1")
	// The last two runs find the end, and then the finished walk.
	for i, want := range append(byWalkDir(t, os.DirFS(dir)), "", "") {
		out, err := exec.Command(os.Args[0], "-n", "1", "-state", state, dir).Output()
		if got := strings.TrimSuffix(string(out), "\n"); got != want || err != nil {
			t.Fatalf("run %d printed %q, %v; want %q", i, got, err, want)
		}
	}
}

// A lockedFS refuses to open one path.
type lockedFS struct {
	inner  fs.FS
	locked string
}

func (l lockedFS) Open(name string) (fs.File, error) {
	if name == l.locked {
		return nil, fs.ErrPermission
	}
	return l.inner.Open(name)
}

func TestDeepFailureReachesTheCaller(t *testing.T) {
	all := byWalkDir(t, sample)
	want := all[:slices.Index(all, "a/b/c")+1]
	entries := make([]walk.Entry, len(all))
	n, err := walk.NewTree(lockedFS{sample, "a/b/c"}, ".").Fill(entries)
	samePath := func(entry walk.Entry, path string) bool { return entry.Path == path }
	if !errors.Is(err, fs.ErrPermission) || !slices.EqualFunc(entries[:n], want, samePath) {
		t.Errorf("got %v, %v; want %v, then the refusal", entries[:n], err, want)
	}
}
