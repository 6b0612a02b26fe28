package features

import (
	"iter"
	"math/rand/v2"
	"slices"
	"testing"
)

// A way consumes one feature's whole sequence, from making the iterator on, and
// returns a digest of the items.
type way struct {
	feature, name string
	digest        func(in []int) int
}

var (
	batch [256]int
	sink  int
)

// mix depends on the order of the items, and costs little.
func mix(digest, v int) int { return digest*3 + v }

func pull(seq iter.Seq[int]) (digest int) {
	next, stop := iter.Pull(seq)
	defer stop()
	for v, ok := next(); ok; v, ok = next() {
		digest = mix(digest, v)
	}
	return digest
}

var sendWays = []way{
	{"Send", "Next", func(in []int) (digest int) {
		g := NewSend(in)
		for v, err := g.Next(); err == nil; v, err = g.Send(v & 7) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Send", "Written", func(in []int) (digest int) {
		w := &writtenSend{in: in}
		for v, ok := w.send(0); ok; v, ok = w.send(v & 7) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Send", "Pull", func(in []int) (digest int) {
		reply := 0
		next, stop := iter.Pull(pushedSend(in, &reply))
		defer stop()
		for v, ok := next(); ok; v, ok = next() {
			digest, reply = mix(digest, v), v&7
		}
		return digest
	}},
}

var allWays = slices.Concat(ways, sendWays)

// numbers repeats a short random run, so that a time is of the code, and not of
// mispredicted branches.
func numbers(n int) []int {
	random := rand.New(rand.NewPCG(9, 9))
	run := make([]int, 64)
	for i := range run {
		run[i] = random.IntN(1 << (4 + random.IntN(16)))
	}
	return slices.Repeat(run, n/len(run)+1)[:n]
}

func TestAllWaysGiveTheSameItems(t *testing.T) {
	for _, size := range []int{0, 1, 8, 9, 1000} {
		want := map[string]int{}
		for _, w := range slices.Backward(allWays) { // so that plain Go comes first
			got := w.digest(numbers(size))
			if _, known := want[w.feature]; !known {
				want[w.feature] = got
			}
			if got != want[w.feature] {
				t.Errorf("%s by %s differs on %d numbers", w.feature, w.name, size)
			}
		}
	}
}

func BenchmarkSmall(b *testing.B) { benchmarkWays(b, numbers(8)) }
func BenchmarkLarge(b *testing.B) { benchmarkWays(b, numbers(1<<14)) }

func benchmarkWays(b *testing.B, in []int) {
	items := map[string]int{"Send": len(in)}
	for feature, seq := range map[string]func([]int) iter.Seq[int]{
		"Plain": pushedPlain, "Fragments": pushedFragments, "Recursion": pushedRecursion, "Delegation": pushedDelegation, "Foreign": pushedForeign,
		"Pipeline": pushedPipeline, "Defers": pushedDefers, "Generics": pushedGenerics[int], "Fuel": pushedFuel,
	} {
		items[feature] = len(slices.Collect(seq(in)))
	}
	for _, w := range allWays {
		b.Run(w.feature+"/"+w.name, func(b *testing.B) {
			for b.Loop() {
				sink += w.digest(in)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*items[w.feature]), "ns/item")
		})
	}
}
