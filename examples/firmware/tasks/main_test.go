package main

import (
	"testing"

	"github.com/duffgen/duffgen/examples/firmware/board"
	"github.com/duffgen/duffgen/examples/firmware/board/boardtest"
)

// The presses are steady from 24 to 88 ms and from 162 to 187 ms, and are
// reported at the fifth steady sample. There are 168 primes below 1000.
func Example() {
	main()
	// Output:
	// 0 ms: led 1
	// 30 ms: led 0
	// 92 ms: held 64
	// 110 ms: led 1
	// 125 ms: primes 168
	// 140 ms: led 0
	// 191 ms: held 25
	// 220 ms: led 1
	// 240 ms: led 0
}

func TestBoardsAgreeWithGo(t *testing.T) {
	inGo, err := run(buttonSamples)
	if err != nil {
		t.Fatal(err)
	}
	boardtest.Prints(t, board.Firmware{Sources: []string{"c/main.c", "c/tasks.c"}, Recording: []byte(buttonSamples)}, inGo)
}
