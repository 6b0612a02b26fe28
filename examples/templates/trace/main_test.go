package main

import (
	"log"
	"slices"
	"strings"
	"testing"
)

func Example() {
	main()
	// Output:
	// countdown.duff.yaml:10: Countdown at count: yield 2
	// 2
	// countdown.duff.yaml:10: Countdown at count: yield 1
	// 1
	// countdown.duff.yaml:12: Countdown at launch: yield lift-off
	// lift-off
}

func TestEachWayOfRunningIsTraced(t *testing.T) {
	const want = "countdown.duff.yaml:10: Countdown at count: yield 1\ncountdown.duff.yaml:12: Countdown at launch: yield lift-off\n"
	log.SetFlags(0)
	for name, run := range map[string]func(g *Countdown){
		"Next": func(g *Countdown) {
			for range 3 {
				_, _ = g.Next()
			}
		},
		"Fill": func(g *Countdown) { _, _ = g.Fill(make([]string, 8)) },
		"All":  func(g *Countdown) { _ = slices.Collect(g.All()) },
		"Seq":  func(*Countdown) { _ = slices.Collect(CountdownSeq(1)) },
	} {
		var got strings.Builder
		log.SetOutput(&got)
		if run(NewCountdown(1)); got.String() != want {
			t.Errorf("%s traced:\n%s", name, &got)
		}
	}
}
