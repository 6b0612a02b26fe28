package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// itemsPerRun keeps a run near a millisecond, so that some escape being interrupted.
const itemsPerRun = 500_000

type variant struct{ machine, kind string }

type timing struct {
	// least is the fastest run's nanoseconds an item.
	least float64
	hash  uint32
}

// BenchmarkC reports the least of many short runs, which the timer program makes.
func BenchmarkC(b *testing.B) {
	if _, err := exec.LookPath("g++"); err != nil {
		b.Skip(err)
	}
	timings, err := timeMachines(b.Context(), b.TempDir(), 40)
	if err != nil {
		b.Fatal(err)
	}
	for _, v := range slices.SortedFunc(maps.Keys(timings), func(x, y variant) int { return cmp.Compare(x.machine+x.kind, y.machine+y.kind) }) {
		b.Run(v.machine+"/"+v.kind, func(b *testing.B) { b.ReportMetric(timings[v].least, "ns/op") })
	}
}

// timeMachines runs every variant on this computer, and checks that they agree.
func timeMachines(ctx context.Context, scratch string, rounds int) (map[variant]timing, error) {
	timer := filepath.Join(scratch, "timer")
	// With everything aligned, where the linker puts a function does not decide its time.
	compile := exec.CommandContext(ctx, "gcc", "-O2", "-std=c++20", "-falign-functions=64", "-falign-loops=64", "-o", timer,
		"c/machines.c", "c/features.c", "peers/by_hand.c", "peers/coroutines.cpp", "peers/timer.cpp", "-lstdc++")
	if out, err := compile.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the timer: %w\n%s", err, out)
	}
	out, err := exec.CommandContext(ctx, timer, strconv.Itoa(rounds), strconv.Itoa(itemsPerRun)).Output()
	if err != nil {
		return nil, fmt.Errorf("running the timer: %w", err)
	}
	timings := map[variant]timing{}
	for line := range strings.Lines(string(out)) {
		var v variant
		var run timing
		if _, err := fmt.Sscan(line, &v.machine, &v.kind, &run.least, &run.hash); err != nil {
			return nil, fmt.Errorf("reading the timer's %q: %w", line, err)
		}
		if best, timed := timings[v]; !timed || run.least < best.least {
			timings[v] = run
		}
		if run.hash != timings[variant{v.machine, "generated"}].hash {
			return nil, fmt.Errorf("%s: the %s variant gives other items than the generated one", v.machine, v.kind)
		}
	}
	return timings, nil
}
