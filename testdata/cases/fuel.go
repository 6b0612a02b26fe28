package cases

import (
	"io"
	"iter"
	"math"
	"sort"
	"sync"
)

// difftest:preempt loops
// difftest:args 11
func CaseCountedLoops(n int) int {
	sum := 0
	for i := 0; i < n; i++ {
		sum = sum*3 + i
	}
	for i := n; i > 0; i-- {
		sum ^= i
	}
	for i := -3; i <= n; i++ {
		sum += i
	}
	for i := n; i >= -3; i-- {
		sum = sum*2 - i
	}
	for i := range n {
		sum += i
	}
	for i := n; i < 3; i++ {
		sum = 0
	}
	for i := 0; i < 2*n-5; i++ {
		sum++
	}
	return sum
}

// difftest:preempt loops
func CaseCountersAtTheirLimits() int {
	sum := 0
	for i := int8(-128); i < 127; i++ {
		sum += int(i)
	}
	for i := uint8(255); i > 240; i-- {
		sum += int(i)
	}
	for i := int8(5); i > -9; i-- {
		sum += int(i)
	}
	for i := uint64(math.MaxUint64 - 9); i < math.MaxUint64; i++ {
		sum += int(i % 7)
	}
	for i := range uint8(12) {
		sum += int(i)
	}
	for i := math.MaxInt - 3; i <= math.MaxInt; i++ {
		if trace(i); i < 0 {
			break
		}
	}
	for i := math.MinInt + 3; i >= math.MinInt; i-- {
		if trace(i); i > 0 {
			break
		}
	}
	for i := math.MinInt; i <= math.MaxInt; i++ {
		if i > math.MinInt+9 {
			break
		}
	}
	return sum
}

// difftest:preempt loops
// difftest:args 9
func CaseEarlyExits(n int) int {
	sum, at := 0, 0
rows:
	for row := 0; row < n; row++ {
		for col := 0; col < n; col++ {
			switch {
			case col == row:
				continue
			case row == 2 && col == 4:
				continue rows
			case row == 5 && col == 3:
				break rows
			case col == 1:
				break
			}
			if col == 7 {
				break
			}
			sum += row * col
		}
	}
	for ; at < n; at++ {
		if at == 4 {
			goto found
		}
	}
	sum = -1
found:
	for i := n; i > 0; i-- {
		if i == 3 {
			return sum + at
		}
	}
	return 0
}

func sumTo(list []int, n int) (sum int) {
	defer func() { trace(recover()) }()
	for i := 0; i < n; i++ {
		sum += list[i]
	}
	return sum
}

// difftest:preempt loops
func CaseRecoveredInACountedLoop() int {
	sum := sumTo([]int{1, 2, 3}, 50)
	for i := range 9 {
		sum += i
	}
	return sum
}

// difftest:preempt loops
func CaseLoopsThatMoveTheirBounds() int {
	list, n, sum := []int{1, 2, 3}, 9, 0
	for i := 0; i < len(list); i++ {
		if len(list) < 9 {
			list = append(list, i)
		}
	}
	for i := 0; i < n; i++ {
		n--
	}
	for i := 0; i < 20; i++ {
		i += i % 3
		sum += i
	}
	for i, v := range list {
		i += v
		sum += i
	}
	var kept []func() int
	for i := 0; i < 5; i++ {
		kept = append(kept, func() int { return i })
	}
	for _, f := range kept {
		sum = sum*2 + f()
	}
	for i, r := range "héllo, 世界" {
		sum += i * int(r)
	}
	return sum + n
}

func fibonacci(n int) int {
	if n < 2 {
		return n
	}
	return fibonacci(n-1) + fibonacci(n-2)
}

// difftest:preempt calls
// difftest:args 7
func CaseRecursionOnFuel(n int) int { return fibonacci(n) - fibonacci(n-3) }

func digitSum(n int) (sum int) {
	for ; n > 0; n /= 10 {
		sum += n % 10
	}
	return sum
}

// difftest:inprocess
// difftest:preempt calls
func CaseClosuresThatLeaveTheMachine() []int {
	list := []int{99, 1000, 58, 7, 321}
	sort.Slice(list, func(i, j int) bool { return digitSum(list[i]) < digitSum(list[j]) })
	inParallel(list)
	list[0] += digitSum(list[1])
	return list
}

func inParallel(list []int) {
	var group sync.WaitGroup
	defer group.Wait()
	group.Add(1)
	go func() {
		defer group.Done()
		for i := range list {
			list[i] += digitSum(list[i]) + fibonacci(5)
		}
	}()
}

// difftest:preempt calls
// difftest:args 4
func CaseIteratorOnFuel(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		defer func() {
			for i := range 3 {
				trace("deferred", i)
			}
		}()
		for i := range n {
			if !yield(fibonacci(i) + digitSum(i*987)) {
				trace("stopped", fibonacci(4))
				return
			}
		}
	}
}

// difftest:preempt loops
func CaseLoopAfterAFailure() iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for i := range 2 {
			trace(i)
		}
		yield(0, io.EOF)
		for i := range 9 {
			trace(i)
		}
	}
}

func subtree(depth, n int) func(func(int) bool) {
	return func(emit func(int) bool) {
		if depth == 0 {
			return
		}
		for v := range subtree(depth-1, 2*n) {
			if !emit(v) {
				return
			}
		}
		if emit(n) {
			subtree(depth-1, 2*n+1)(emit)
		}
	}
}

// difftest:preempt calls
func CaseRangeOverARecursiveIterator() (sum int) {
	for v := range subtree(3, 1) {
		sum = sum*2 + v
	}
	return sum
}

// leaves has no loop but those over itself, and hands on every item.
func leaves(depth int) iter.Seq[int] {
	return func(emit func(int) bool) {
		if depth == 0 {
			emit(1)
			return
		}
		for v := range leaves(depth - 1) {
			if !emit(v) {
				return
			}
		}
		for v := range leaves(depth - 1) {
			if !emit(2 * v) {
				return
			}
		}
	}
}

// difftest:preempt calls
// difftest:args 3
func CaseRecursiveIteratorThatConverts(depth int) int {
	sum := 0
	for v := range leaves(depth) {
		if sum += v; sum > 15 {
			break
		}
	}
	return sum
}
