package runtimelib

import (
	"slices"
	"testing"
)

type padded struct {
	small  uint8
	text   string
	inner  [70]uint16
	unsent int
}

func TestUsedEndsAtTheLastValueThatIsNotZero(t *testing.T) {
	known := newCatalog(MachineOf[padded](nil, 1, 0, func(t *Table) {
		DescribeArray[[70]uint16, uint16](t)
		DescribePartial(t, func(p *padded) []Field {
			return []Field{FieldAt(t, "small", &p.small), FieldAt(t, "text", &p.text), FieldAt(t, "inner", &p.inner)}
		})
	}))
	for want := 0; want <= 2500; want++ {
		octets := make([]byte, 2500)
		if want > 0 {
			octets[want-1] = 1
		}
		if got := used(known.types[(*byte)(nil)], firstOf(octets), len(octets)); got != want {
			t.Fatalf("%d bytes are used, want %d", got, want)
		}
	}
	for want := 1; want <= 70; want++ {
		// Neither a field that is not saved nor an empty string's pointer counts.
		rows := slices.Repeat([]padded{{}, {unsent: 1}, {}, {}, {text: "text"[:0]}}, 20)
		rows[want-1].inner[want-1] = 256
		if got := used(known.root, firstOf(rows), len(rows)); got != want {
			t.Fatalf("%d structs are used, want %d", got, want)
		}
	}
}
