package behaviour

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/gen/internal/behaviour/far"
	"github.com/duffgen/duffgen/runtimelib"
)

type fuelled[T any] interface {
	runtimelib.Generator[T]
	runtimelib.Preemptible
	runtimelib.Savable
}

// step gives g fuel, and checks what Next reports and leaves.
func step[T any](t *testing.T, g fuelled[T], fuel int, want error, left int) T {
	t.Helper()
	g.SetFuel(fuel)
	item, err := g.Next()
	if !errors.Is(err, want) || g.Fuel() != left {
		t.Fatalf("on fuel %d: got %v with %d left, want %v with %d", fuel, err, g.Fuel(), want, left)
	}
	return item
}

func TestWhatEachModeSpends(t *testing.T) {
	const own, inSpin, inAdd, jumps, calls, consumed = 3, 30, 200, 2, 4, 3000
	for name, c := range map[string]struct {
		g interface {
			fuelled[struct{}]
			Result() int
		}
		spends int
	}{
		"manual":        {NewWorkManual(), consumed},
		"loops":         {NewWorkLoops(), own + inSpin + inAdd + jumps + consumed},
		"calls":         {NewWorkCalls(), own + inSpin + inAdd + jumps + 2*calls + consumed},
		"opaque callee": {NewWorkOpaque(), own + inAdd + jumps},
		"manual callee": {NewWorkManualCallee(), own + inAdd + jumps + consumed},
		"opaque method": {NewWorkMethod(), own + inSpin + jumps + consumed},
		"loops callee":  {NewWorkRaised(), inAdd + consumed},
	} {
		t.Run(name, func(t *testing.T) {
			step(t, c.g, 10000, runtimelib.ErrStopIteration, 10000-c.spends)
			if got, want := c.g.Result(), work(); got != want {
				t.Errorf("got %d, want %d", got, want)
			}
		})
	}
	step(t, NewApart(), 10, runtimelib.ErrStopIteration, 7)
}

func TestFuelIntrinsics(t *testing.T) {
	g := NewGauge()
	seen := []int{step(t, g, 5, nil, 5)}
	step(t, g, 1, runtimelib.ErrPaused, 0)
	seen = append(seen, step(t, g, 1, nil, 1)) // the other 99 are not owed
	step(t, g, 9, runtimelib.ErrPaused, 9)
	seen = append(seen, step(t, g, 8, nil, 8), step(t, g, 50, nil, 7))
	if want := []int{5, 1, 8, 7}; !slices.Equal(seen, want) {
		t.Errorf("fuel() gave %v, want %v", seen, want)
	}
}

func TestNoFuelMakesNoProgress(t *testing.T) {
	var log far.Log
	g := NewChain(&log, 0)
	for _, fuel := range []int{0, -1, -runtimelib.MaxFuel - 1, 0} {
		step(t, g, fuel, runtimelib.ErrPaused, 0)
	}
	wantLines(t, log.Lines, "enters 0")
	step(t, g, 1, runtimelib.ErrPaused, 0)
	wantLines(t, log.Lines, "enters 0", "pass 0")
}

func TestFuelIsNotSaved(t *testing.T) {
	g := NewMeter(3)
	fresh := g.Fuel()
	step(t, g, 10, nil, 7)
	data := save(t, g)
	g.SetFuel(1)
	restored, err := RestoreMeter(data)
	must(t, err)
	if !slices.Equal(data, save(t, g)) || fresh != runtimelib.MaxFuel || restored.Fuel() != runtimelib.MaxFuel {
		t.Errorf("fuel changes the snapshot, or starts at %d, or is restored as %d", fresh, restored.Fuel())
	}
}

func TestNestedGeneratorsShareOneTank(t *testing.T) {
	const items, cost = 4, 12
	for _, way := range []string{"delegate", "held", "far", "range", "far range", "All", "Next", "Fill"} {
		t.Run(way, func(t *testing.T) {
			for _, fuel := range []int{1, 2, 5, 100} {
				g := NewTank(way, items)
				g.SetFuel(fuel)
				var got []int
				pauses := 0
				for v, err := g.Next(); !errors.Is(err, runtimelib.ErrStopIteration) && pauses <= cost; v, err = g.Next() {
					if !errors.Is(err, runtimelib.ErrPaused) {
						must(t, err)
						got = append(got, v)
						continue
					}
					pauses++
					g, err = RestoreTank(save(t, g))
					must(t, err)
					g.SetFuel(fuel)
				}
				if spent := (pauses+1)*fuel - g.Fuel(); spent != cost || pauses != (cost-1)/fuel || !slices.Equal(got, []int{0, 1, 2, 3}) {
					t.Errorf("on fuel %d: yielded %v, paused %d times and spent %d, want %d", fuel, got, pauses, spent, cost)
				}
			}
		})
	}
}

// Wherever fuel runs out, each level that was entered runs the whole of its defer.
func TestEndingAPausedChain(t *testing.T) {
	for _, mode := range []string{"loops", "calls"} {
		for _, method := range []string{"Close", "Throw"} {
			for fuel := 1; ; fuel++ {
				var log far.Log
				var g fuelled[struct{}] = NewChain(&log, 2)
				if mode == "calls" {
					g = NewChainByCalls(&log, 2)
				}
				g.SetFuel(fuel)
				if _, err := g.Next(); !errors.Is(err, runtimelib.ErrPaused) {
					break
				}
				must(t, g.UnmarshalBinary(save(t, g)))
				before := slices.Clone(log.Lines)
				if method == "Close" {
					must(t, g.Close())
				} else if err := throwOnFuel(t, g); !errors.Is(err, errThrown) {
					t.Errorf("%s, Throw after %d: got %v", mode, fuel, err)
				}
				want := slices.DeleteFunc(before, func(line string) bool { return strings.HasPrefix(line, "leaves") })
				for _, line := range slices.Backward(slices.Clone(want)) {
					if depth, ok := strings.CutPrefix(line, "enters "); ok {
						want = append(want, "leaves "+depth, "leaves "+depth)
					}
				}
				if !slices.Equal(log.Lines, want) {
					t.Errorf("%s, %s after %d:\ngot  %q\nwant %q", mode, method, fuel, log.Lines, want)
				}
			}
		}
	}
}

// throwOnFuel throws, and runs the defers a unit at a time, restoring at each pause.
func throwOnFuel(t *testing.T, g fuelled[struct{}]) error {
	t.Helper()
	g.SetFuel(0)
	_, err := g.Throw(errThrown)
	for errors.Is(err, runtimelib.ErrPaused) {
		must(t, g.UnmarshalBinary(save(t, g)))
		g.SetFuel(1)
		_, err = g.Next()
	}
	return err
}

func TestSetEnvBetweenSteps(t *testing.T) {
	var first, second, native far.Log
	g := NewChain(&first, 1)
	step(t, g, 3, runtimelib.ErrPaused, 0)
	g.SetEnv(&second)
	step(t, g, 5, runtimelib.ErrStopIteration, 0)
	chain(&native, 1)
	cut := slices.Index(native.Lines, "pass 3")
	wantLines(t, first.Lines, native.Lines[:cut]...)
	wantLines(t, second.Lines, native.Lines[cut:]...)
}

func TestClosingAnIteratorOnFuel(t *testing.T) {
	var atYield, atPause, native far.Log
	for range evens(&native) {
		break
	}
	g := NewEvens(&atYield)
	step(t, g, 2, nil, 0)
	must(t, g.Close())
	wantLines(t, atYield.Lines, native.Lines...)

	g = NewEvens(&atPause)
	step(t, g, 1, runtimelib.ErrPaused, 0)
	must(t, g.Close())
	wantLines(t, atPause.Lines, "deferred")
}

func TestCallsOfIteratorsSpendFuel(t *testing.T) {
	const calls = 1<<4 - 1
	g := NewHarvest(3)
	step(t, g, 2*calls-1, runtimelib.ErrPaused, 0)
	step(t, g, 5, runtimelib.ErrStopIteration, 4)
	if g.Result() != harvest(3) {
		t.Errorf("got %d, want %d", g.Result(), harvest(3))
	}
}
