// Command tasks blinks an LED, debounces a button and counts primes, all on one
// main loop. c/main.c is the same program as firmware.
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"fmt"
	"log"
	"strings"

	"github.com/duffgen/duffgen/runtimelib"
)

// buttonSamples has the button's level for each millisecond: two presses that
// bounce, and a glitch between them.
var buttonSamples = open(20) + "#_#_" + held(60) + "_#_#" + open(40) + "##" + open(30) + "#_" + held(25) + open(53)

func open(ms int) string { return strings.Repeat("_", ms) }
func held(ms int) string { return strings.Repeat("#", ms) }

// The simulated hardware. A pass of the main loop takes a millisecond.
var (
	clock   uint32
	button  bool
	console strings.Builder
)

func millis() uint32   { return clock }
func buttonDown() bool { return button }

func setLED(on bool) {
	if on {
		report("led", 1)
	} else {
		report("led", 0)
	}
}

func report(what string, value uint32) { fmt.Fprintf(&console, "%d ms: %s %d\n", clock, what, value) }

// run gives each task one turn for each sample, and returns what they reported.
func run(samples string) (string, error) {
	console.Reset()
	blink, presses, primes := NewBlink(30, 80), NewPresses(), NewCountPrimes(1000)
	counting := true
	for clock = 0; int(clock) < len(samples); clock++ {
		button = samples[clock] == '#'
		if _, err := blink.Next(); err != runtimelib.ErrPaused {
			return "", err
		}
		if ms, err := presses.Next(); err == nil {
			report("held", ms)
		}
		primes.SetFuel(50)
		if _, err := primes.Next(); counting && err == runtimelib.ErrStopIteration {
			report("primes", uint32(primes.Result()))
			counting = false
		}
	}
	err := blink.Close()
	return console.String(), err
}

func main() {
	events, err := run(buttonSamples)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(events)
}
