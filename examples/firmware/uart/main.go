// Command uart reads frames from a recording of a serial line. c/main.c is the
// same program as firmware.
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"fmt"
	"log"
	"strings"

	"github.com/duffgen/duffgen/runtimelib"
)

// timeout is the longest silence inside a frame, in milliseconds.
const timeout = 20

// An arrival is a byte, and the milliseconds of silence before it.
type arrival struct{ silence, value byte }

// burst is bytes that follow a silence, a millisecond apart.
func burst(silence byte, bytes string) (line []arrival) {
	for _, b := range []byte(bytes) {
		line, silence = append(line, arrival{silence, b}), 1
	}
	return line
}

func demonstration() (line []arrival) {
	for _, bytes := range []string{"\x7e\x02hi\xdd\xf0", "noise", "\x7e\x02ho\xdd\xf0", "\x7e\x05cut", "\x7e\xff", "\x7e\x00\xe1\xf0"} {
		line = append(line, burst(100, bytes)...)
	}
	return line
}

var outcomes = [...]string{Good: "frame ", TooLong: "too long", BadCRC: "bad CRC", TimedOut: "timed out"}

// read describes each frame on the line.
func read(line []arrival) (string, error) {
	var report strings.Builder
	g := NewFrameReader()
	// show reports frames until the reader waits for a byte.
	show := func(frame Frame, err error) error {
		for ; err == nil; frame, err = g.Next() {
			if frame.Outcome != Good {
				frame.Len = 0
			}
			fmt.Fprintf(&report, "%s%x\n", outcomes[frame.Outcome], frame.Data[:frame.Len])
		}
		if err == runtimelib.ErrNeedInput {
			return nil
		}
		return err
	}
	err := show(g.Next())
	for _, next := range line {
		if err == nil && next.silence > timeout {
			err = show(g.Throw(ErrQuiet))
		}
		if err == nil {
			err = show(g.Send(next.value))
		}
	}
	return report.String(), err
}

func main() {
	report, err := read(demonstration())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(report)
}
