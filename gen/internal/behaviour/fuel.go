package behaviour

import (
	"iter"
	"strconv"

	"github.com/duffgen/duffgen/gen/internal/behaviour/far"
	"github.com/duffgen/duffgen/runtimelib"
)

type tally struct{ sum int }

func (t *tally) add(n int) {
	for i := range n {
		t.sum += i
	}
}

func spin(n int) (sum int) {
	for i := range n {
		sum += i
	}
	runtimelib.Consume(1000)
	return sum
}

// work makes 3 passes of its own, 30 in spin and 200 in add. It jumps twice,
// makes four calls, and consumes 3000.
func work() int {
	var t tally
	for range 3 {
		t.sum += spin(10)
	}
	t.add(200)
	jumps := 0
again:
	if jumps++; jumps < 3 {
		goto again
	}
	return t.sum
}

// chain recurses to depth 0 and loops there, with a defer that loops at each level.
func chain(log *far.Log, depth int) {
	log.Add("enters " + strconv.Itoa(depth))
	defer func() {
		for range 2 {
			log.Add("leaves " + strconv.Itoa(depth))
		}
	}()
	if depth > 0 {
		chain(log, depth-1)
		return
	}
	for i := range 4 {
		log.Add("pass " + strconv.Itoa(i))
	}
}

// evens never ends, and spends two units for each item.
func evens(log *far.Log) iter.Seq[int] {
	return func(yield func(int) bool) {
		defer log.Add("deferred")
		for i := 1; ; i++ {
			if i%2 == 0 && !yield(i) {
				break
			}
		}
		for range 3 {
			log.Add("tidies")
		}
	}
}

// barren is a tree of iterators with no item in it.
func barren(depth int) iter.Seq[int] {
	return func(emit func(int) bool) {
		if depth > 0 {
			barren(depth - 1)(emit)
			barren(depth - 1)(emit)
		}
	}
}

func harvest(depth int) (sum int) {
	for v := range barren(depth) {
		sum += v
	}
	return sum
}
