package main

import (
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/duffgen/duffgen/runtimelib"
)

// grow adds a random tree, of names that sort on both sides of the slash.
func grow(r *rand.Rand, tree fstest.MapFS, dir string, depth int) fstest.MapFS {
	for _, name := range []string{"a", "a.txt", "a0", "b"} {
		name = path.Join(dir, name)
		switch choice := r.IntN(5); {
		case choice < 2:
			tree[name] = &fstest.MapFile{Data: []byte{byte(choice)}}
		case choice < 4 && depth > 0:
			tree[name] = &fstest.MapFile{Mode: fs.ModeDir}
			grow(r, tree, name, depth-1)
		}
	}
	return tree
}

// byLookup compares the trees as maps, with no walk.
func byLookup(before, after fstest.MapFS) map[string]Kind {
	changes := map[string]Kind{}
	for name, was := range before {
		if is := after[name]; is == nil {
			changes[name] = Removed
		} else if is.Mode != was.Mode || !slices.Equal(is.Data, was.Data) {
			changes[name] = Modified
		}
	}
	for name := range after {
		if before[name] == nil {
			changes[name] = Added
		}
	}
	return changes
}

func TestRestoredAtEveryChange(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 50 {
		before, after := grow(r, fstest.MapFS{}, ".", 3), grow(r, fstest.MapFS{}, ".", 3)
		got := map[string]Kind{}
		for g := NewDiff(before, after); ; {
			change, err := g.Next()
			if errors.Is(err, runtimelib.ErrStopIteration) {
				break
			}
			if err != nil || got[change.Path] != "" {
				t.Fatalf("got %v, %v after %v", change, err, got)
			}
			got[change.Path] = change.Kind

			snapshot, err := g.MarshalBinary()
			if err != nil {
				t.Fatal(err)
			}
			if g, err = RestoreDiff(before, after, snapshot); err != nil {
				t.Fatal(err)
			}
		}
		if want := byLookup(before, after); !maps.Equal(got, want) {
			t.Fatalf("got %v\nwant %v", got, want)
		}
	}
}

func TestMissingTreeIsAnError(t *testing.T) {
	missing := os.DirFS(filepath.Join(t.TempDir(), "missing"))
	if change, err := NewDiff(fstest.MapFS{"a": {}}, missing).Next(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, %v", change, err)
	}
}
