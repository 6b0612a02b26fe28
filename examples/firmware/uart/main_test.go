package main

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/examples/firmware/board"
	"github.com/duffgen/duffgen/examples/firmware/board/boardtest"
)

var sources = []string{"c/main.c", "c/uart.c"}

func Example() {
	main()
	// Output:
	// frame 6869
	// bad CRC
	// timed out
	// too long
	// frame
}

func crcOf(bytes []byte) uint16 {
	crc := uint16(0xFFFF)
	for _, b := range bytes {
		crc = crc16(crc, b)
	}
	return crc
}

func TestCRCHasItsStandardCheckValue(t *testing.T) {
	if got := crcOf([]byte("123456789")); got != 0x29B1 {
		t.Errorf("got %#x, want 0x29b1", got)
	}
}

// noisyLine sends random frames, harms some, and says what a reader must make of them.
func noisyLine() (line []arrival, want string) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		payload := make([]byte, random.IntN(maxPayload+1))
		for i := range payload {
			payload[i] = byte(random.Uint32())
		}
		frame := append([]byte{startByte, byte(len(payload))}, payload...)
		frame = binary.BigEndian.AppendUint16(frame, crcOf(frame[1:]))
		sent := burst(timeout+1, string(frame))
		switch inside := 2 + random.IntN(len(sent)-2); random.IntN(5) {
		case 0:
			sent[inside].value ^= 1 << random.IntN(8)
			want += "bad CRC\n"
		case 1:
			sent = sent[:inside-random.IntN(2)]
			want += "timed out\n"
		case 2:
			sent = burst(timeout+1, string([]byte{startByte, maxPayload + 1}))
			want += "too long\n"
		default:
			sent[inside].silence = timeout
			want += fmt.Sprintf("frame %x\n", payload)
		}
		line = append(line, sent...)
	}
	return append(line, burst(timeout+1, "noise")...), want
}

func TestNoisyLine(t *testing.T) {
	line, want := noisyLine()
	inGo, err := read(line)
	if err != nil || inGo != want {
		t.Fatalf("Go read\n%s\nwith error %v, want\n%s", inGo, err, want)
	}
	var recording []byte
	for _, next := range line {
		recording = append(recording, next.silence, next.value)
	}
	boardtest.Prints(t, board.Firmware{Sources: sources, Recording: recording}, inGo)
}

// The firmware never saves or restores, so it must be no larger than when that
// code is not compiled at all.
func TestUnusedSnapshotCodeIsNotLinked(t *testing.T) {
	boardtest.Each(t, func(t *testing.T, b board.Board) {
		measure := func(flags ...string) (size board.Size, saves bool) {
			image := boardtest.Build(t, b, board.Firmware{Sources: sources, Flags: flags})
			size, err := image.Size(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			symbols, err := image.Symbols(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			for name := range symbols {
				saves = saves || strings.Contains(name, "_code") || strings.Contains(name, "_save") || strings.Contains(name, "_restore")
			}
			return size, saves
		}
		without, _ := measure("-DDUFF_NO_SNAPSHOTS")
		if size, saves := measure(); size != without || saves {
			t.Errorf("unused: takes %+v against %+v, has snapshot functions: %t", size, without, saves)
		}
		if size, saves := measure("-Wl,-u,frame_reader_save"); size.Flash <= without.Flash || !saves {
			t.Errorf("used: takes %+v against %+v, has snapshot functions: %t", size, without, saves)
		}
	})
}
