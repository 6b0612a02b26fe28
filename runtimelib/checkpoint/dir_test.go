package checkpoint_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/duffgen/duffgen/runtimelib/checkpoint"
	"github.com/duffgen/duffgen/runtimelib/checkpoint/internal/jobs"
)

func TestAKeyIsANameAndNeverAPath(t *testing.T) {
	long := strings.Repeat("k", 100_000)
	keys := []string{
		"job", "Job", "JOB", "job ", "job.", "../x", "..", ".", "a/b", `a\b`, "a_b", "/x", `C:\x`, "a:b", "CON", "nul.txt",
		"a\x00b", "\xff", "\xfe", "\u00e9", "e\u0301", "-rf", "%s", "job.checkpoint", "job.lock", long, long + "2",
	}
	parent := t.TempDir()
	path := filepath.Join(parent, "jobs")
	store, folded := openDir(t, path), map[string]bool{}
	portable := regexp.MustCompile(`^\w[\w-]{0,63}-[0-9a-f]{32}\.checkpoint$`)
	for i, key := range keys {
		must(t, checkpoint.Run(t.Context(), store, key, jobs.NewSquares(i), discard))
		folder, name := filepath.Split(store.Path(key))
		if filepath.Clean(folder) != path || !portable.MatchString(name) || folded[strings.ToLower(name)] {
			t.Errorf("%.20q is in %s", key, store.Path(key))
		}
		folded[strings.ToLower(name)] = true
	}
	for i, key := range keys {
		if progress, err := checkpoint.Inspect(t.Context(), store, key); err != nil || progress.Seq != uint64(i) {
			t.Errorf("%.20q: %+v, %v", key, progress, err)
		}
	}
	wantFiles(t, parent, 1)
	wantFiles(t, path, len(keys))
	for _, key := range keys {
		must(t, checkpoint.Delete(t.Context(), store, key))
	}
	wantFiles(t, path, 0)
}

func TestOpenDir(t *testing.T) {
	t.Chdir(t.TempDir())
	store := openDir(t, "a/b/c")
	t.Chdir(t.TempDir())
	wantSquares(t, store, 0, 2)
	file := store.Path(key)
	for _, path := range []string{file, filepath.Dir(file), filepath.Dir(filepath.Dir(file))} {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v, %v", path, info, err)
		}
	}
	for _, path := range []string{"", file, filepath.Join(file, "below")} {
		if _, err := checkpoint.OpenDir(path); err == nil {
			t.Errorf("opened %q", path)
		}
	}
}

func TestDirComparesBeforeItChanges(t *testing.T) {
	ctx, store := t.Context(), openDir(t, t.TempDir())
	first, err := store.Swap(ctx, key, "", nil)
	must(t, err)
	_, err = store.Swap(ctx, key, "", []byte("lost"))
	wantError(t, err, checkpoint.ErrConflict)
	second, err := store.Swap(ctx, key, first, []byte("kept"))
	must(t, err)
	wantError(t, store.Remove(ctx, key, first), checkpoint.ErrConflict)
	if data, revision, err := store.Load(ctx, key); err != nil || string(data) != "kept" || revision != second {
		t.Errorf("loaded %q, %v", data, err)
	}
	must(t, store.Remove(ctx, key, second))
	_, err = store.Swap(ctx, key, second, nil)
	wantError(t, err, checkpoint.ErrConflict)
}

func TestConcurrentSwapsLoseNoUpdate(t *testing.T) {
	const writers, each = 4, 20
	for _, locked := range []bool{false, true} {
		ctx, store := t.Context(), openDir(t, t.TempDir())
		unlock := func() {}
		if locked {
			var err error
			unlock, err = store.Lock(ctx, key)
			must(t, err)
		}
		var group sync.WaitGroup
		for range writers {
			group.Go(func() {
				for done := 0; done < each; {
					data, revision, _ := store.Load(ctx, key)
					count, _ := strconv.Atoi(string(data))
					if _, err := store.Swap(ctx, key, revision, []byte(strconv.Itoa(count+1))); err == nil {
						done++
					} else if !errors.Is(err, checkpoint.ErrConflict) && !errors.Is(err, checkpoint.ErrBusy) {
						t.Error(err)
						return
					}
				}
			})
		}
		group.Wait()
		unlock()
		if data, _, err := store.Load(ctx, key); err != nil || string(data) != strconv.Itoa(writers*each) {
			t.Errorf("counted to %s, %v", data, err)
		}
	}
}

// The lock file is removed at each unlock, which must not let two holders in.
func TestALockHasOneHolder(t *testing.T) {
	path := t.TempDir()
	var holders, turns atomic.Int32
	var group sync.WaitGroup
	for range 4 {
		store := openDir(t, path)
		group.Go(func() {
			for turns.Load() < 1000 {
				unlock, err := store.Lock(t.Context(), key)
				if errors.Is(err, checkpoint.ErrBusy) {
					runtime.Gosched()
					continue
				} else if err != nil {
					t.Error(err)
					return
				}
				if turns.Add(1); holders.Add(1) != 1 {
					t.Error("two holders")
				}
				runtime.Gosched()
				holders.Add(-1)
				unlock()
				unlock()
			}
		})
	}
	group.Wait()
}

func TestARunnerWhoseLockFileIsDeletedIsStillFenced(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not delete an open file")
	}
	path := t.TempDir()
	store := openDir(t, path)
	wantError(t, checkpoint.Run(t.Context(), store, key, jobs.NewSquares(10), func(seq uint64, _ int) error {
		if seq == 2 {
			must(t, os.Remove(strings.TrimSuffix(store.Path(key), ".checkpoint")+".lock"))
			wantError(t, checkpoint.Run(t.Context(), store, key, jobs.NewSquares(10), refuse[int](t)), checkpoint.ErrBusy)
			stopAfter(t, openDir(t, path), jobs.NewSquares(10), 7)
		}
		return nil
	}, checkpoint.Every(2)), checkpoint.ErrConflict)
	wantSquares(t, store, 7, 10)
}
