package bench

import "math/bits"

// The functions that are timed on fuel, beside themselves.

// Hash mixes words.
func Hash(words []uint32) (h uint32) {
	for _, w := range words {
		h = bits.RotateLeft32(h, 5) ^ w
	}
	return h
}

// Multiply sets c to the product of the square matrices a and b, of side n.
func Multiply(c, a, b []float64, n int) {
	for i := 0; i < n; i++ {
		for j := 0; j < n; j++ {
			sum := 0.0
			for k := 0; k < n; k++ {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

// Distance returns the edit distance between a and b.
func Distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		diagonal := row[0]
		row[0] = i
		for j := 1; j <= len(b); j++ {
			cost := diagonal
			if a[i-1] != b[j-1] {
				cost++
			}
			diagonal = row[j]
			row[j] = min(cost, row[j]+1, row[j-1]+1)
		}
	}
	return row[len(b)]
}

// Quicksort sorts list.
func Quicksort(list []int) {
	if len(list) < 2 {
		return
	}
	pivot, i, j := list[len(list)/2], 0, len(list)-1
	for i <= j {
		for list[i] < pivot {
			i++
		}
		for list[j] > pivot {
			j--
		}
		if i <= j {
			list[i], list[j] = list[j], list[i]
			i, j = i+1, j-1
		}
	}
	Quicksort(list[:j+1])
	Quicksort(list[i:])
}

// Fib returns the nth Fibonacci number, the slow way.
func Fib(n int) int {
	if n < 2 {
		return n
	}
	return Fib(n-1) + Fib(n-2)
}
