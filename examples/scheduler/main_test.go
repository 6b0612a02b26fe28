package main

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestInterleavedJobsGiveTheRightResults(t *testing.T) {
	for _, fuel := range []int{1, 13, fuelPerTurn} {
		random := rand.New(rand.NewPCG(1, 2))
		var queue []task
		got, want := map[string]int{}, map[string]int{}
		add := func(kind string, j job, result int) {
			name := fmt.Sprint(kind, len(queue))
			queue, want[name] = append(queue, task{name: name, job: j}), result
		}
		primes := 0
		for n := range 300 {
			add("fib", NewFibJob(n%16), int(math.Round(math.Pow(math.Phi, float64(n%16))/math.Sqrt(5))))
			add("primes", NewPrimesJob(n), primes)
			if big.NewInt(int64(n)).ProbablyPrime(0) {
				primes++
			}
			list := random.Perm(1000)[:n+1]
			add("median", NewSortJob(list), slices.Sorted(slices.Values(list))[len(list)/2])
		}
		err := roundRobin(queue, fuel, func(done task) { got[done.name] = done.job.Result() })
		if err != nil || !maps.Equal(got, want) {
			t.Errorf("fuel %d: %v\ngot  %v\nwant %v", fuel, err, got, want)
		}
	}
}

func TestALongJobHoldsNoShortOneUp(t *testing.T) {
	queue := []task{{name: "long", job: NewFibJob(25)}, {name: "middling", job: NewFibJob(20)}, {name: "short", job: NewFibJob(5)}}
	var order []string
	err := roundRobin(queue, fuelPerTurn, func(done task) { order = append(order, done.name) })
	if want := []string{"short", "middling", "long"}; err != nil || !slices.Equal(order, want) {
		t.Errorf("got %v, %v; want %v", order, err, want)
	}
}
