package drive

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"time"
)

// A case that passes either limit is taken to be running away.
const (
	timeLimit   = 20 * time.Second
	memoryLimit = 1 << 30
)

// DoingPrefix starts the lines of standard error that say what is being run.
const DoingPrefix = "difftest is at: "

// A Report is the verdict on one case.
type Report struct {
	// Difference is empty if the machine behaved as the native run did.
	Difference string
	// Snapshots holds one snapshot per suspension.
	Snapshots [][]byte
	// FuelLeft holds the fuel after each step of the runs on fuel.
	FuelLeft []int
	// Native is the transcript of the uninterrupted native run.
	Native []string
	// Moves are all that the machine was seen to make.
	Moves []Move
}

// Main compares the cases that the arguments name, and prints a Report for each.
func Main() {
	debug.SetMaxStack(memoryLimit / 4)
	out := json.NewEncoder(os.Stdout)
	for _, name := range os.Args[1:] {
		done := make(chan struct{})
		go watch(done)
		report := Compare(Natives[name], Machines[name], func(doing string) { fmt.Fprintln(os.Stderr, DoingPrefix+doing) })
		close(done)
		if err := out.Encode(report); err != nil {
			panic(err)
		}
	}
}

// Compare drives both sides of a case in every way that applies to it.
func Compare(native Native, machine Machine, announce func(doing string)) Report {
	c := comparison{native: native, machine: machine, announce: announce, moves: map[Move]bool{}}
	var report Report
	announce("native run")
	for _, st := range c.nativeRun(interruption{}) {
		report.Native = append(report.Native, strings.TrimPrefix(st.String(), "Next -> "))
	}
	if err := c.run(); err != nil {
		report.Difference = err.Error()
	}
	report.Snapshots, report.FuelLeft = c.snapshots, c.fuelLeft
	report.Moves = slices.Collect(maps.Keys(c.moves))
	return report
}

// watch ends the process, with every goroutine's stack, if a case runs away.
func watch(done <-chan struct{}) {
	deadline, tick := time.After(timeLimit), time.Tick(50*time.Millisecond)
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for {
		select {
		case <-done:
			return
		case <-deadline:
			debug.SetTraceback("all")
			panic("the case hangs")
		case <-tick:
			if metrics.Read(heap); heap[0].Value.Uint64() > memoryLimit {
				debug.SetTraceback("all")
				panic("the case allocates without end")
			}
		}
	}
}
