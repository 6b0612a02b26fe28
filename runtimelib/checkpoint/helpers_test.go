package checkpoint_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strconv"
	"sync"
	"testing"

	"github.com/duffgen/duffgen/runtimelib/checkpoint"
	"github.com/duffgen/duffgen/runtimelib/checkpoint/internal/jobs"
)

const key = "job-7"

var errBoom = errors.New("boom")

// memory is a Store with compare-and-swap and no lock.
type memory struct {
	mu        sync.Mutex
	values    map[string][]byte
	revisions map[string]checkpoint.Revision
	swaps     int
	failAt    int // the number of the swap that fails
}

func newMemory() *memory {
	return &memory{values: map[string][]byte{}, revisions: map[string]checkpoint.Revision{}}
}

func (m *memory) Load(_ context.Context, key string) ([]byte, checkpoint.Revision, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.revisions[key] == "" {
		return nil, "", checkpoint.ErrNotFound
	}
	return bytes.Clone(m.values[key]), m.revisions[key], nil
}

func (m *memory) Swap(ctx context.Context, key string, old checkpoint.Revision, data []byte) (checkpoint.Revision, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch m.swaps++; {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case m.swaps == m.failAt:
		return "", errBoom
	case m.revisions[key] != old:
		return "", checkpoint.ErrConflict
	}
	m.values[key], m.revisions[key] = bytes.Clone(data), checkpoint.Revision(strconv.Itoa(m.swaps))
	return m.revisions[key], nil
}

func (m *memory) Remove(_ context.Context, key string, old checkpoint.Revision) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.revisions[key] != old {
		return checkpoint.ErrConflict
	}
	delete(m.values, key)
	delete(m.revisions, key)
	return nil
}

// unlocked hides a store's Lock.
type unlocked struct{ checkpoint.Store }

func openDir(t testing.TB, path string) *checkpoint.Dir {
	t.Helper()
	dir, err := checkpoint.OpenDir(path)
	must(t, err)
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, targets ...error) {
	t.Helper()
	for _, target := range targets {
		if !errors.Is(err, target) {
			t.Fatalf("got %v, want %v", err, target)
		}
	}
}

func inspect(t testing.TB, store checkpoint.Store) checkpoint.Progress {
	t.Helper()
	progress, err := checkpoint.Inspect(context.Background(), store, key)
	must(t, err)
	return progress
}

func wantSavedAt(t testing.TB, store checkpoint.Store, seq uint64) {
	t.Helper()
	if got := inspect(t, store); got.Seq != seq || got.Finished {
		t.Fatalf("saved at %d, finished %v; want %d, unfinished", got.Seq, got.Finished, seq)
	}
}

func discard[T any](uint64, T) error { return nil }

func refuse[T any](t testing.TB) func(uint64, T) error {
	return func(seq uint64, _ T) error {
		t.Errorf("the handler was given item %d", seq)
		return errBoom
	}
}

// stopAfter runs g until the job has had that many items, and cancels it.
func stopAfter[T any](t testing.TB, store checkpoint.Store, g checkpoint.Generator[T], items uint64) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	wantError(t, checkpoint.Run(ctx, store, key, g, func(seq uint64, _ T) error {
		if seq+1 == items {
			cancel()
		}
		return nil
	}), context.Canceled)
}

// wantSquares runs a job of n squares to its end, and checks that it goes on at from.
func wantSquares(t testing.TB, store checkpoint.Store, from, n int) {
	t.Helper()
	g, next := jobs.NewSquares(n), from
	must(t, checkpoint.Run(t.Context(), store, key, g, func(seq uint64, square int) error {
		if seq != uint64(next) || square != next*next {
			t.Fatalf("item %d is %d; want item %d", seq, square, next)
		}
		next++
		return nil
	}))
	if want := (n - 1) * n * (2*n - 1) / 6; next != n || g.Result() != want {
		t.Fatalf("ended at %d with %d; want %d with %d", next, g.Result(), n, want)
	}
}

func wantFiles(t testing.TB, path string, want int) {
	t.Helper()
	entries, err := os.ReadDir(path)
	if err != nil || len(entries) != want {
		t.Fatalf("the folder holds %v, %v; want %d files", entries, err, want)
	}
}

// padding is not zero, which a snapshot would leave out.
func padding(size int) []byte { return bytes.Repeat([]byte{'x'}, size) }
