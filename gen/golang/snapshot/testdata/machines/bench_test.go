package machines

import (
	"fmt"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

func bulk(numbers, records int) *Bulk {
	g := &Bulk{suspended, make([]int64, numbers), make([]record, records)}
	for i := range g.numbers {
		g.numbers[i] = int64(i) * 1e6
	}
	for i := range g.records {
		g.records[i] = record{int64(i), fmt.Sprint("name ", i), fmt.Sprint(i, "@example.com"), float64(i)}
	}
	return g
}

func BenchmarkRoundTrip(b *testing.B) {
	run := func(name string, build func() runtimelib.Savable) {
		b.Run(name, func(b *testing.B) {
			g := build()
			data := save(b, g)
			b.ReportAllocs()
			for b.Loop() {
				data, _ = g.AppendBinary(data[:0])
				if err := g.UnmarshalBinary(data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("three", func() runtimelib.Savable { return &Three{suspended, 1000, 2000, 3} })
	run("4KiB", func() runtimelib.Savable { return bulk(512, 0) })
	run("1MiB", func() runtimelib.Savable { return bulk(1<<17, 0) })
	run("records", func() runtimelib.Savable { return bulk(0, 1000) })
	for _, n := range []int{1e5, 1e6} {
		run(fmt.Sprint("nodes/", n), func() runtimelib.Savable { return linked(n) })
		run(fmt.Sprint("frames/", n), func() runtimelib.Savable { return deep(n) })
		run(fmt.Sprint("slices/", n), func() runtimelib.Savable { return overlapping(n) })
	}
}
