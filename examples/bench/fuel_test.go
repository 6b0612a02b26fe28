package bench

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

const fuelPerStep = 4000

type fuelled interface {
	runtimelib.Preemptible
	Next() (struct{}, error)
}

// finish runs g to its end, and returns it.
func finish[G fuelled](g G) G {
	for {
		g.SetFuel(fuelPerStep)
		if _, err := g.Next(); runtimelib.StatusOf(err) != runtimelib.ErrPaused {
			return g
		}
	}
}

// A job is the same work done by a plain function and on fuel. Each returns a digest.
type job struct {
	name           string
	plain, fuelled func() int
}

func jobs() []job {
	const side = 96
	random := rand.New(rand.NewPCG(1, 2))
	words, unsorted := make([]uint32, 1<<16), random.Perm(1<<16)
	for i := range words {
		words[i] = random.Uint32()
	}
	a, b, c := make([]float64, side*side), make([]float64, side*side), make([]float64, side*side)
	for i := range a {
		a[i], b[i] = float64(random.IntN(9)), float64(random.IntN(9))
	}
	left, right := strings.Repeat("a generator on fuel ", 30), strings.Repeat("fuel in a generator", 30)
	list := slices.Clone(unsorted)
	product := func(multiply func()) func() int {
		return func() int {
			clear(c)
			multiply()
			return int(c[0] + c[len(c)-1])
		}
	}
	sorted := func(sort func()) func() int {
		return func() int {
			copy(list, unsorted)
			sort()
			return list[1000] + list[60000]
		}
	}
	return []job{
		{"Hash", func() int { return int(Hash(words)) }, func() int { return int(finish(NewHasher(words)).Result()) }},
		{"Matrix", product(func() { Multiply(c, a, b, side) }), product(func() { finish(NewMultiplier(c, a, b, side)) })},
		{"Distance", func() int { return Distance(left, right) }, func() int { return finish(NewMeasurer(left, right)).Result() }},
		{"Quicksort", sorted(func() { Quicksort(list) }), sorted(func() { finish(NewSorter(list)) })},
		{"Fib", func() int { return Fib(25) }, func() int { return finish(NewFibber(25)).Result() }},
	}
}

func TestFuelGivesThePlainResults(t *testing.T) {
	for _, job := range jobs() {
		if plain, fuelled := job.plain(), job.fuelled(); plain != fuelled {
			t.Errorf("%s: %d on fuel, and %d without", job.name, fuelled, plain)
		}
		// The generator, its stack as it grows, and what the function itself makes.
		if allocations := testing.AllocsPerRun(1, func() { job.fuelled() }); allocations > 5 {
			t.Errorf("%s: %v allocations", job.name, allocations)
		}
	}
}

func BenchmarkFuel(b *testing.B) {
	for _, job := range jobs() {
		for i, run := range []func() int{job.plain, job.fuelled} {
			b.Run(job.name+"/"+[]string{"Plain", "Fuelled"}[i], func(b *testing.B) {
				for b.Loop() {
					sink += run()
				}
			})
		}
	}
}
