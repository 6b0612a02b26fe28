package bench

import (
	"iter"
	"math"
	"strings"
	"testing"
)

// A loop returns the sum of the first n items of a sequence, for n above zero.
// Each is spelled out, so that its calls are static, as they are in users' code.
type loop struct {
	name string
	sum  func(n int) int
}

func (l loop) generated() bool {
	return strings.HasPrefix(l.name, "Body") || strings.HasPrefix(l.name, "Func")
}

const (
	endless   = math.MaxInt
	batchSize = 256
)

var sink int

func pull(seq iter.Seq[int], n int) (sum int) {
	next, stop := iter.Pull(seq)
	defer stop()
	for range n {
		v, _ := next()
		sum += v
	}
	return sum
}

func total(values []int) (sum int) {
	for _, v := range values {
		sum += v
	}
	return sum
}

var nestedLoops = []loop{
	{"Pull", func(n int) int { return pull(PlainNested(endless), n) }},
	{"PlainSeq", func(n int) (sum int) {
		for v := range PlainNested(endless) {
			if sum, n = sum+v, n-1; n == 0 {
				break
			}
		}
		return sum
	}},
	{"Lowered", func(n int) (sum int) {
		g := &loweredNested{n: endless}
		for range n {
			v, _ := g.Next()
			sum += v
		}
		return sum
	}},
	{"Written", func(n int) (sum int) {
		g := &writtenNested{n: endless}
		for range n {
			v, _ := g.Next()
			sum += v
		}
		return sum
	}},
	{"BodyNext", func(n int) (sum int) {
		g := NewNestedBody(endless)
		for range n {
			v, _ := g.Next()
			sum += v
		}
		return sum
	}},
	{"BodyFill", func(n int) (sum int) {
		g := NewNestedBody(endless)
		var batch [batchSize]int
		for n > 0 {
			count, _ := g.Fill(batch[:min(n, batchSize)])
			sum, n = sum+total(batch[:count]), n-count
		}
		return sum
	}},
	{"BodyAll", func(n int) (sum int) {
		for v := range NewNestedBody(endless).All() {
			if sum, n = sum+v, n-1; n == 0 {
				break
			}
		}
		return sum
	}},
	{"BodySeq", func(n int) (sum int) {
		for v := range NestedBodySeq(endless) {
			if sum, n = sum+v, n-1; n == 0 {
				break
			}
		}
		return sum
	}},
	{"FuncNext", func(n int) (sum int) {
		g := NewNestedFunc(endless)
		for range n {
			v, _ := g.Next()
			sum += v
		}
		return sum
	}},
	{"FuncFill", func(n int) (sum int) {
		g := NewNestedFunc(endless)
		var batch [batchSize]int
		for n > 0 {
			count, _ := g.Fill(batch[:min(n, batchSize)])
			sum, n = sum+total(batch[:count]), n-count
		}
		return sum
	}},
	{"FuncAll", func(n int) (sum int) {
		for v := range NewNestedFunc(endless).All() {
			if sum, n = sum+v, n-1; n == 0 {
				break
			}
		}
		return sum
	}},
	{"FuncSeq", func(n int) (sum int) {
		for v := range NestedFuncSeq(endless) {
			if sum, n = sum+v, n-1; n == 0 {
				break
			}
		}
		return sum
	}},
}

var fibonacciLoops = []loop{
	{"Pull", func(n int) int { return pull(PlainFibonacci(), n) }},
	{"PlainSeq", func(n int) (sum int) {
		for v := range PlainFibonacci() {
			if sum, n = sum+v, n-1; n == 0 {
				break
			}
		}
		return sum
	}},
	{"Lowered", func(n int) (sum int) {
		g := &loweredFibonacci{}
		for range n {
			v, _ := g.Next()
			sum += v
		}
		return sum
	}},
	{"Written", func(n int) (sum int) {
		g := &writtenFibonacci{b: 1}
		for range n {
			v, _ := g.Next()
			sum += v
		}
		return sum
	}},
	{"BodyNext", func(n int) (sum int) {
		g := NewFibonacciBody()
		for range n {
			v, _ := g.Next()
			sum += v
		}
		return sum
	}},
	{"BodyFill", func(n int) (sum int) {
		g := NewFibonacciBody()
		var batch [batchSize]int
		for n > 0 {
			count, _ := g.Fill(batch[:min(n, batchSize)])
			sum, n = sum+total(batch[:count]), n-count
		}
		return sum
	}},
	{"BodyAll", func(n int) (sum int) {
		for v := range NewFibonacciBody().All() {
			if sum, n = sum+v, n-1; n == 0 {
				break
			}
		}
		return sum
	}},
	{"BodySeq", func(n int) (sum int) {
		for v := range FibonacciBodySeq() {
			if sum, n = sum+v, n-1; n == 0 {
				break
			}
		}
		return sum
	}},
	{"FuncNext", func(n int) (sum int) {
		g := NewFibonacciFunc()
		for range n {
			v, _ := g.Next()
			sum += v
		}
		return sum
	}},
	{"FuncFill", func(n int) (sum int) {
		g := NewFibonacciFunc()
		var batch [batchSize]int
		for n > 0 {
			count, _ := g.Fill(batch[:min(n, batchSize)])
			sum, n = sum+total(batch[:count]), n-count
		}
		return sum
	}},
	{"FuncAll", func(n int) (sum int) {
		for v := range NewFibonacciFunc().All() {
			if sum, n = sum+v, n-1; n == 0 {
				break
			}
		}
		return sum
	}},
	{"FuncSeq", func(n int) (sum int) {
		for v := range FibonacciFuncSeq() {
			if sum, n = sum+v, n-1; n == 0 {
				break
			}
		}
		return sum
	}},
}

var deferLoops = []loop{
	{"Pull", func(n int) int { return pull(PlainDeferred(), n) }},
	{"BodyNext", func(n int) (sum int) {
		g := NewDeferred()
		for range n {
			v, _ := g.Next()
			sum += v
		}
		return sum
	}},
}

var sendLoops = []loop{
	{"Pull", func(n int) (sum int) {
		var reply int
		next, stop := iter.Pull(PlainTotal(&reply))
		defer stop()
		next()
		for i := range n {
			reply = i
			v, _ := next()
			sum += v
		}
		return sum
	}},
	{"BodySend", func(n int) (sum int) {
		g := NewTotal()
		_, _ = g.Next()
		for i := range n {
			v, _ := g.Send(i)
			sum += v
		}
		return sum
	}},
}

var allLoops = map[string][]loop{"Nested": nestedLoops, "Fibonacci": fibonacciLoops, "Defer": deferLoops, "Send": sendLoops}

func BenchmarkNested(b *testing.B)    { benchmarkLoops(b, nestedLoops) }
func BenchmarkFibonacci(b *testing.B) { benchmarkLoops(b, fibonacciLoops) }
func BenchmarkDefer(b *testing.B)     { benchmarkLoops(b, deferLoops) }
func BenchmarkSend(b *testing.B)      { benchmarkLoops(b, sendLoops) }

func benchmarkLoops(b *testing.B, loops []loop) {
	b.Helper()
	for _, l := range loops {
		b.Run(l.name, func(b *testing.B) { sink += l.sum(b.N) })
	}
}

// Equal sums of every prefix are equal items.
func TestLoopsGiveTheSameItems(t *testing.T) {
	for work, loops := range allLoops {
		for n := 1; n <= 2*batchSize+1; n++ {
			want := loops[0].sum(n)
			for _, l := range loops[1:] {
				if got := l.sum(n); got != want {
					t.Fatalf("%s/%s: %d items sum to %d, want %d", work, l.name, n, got, want)
				}
			}
		}
	}
}

// The count includes the generator itself, which does not escape.
func TestGeneratedLoopsDoNotAllocate(t *testing.T) {
	for work, loops := range allLoops {
		for _, l := range loops {
			if !l.generated() {
				continue
			}
			if allocs := testing.AllocsPerRun(10, func() { sink += l.sum(1000) }); allocs != 0 {
				t.Errorf("%s/%s: %v allocations", work, l.name, allocs)
			}
		}
	}
}
