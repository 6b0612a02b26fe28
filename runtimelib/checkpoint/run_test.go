package checkpoint_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/checkpoint"
	"github.com/duffgen/duffgen/runtimelib/checkpoint/internal/jobs"
)

var quiet = checkpoint.Logger(slog.New(slog.DiscardHandler))

func TestWhenItSaves(t *testing.T) {
	for name, c := range map[string]struct {
		options []checkpoint.Option
		want    []int
	}{
		"by default":      {nil, []int{0, 4, 8, 10}},
		"by count":        {[]checkpoint.Option{checkpoint.Every(3)}, []int{0, 3, 6, 9, 10}},
		"time is sooner":  {[]checkpoint.Option{checkpoint.Every(1000)}, []int{0, 4, 8, 10}},
		"by time":         {[]checkpoint.Option{checkpoint.Interval(2 * time.Second)}, []int{0, 7, 10}},
		"only at the end": {[]checkpoint.Option{checkpoint.Interval(0)}, []int{0, 10}},
		"all the time":    {[]checkpoint.Option{checkpoint.Interval(1)}, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				store, items, saves := newMemory(), 0, []int(nil)
				note := checkpoint.BeforeSave(func() error { saves = append(saves, items); return nil })
				must(t, checkpoint.Run(t.Context(), store, key, jobs.NewSquares(10), func(uint64, int) error {
					time.Sleep(300 * time.Millisecond)
					items++
					return nil
				}, append(c.options, note)...))
				if !slices.Equal(saves, c.want) || store.swaps != len(c.want) {
					t.Errorf("%d saves, at %v; want %v", store.swaps, saves, c.want)
				}
				if got := inspect(t, store); !got.Saved.Equal(time.Now()) {
					t.Errorf("saved at %v; want %v", got.Saved, time.Now())
				}
			})
		})
	}
}

func TestCancellingAtAnyItemRepeatsNone(t *testing.T) {
	for items := 1; items <= 10; items++ {
		store := newMemory()
		stopAfter(t, store, jobs.NewSquares(10), uint64(items))
		wantSavedAt(t, store, uint64(items))
		wantSquares(t, store, items, 10)
	}
}

func TestAContextThatHasEndedStartsNothing(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errBoom)
	store := newMemory()
	wantError(t, checkpoint.Run(ctx, store, key, jobs.NewSquares(3), refuse[int](t)), context.Canceled, errBoom)
	_, err := checkpoint.Inspect(t.Context(), store, key)
	wantError(t, err, checkpoint.ErrNotFound)
}

func TestAFailedSaveIsNotTakenForACleanCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	store := newMemory()
	store.failAt = 2
	err := checkpoint.Run(ctx, store, key, jobs.NewSquares(3), func(uint64, int) error { cancel(); return nil })
	if !errors.Is(err, checkpoint.ErrSave) || errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestAFinishedJobStaysFinishedUntilItIsDeleted(t *testing.T) {
	for _, store := range []checkpoint.Store{newMemory(), openDir(t, t.TempDir())} {
		wantSquares(t, store, 0, 5)
		before := inspect(t, store)
		g := jobs.NewSquares(99)
		must(t, checkpoint.Run(t.Context(), store, key, g, refuse[int](t)))
		if after := inspect(t, store); g.Result() != 30 || !after.Finished || after.Seq != 5 || !after.Saved.Equal(before.Saved) {
			t.Errorf("result %d, checkpoint %+v", g.Result(), after)
		}
		must(t, checkpoint.Delete(t.Context(), store, key))
		must(t, checkpoint.Delete(t.Context(), store, key))
		if err := checkpoint.Run(t.Context(), store, key, g, refuse[int](t)); err == nil || !strings.Contains(err.Error(), "needs a new generator") {
			t.Errorf("a spent generator: %v", err)
		}
		wantSquares(t, store, 0, 7)
	}
}

func TestTheFirstRunFixesTheParams(t *testing.T) {
	store := newMemory()
	wantError(t, checkpoint.Run(t.Context(), store, key, jobs.NewSquares(4), func(uint64, int) error { return errBoom }), errBoom)
	g := jobs.NewSquares(100)
	must(t, checkpoint.Run(t.Context(), store, key, g, discard))
	if g.Result() != 14 {
		t.Errorf("got %d", g.Result())
	}
}

// Each fault is set off at seq 6, with a save every 4 items.
func TestAFaultLeavesTheLastGoodCheckpoint(t *testing.T) {
	type scene struct {
		store         *memory
		cancel        func()
		before, flush error
	}
	for name, c := range map[string]struct {
		fault func(*scene) error
		want  []error
	}{
		"handler":        {func(*scene) error { return errBoom }, []error{checkpoint.ErrHandler, errBoom}},
		"handler on ctx": {func(s *scene) error { s.cancel(); return context.Canceled }, []error{checkpoint.ErrHandler, context.Canceled}},
		"handler's stop": {func(*scene) error { return runtimelib.ErrStopIteration }, []error{checkpoint.ErrHandler}},
		"flush":          {func(s *scene) error { s.flush = errBoom; return nil }, []error{checkpoint.ErrHandler, errBoom}},
		"generator":      {func(s *scene) error { s.before = errBoom; return nil }, []error{checkpoint.ErrGenerator, errBoom}},
		"store":          {func(s *scene) error { s.store.failAt = 3; return nil }, []error{checkpoint.ErrSave, errBoom}},
		"panic":          {func(*scene) error { panic(errBoom) }, []error{errBoom}},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			s := &scene{store: newMemory(), cancel: cancel}
			probe := &jobs.Probe{Before: func(int) error { return s.before }}
			g := jobs.NewGuarded(probe, 10)
			wantError(t, recovered(func() error {
				return checkpoint.Run(ctx, s.store, key, g, func(seq uint64, _ int) error {
					if seq == 6 {
						return c.fault(s)
					}
					return nil
				}, checkpoint.Every(4), checkpoint.Interval(0), checkpoint.BeforeSave(func() error { return s.flush }))
			}), c.want...)
			wantSavedAt(t, s.store, 4)
			if probe.Open != 0 || (probe.Deferred == 1) != (name == "generator") {
				t.Errorf("after the fault: %+v", probe)
			}

			s.before, probe.Deferred = nil, 0
			var items []int
			must(t, checkpoint.Run(t.Context(), s.store, key, g, func(seq uint64, i int) error {
				items = append(items, int(seq), i)
				return nil
			}))
			if want := []int{4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9}; !slices.Equal(items, want) || probe.Open != 0 || probe.Deferred != 1 {
				t.Errorf("went on with %v, %+v", items, probe)
			}
		})
	}
}

func recovered(f func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = r.(error)
		}
	}()
	return f()
}

func TestAPanicUnlocksTheKey(t *testing.T) {
	store := openDir(t, t.TempDir())
	probe := &jobs.Probe{Before: func(int) error { panic(errBoom) }}
	wantError(t, recovered(func() error {
		return checkpoint.Run(t.Context(), store, key, jobs.NewGuarded(probe, 3), discard)
	}), errBoom)
	wantSavedAt(t, store, 0)
	must(t, checkpoint.Delete(t.Context(), store, key))
}

func TestAGeneratorThatIsReplacedLetsGoOfItsResource(t *testing.T) {
	store, probe := newMemory(), &jobs.Probe{Before: func(int) error { return nil }}
	stopAfter(t, store, jobs.NewGuarded(probe, 5), 2)
	g := jobs.NewGuarded(probe, 5)
	_, err := g.Next()
	must(t, err)
	must(t, checkpoint.Run(t.Context(), store, key, g, discard))
	if probe.Open != 0 || probe.Deferred != 1 {
		t.Errorf("%+v", probe)
	}
}

func TestAnUnsavableValueLeavesTheLastGoodCheckpoint(t *testing.T) {
	store, g := newMemory(), jobs.NewHolder(10)
	wantError(t, checkpoint.Run(t.Context(), store, key, g, func(seq uint64, _ int) error {
		if seq == 3 {
			g.Held = make(chan int)
		}
		return nil
	}, checkpoint.Every(1)), checkpoint.ErrSave, runtimelib.ErrUnsavable)
	wantSavedAt(t, store, 3)
}

func TestAGeneratorThatWaitsForAReplyIsAnError(t *testing.T) {
	err := checkpoint.Run(t.Context(), newMemory(), key, jobs.NewAsk(), discard)
	wantError(t, err, checkpoint.ErrGenerator, runtimelib.ErrNeedInput)
	if !strings.Contains(err.Error(), "Ask#1, and Run sends no replies") {
		t.Error(err)
	}
}

func TestAComputationIsSavedAndCancelledWithoutYielding(t *testing.T) {
	const n = 20_000_000
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	store, g := newMemory(), jobs.NewSpin(n)
	wantError(t, checkpoint.Run(ctx, store, key, g, refuse[struct{}](t), checkpoint.Interval(1), checkpoint.BeforeSave(func() error {
		if g.Count > 0 {
			cancel()
		}
		return nil
	})), context.Canceled)
	saved, err := jobs.RestoreSpin(inspect(t, store).Snapshot)
	if err != nil || saved.Count == 0 || saved.Count == n {
		t.Fatalf("saved %+v, %v", saved, err)
	}
	must(t, checkpoint.Run(t.Context(), store, key, g, refuse[struct{}](t)))
	if g.Result() != n {
		t.Errorf("got %d", g.Result())
	}
}

func TestAPauseWithACauseIsRetriedWithBackoff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, failures, last := newMemory(), 0, time.Now()
		longest := []int{0, 1, 2, 4, 5, 5} // seconds
		probe := &jobs.Probe{Before: func(i int) error {
			if waited, most := time.Since(last), time.Duration(longest[failures])*time.Second; waited < most/2 || waited > most {
				t.Errorf("waited %v after %d failures", waited, failures)
			}
			if last = time.Now(); failures > 0 {
				wantSavedAt(t, store, uint64(i))
			}
			if failures = (failures + 1) % len(longest); failures > 0 {
				return errBoom
			}
			return nil
		}}
		var log strings.Builder
		must(t, checkpoint.Run(t.Context(), store, key, jobs.NewFlaky(probe, 3), discard, checkpoint.MaxAttempts(6),
			checkpoint.Backoff(time.Second, 5*time.Second), checkpoint.Logger(slog.New(slog.NewTextHandler(&log, nil)))))
		if text := log.String(); strings.Count(text, "error=boom") != 15 || !strings.Contains(text, "key=job-7 seq=2 attempt=5") {
			t.Error(text)
		}
	})
}

func TestRetriesEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, attempts := newMemory(), 0
		g := jobs.NewFlaky(&jobs.Probe{Before: func(i int) error {
			if i < 2 {
				return nil
			}
			attempts++
			return errBoom
		}}, 3)
		wantError(t, checkpoint.Run(t.Context(), store, key, g, discard, checkpoint.MaxAttempts(3), quiet), checkpoint.ErrGaveUp, errBoom)
		wantSavedAt(t, store, 2)

		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		start := time.Now()
		wantError(t, checkpoint.Run(ctx, store, key, g, refuse[int](t), checkpoint.Backoff(time.Hour, time.Hour), quiet), context.DeadlineExceeded)
		if attempts != 4 || time.Since(start) != time.Minute {
			t.Errorf("%d attempts, and the wait took %v", attempts, time.Since(start))
		}
	})
}

func TestASecondRunnerIsRefused(t *testing.T) {
	path := t.TempDir()
	store, second := openDir(t, path), jobs.NewSquares(2)
	must(t, checkpoint.Run(t.Context(), store, key, jobs.NewSquares(1), func(uint64, int) error {
		for _, s := range []checkpoint.Store{store, openDir(t, path)} {
			wantError(t, checkpoint.Run(t.Context(), s, key, second, refuse[int](t)), checkpoint.ErrBusy)
			wantError(t, checkpoint.Delete(t.Context(), s, key), checkpoint.ErrBusy)
			wantSavedAt(t, s, 0)
		}
		return checkpoint.Run(t.Context(), store, "another", second, discard)
	}))
	if second.Result() != 1 {
		t.Errorf("the refused generator gave %d", second.Result())
	}
}

func TestWithoutALockTheRunnerThatSavesLaterIsFenced(t *testing.T) {
	for _, store := range []checkpoint.Store{newMemory(), unlocked{openDir(t, t.TempDir())}} {
		wantError(t, checkpoint.Run(t.Context(), store, key, jobs.NewSquares(10), func(seq uint64, _ int) error {
			if seq == 2 {
				stopAfter(t, store, jobs.NewSquares(10), 7)
			}
			return nil
		}, checkpoint.Every(2)), checkpoint.ErrConflict)
		wantSquares(t, store, 7, 10)
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	store := newMemory()
	for name, option := range map[string]checkpoint.Option{
		"Every(-1)":         checkpoint.Every(-1),
		"Interval(-1ns)":    checkpoint.Interval(-1),
		"MaxAttempts(-1)":   checkpoint.MaxAttempts(-1),
		"Backoff(0s, 1ns)":  checkpoint.Backoff(0, 1),
		"Backoff(2ns, 1ns)": checkpoint.Backoff(2, 1),
	} {
		if err := checkpoint.Run(t.Context(), store, key, jobs.NewSquares(1), refuse[int](t), option); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
	wantError(t, checkpoint.Run(t.Context(), store, "", jobs.NewSquares(1), refuse[int](t)), checkpoint.ErrEmptyKey)
	wantError(t, checkpoint.Delete(t.Context(), store, ""), checkpoint.ErrEmptyKey)
	_, err := checkpoint.Inspect(t.Context(), store, "")
	wantError(t, err, checkpoint.ErrEmptyKey)
}
