// Command scheduler runs many plain functions in turn on one goroutine. Each
// turn has the same fuel, so short jobs finish first wherever they stand in the queue.
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/duffgen/duffgen/runtimelib"
)

const fuelPerTurn = 4000

// A job is a function that returns an int, compiled with preempt.
type job interface {
	runtimelib.Preemptible
	Next() (struct{}, error)
	Result() int
}

type task struct {
	name  string
	job   job
	turns int
}

func main() {
	var queue []task
	for size := 4; size > 0; size-- {
		n, limit, length := 10+5*size, 500<<(2*size), 100<<(2*size)
		queue = append(queue,
			task{name: fmt.Sprintf("fib(%d)", n), job: NewFibJob(n)},
			task{name: fmt.Sprintf("primes below %d", limit), job: NewPrimesJob(limit)},
			task{name: fmt.Sprintf("median of %d numbers", length), job: NewSortJob(rand.Perm(length))},
		)
	}
	err := roundRobin(queue, fuelPerTurn, func(t task) {
		fmt.Printf("turn %4d: %s = %d\n", t.turns, t.name, t.job.Result())
	})
	if err != nil {
		log.Fatal(err)
	}
}

// roundRobin runs every task to its end, and shows each to finished as it gets there.
func roundRobin(queue []task, fuel int, finished func(task)) error {
	for len(queue) > 0 {
		t := queue[0]
		queue = queue[1:]
		t.turns++
		t.job.SetFuel(fuel)
		switch _, err := t.job.Next(); {
		case errors.Is(err, runtimelib.ErrPaused):
			queue = append(queue, t)
		case errors.Is(err, runtimelib.ErrStopIteration):
			finished(t)
		default:
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return nil
}
