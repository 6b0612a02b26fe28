package bench

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

func carry(buf []byte, from, to runtimelib.Savable) ([]byte, error) {
	data, err := from.AppendBinary(buf)
	if err != nil {
		return nil, err
	}
	return data, to.UnmarshalBinary(data)
}

func sampleTrips() map[string]trip[float64] {
	source, target := NewSamples(), NewSamples()
	return map[string]trip[float64]{
		"Msgp": msgpSamples, "Protobuf": protoSamples, "CBOR": cborTrip[float64], "Gob": gobTrip[float64],
		"Generated": func(buf []byte, from []float64) ([]byte, []float64, error) {
			source.Values = from
			data, err := carry(buf, source, target)
			return data, target.Values, err
		},
	}
}

func recordTrips() map[string]trip[Record] {
	source, target := NewRecords(), NewRecords()
	return map[string]trip[Record]{
		"Msgp": msgpRecords, "Protobuf": protoRecords, "CBOR": cborTrip[Record], "Gob": gobTrip[Record],
		"Generated": func(buf []byte, from []Record) ([]byte, []Record, error) {
			source.Rows = from
			data, err := carry(buf, source, target)
			return data, target.Rows, err
		},
	}
}

func samples(bytes int) []float64 {
	values, random := make([]float64, bytes/8), rand.New(rand.NewPCG(1, 2))
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return values
}

func records(n int) []Record {
	rows := make([]Record, n)
	for i := range rows {
		rows[i] = Record{int64(i), fmt.Sprint("name ", i), fmt.Sprint(i, "@example.com"), float64(i) / 3}
	}
	return rows
}

func measureTrips[T comparable](b *testing.B, trips map[string]trip[T], from []T) {
	for _, name := range slices.Sorted(maps.Keys(trips)) {
		b.Run(name, func(b *testing.B) {
			trip := trips[name]
			data, to, err := trip(nil, from)
			for b.Loop() {
				data, to, err = trip(data[:0], from)
			}
			if err != nil || !slices.Equal(to, from) {
				b.Fatal("the state did not come back: ", err)
			}
			b.ReportMetric(float64(len(data)), "bytes")
		})
	}
}

func BenchmarkState4KiB(b *testing.B)    { measureTrips(b, sampleTrips(), samples(4<<10)) }
func BenchmarkState1MiB(b *testing.B)    { measureTrips(b, sampleTrips(), samples(1<<20)) }
func BenchmarkStateRecords(b *testing.B) { measureTrips(b, recordTrips(), records(1000)) }

// graphs make a generator that holds n of something, and one to restore it into.
var graphs = map[string]func(n int) (from, to runtimelib.Savable){
	"Nodes": func(n int) (from, to runtimelib.Savable) {
		g := NewLinked()
		for i := range n {
			g.Head = &Node{Value: i, Right: g.Head}
		}
		return g, NewLinked()
	},
	"Frames": func(n int) (from, to runtimelib.Savable) {
		g := NewFrames(n)
		_, _ = g.Next()
		return g, NewFrames(0)
	},
	"Slices": func(n int) (from, to runtimelib.Savable) {
		g, all := NewWindows(), make([]int, n+8)
		g.Views = make([][]int, n)
		// Windows that come in order would be merged as they are met.
		for i, at := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
			all[at], g.Views[i] = at, all[at:at+8:at+8]
		}
		return g, NewWindows()
	},
}

func BenchmarkGraph(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(graphs)) {
		for _, n := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				from, to := graphs[name](n)
				data, err := carry(nil, from, to)
				for b.Loop() {
					data, err = carry(data[:0], from, to)
				}
				if err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}
