// Package golden holds snapshots that every build must open, on any architecture.
package golden

import (
	"bytes"
	"encoding/hex"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

var update = flag.Bool("update", false, "replace the snapshots")

type generator interface {
	Next() (string, error)
	MarshalBinary() ([]byte, error)
	UnmarshalBinary([]byte) error
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func world(name string) *World { return &World{name, []*Room{{0}, {1}}} }

// Each generator is saved at its first yield, and shows its variables at the second.
var cases = map[string]struct {
	make func() generator
	want string
}{
	"integers": {
		func() generator { return NewIntegers() },
		"-300 -8 -16000 1073741824 -4611686018427387904 true 300 200 60000 2147483648 9223372036854775808 7",
	},
	"flat": {
		func() generator { return NewFlat() },
		"1.5 -2.25 (1+2i) (3-4i) né [-1 0 1073741824] [[1 2] [3 400]] [{1 x 1099511627776} {0  0}]\n",
	},
	"sharing": {
		func() generator { return NewSharing() },
		"true 20 [9 0] 6 [{0  0} {0  5}] [0.5 -1] map[a:10 b:2 c:3] true false",
	},
	"standard": {
		func() generator { return NewStandard(must(time.LoadLocation("America/New_York"))) },
		"2024-03-09 17:00:00.000000005 +0000 UTC 2024-03-11 12:00:00.000000005 -0400 EDT " +
			"2024-03-09 18:00:00.000000005 +0100 X -3541774862152233910272 192.0.2.1 built <nil> abc\n",
	},
	"dynamic":   {func() generator { return NewDynamic() }, `[<nil> 1 s 2.5 {1 p 2} {}] true true "declined\ntoo" 7 7`},
	"recursive": {func() generator { return NewRecursive() }, "3210"},
	"nested":    {func() generator { return NewNested(world("home"), world("away")) }, "home true\naway true\n{0 2 0} true(closed)"},
}

func TestGolden(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			fresh, restored := c.make(), c.make()
			must(fresh.Next())
			saved := must(fresh.MarshalBinary())
			if *update {
				var text []byte
				for line := range slices.Chunk(saved, 32) {
					text = append(hex.AppendEncode(text, line), '\n')
				}
				if err := os.WriteFile(name+".hex", text, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			golden := must(hex.DecodeString(strings.Join(strings.Fields(string(must(os.ReadFile(name+".hex")))), "")))
			if err := restored.UnmarshalBinary(golden); err != nil {
				t.Fatal(err)
			}
			for how, g := range map[string]generator{"fresh": fresh, "restored": restored} {
				if data := must(g.MarshalBinary()); !bytes.Equal(data, golden) {
					t.Errorf("%s: saved as\n%x, want\n%x", how, data, golden)
				}
				if got := must(g.Next()); got != c.want {
					t.Errorf("%s: got %q, want %q", how, got, c.want)
				}
			}
		})
	}
}
