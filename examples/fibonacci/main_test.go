package main

import (
	"errors"
	"math/big"
	"slices"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

func Example() {
	main()
	// Output:
	// [0 1 1 2 3]
	// [5 8 13 21 34]
}

// byBinomials sums the diagonals of Pascal's triangle, for as long as they fit.
func byBinomials() (numbers []uint64) {
	for n := int64(0); ; n++ {
		sum := new(big.Int)
		for k := int64(0); 2*k < n; k++ {
			sum.Add(sum, new(big.Int).Binomial(n-k-1, k))
		}
		if !sum.IsUint64() {
			return numbers
		}
		numbers = append(numbers, sum.Uint64())
	}
}

func TestEveryNumberThatFits(t *testing.T) {
	if got, want := slices.Collect(FibonacciSeq()), byBinomials(); !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestRestoredAtEveryYield(t *testing.T) {
	g := NewFibonacci()
	for i, want := range byBinomials() {
		if got, err := g.Next(); got != want || err != nil {
			t.Fatalf("number %d is %d, %v; want %d", i, got, err, want)
		}
		snapshot, err := g.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		if g, err = RestoreFibonacci(snapshot); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := g.Next(); !errors.Is(err, runtimelib.ErrStopIteration) {
		t.Errorf("past the last number: %d, %v", got, err)
	}
}
