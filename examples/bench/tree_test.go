package bench

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
)

// A walk returns the sum of the first n values of a tree, in order.
type walk struct {
	name string
	sum  func(root *Node, n int) int
}

var walkByHand = walk{"Lowered", func(root *Node, n int) (sum int) {
	g := &loweredWalk{n: root}
	for range n {
		v, _ := g.Next()
		sum += v
	}
	return sum
}}

var peerWalks = []walk{
	{"Pull", func(root *Node, n int) int {
		return pull(func(yield func(int) bool) { root.Walk(yield) }, n)
	}},
	{"NestedSeq", func(root *Node, n int) (sum int) {
		for v := range root.All() {
			if sum, n = sum+v, n-1; n == 0 {
				break
			}
		}
		return sum
	}},
	{"Recursion", func(root *Node, n int) (sum int) {
		root.Walk(func(v int) bool {
			sum, n = sum+v, n-1
			return n > 0
		})
		return sum
	}},
	walkByHand,
}

var generatedWalks = []walk{
	{"Fragment", func(root *Node, n int) (sum int) {
		g := NewWalkFragment(root)
		for range n {
			v, _ := g.Next()
			sum += v
		}
		return sum
	}},
	{"Func", func(root *Node, n int) (sum int) {
		g := NewWalkFunc(root)
		for range n {
			v, _ := g.Next()
			sum += v
		}
		return sum
	}},
	{"YieldFrom", func(root *Node, n int) (sum int) {
		g := NewWalkDelegating(root)
		for range n {
			v, _ := g.Next()
			sum += v
		}
		return sum
	}},
}

var allWalks = slices.Concat(peerWalks, generatedWalks)

// balanced holds the numbers from low to high.
func balanced(low, high int) *Node {
	if low > high {
		return nil
	}
	mid := (low + high) / 2
	return &Node{Left: balanced(low, mid-1), Value: mid, Right: balanced(mid+1, high)}
}

// leftChain holds 1 to depth; a walk has all of it on its stack at once.
func leftChain(depth int) (root *Node) {
	for i := range depth {
		root = &Node{Left: root, Value: i + 1}
	}
	return root
}

// rightChain holds 1 to depth; every call of a walk is a tail call.
func rightChain(depth int) (root *Node) {
	for i := range depth {
		root = &Node{Value: depth - i, Right: root}
	}
	return root
}

const (
	treeSize = 1<<14 - 1
	maxChain = 1_000_000
)

func BenchmarkTree(b *testing.B) { benchmarkWalks(b, allWalks, balanced(1, treeSize), treeSize) }

func BenchmarkLeftChain(b *testing.B)  { benchmarkChains(b, leftChain) }
func BenchmarkRightChain(b *testing.B) { benchmarkChains(b, rightChain) }

func benchmarkChains(b *testing.B, chain func(depth int) *Node) {
	b.Helper()
	walks := append([]walk{walkByHand}, generatedWalks...)
	for _, depth := range []int{10, 1000, maxChain} {
		b.Run(fmt.Sprint(depth), func(b *testing.B) { benchmarkWalks(b, walks, chain(depth), depth) })
	}
}

// benchmarkWalks makes whole walks, setup included, and reports the costs per item.
func benchmarkWalks(b *testing.B, walks []walk, root *Node, size int) {
	b.Helper()
	for _, w := range walks {
		b.Run(w.name, func(b *testing.B) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			b.ResetTimer()
			items := 0
			for ; items < b.N; items += size {
				sink += w.sum(root, size)
			}
			b.StopTimer()
			runtime.ReadMemStats(&after)
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(items), "ns/op")
			b.ReportMetric(float64(after.Mallocs-before.Mallocs)/float64(items), "allocs/op")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(items), "B/op")
		})
	}
}

func TestWalksAreInOrder(t *testing.T) {
	const size = 100
	for _, root := range []*Node{balanced(1, size), leftChain(size), rightChain(size)} {
		for _, w := range allWalks {
			for n := 1; n <= size; n++ {
				if got, want := w.sum(root, n), n*(n+1)/2; got != want {
					t.Fatalf("%s: %d items sum to %d, want %d", w.name, n, got, want)
				}
			}
		}
	}
}

func TestDeepWalks(t *testing.T) {
	for _, root := range []*Node{leftChain(maxChain), rightChain(maxChain)} {
		want := peerWalks[0].sum(root, maxChain)
		for _, w := range generatedWalks {
			if got := w.sum(root, maxChain); got != want {
				t.Errorf("%s: the items sum to %d, want %d", w.name, got, want)
			}
		}
	}
}

func TestWalksAllocateOnlyToGrowTheirStacks(t *testing.T) {
	const growths = 16
	root := balanced(1, treeSize)
	for _, w := range generatedWalks {
		if allocs := testing.AllocsPerRun(3, func() { sink += w.sum(root, treeSize) }); allocs > growths {
			t.Errorf("%s: %v allocations for %d nodes", w.name, allocs, treeSize)
		}
	}
}
