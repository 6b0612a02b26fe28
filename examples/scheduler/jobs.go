package main

// These are plain functions: none of them offers to give up its turn.

// Fib returns the nth Fibonacci number, the slow way.
func Fib(n int) int {
	if n < 2 {
		return n
	}
	return Fib(n-1) + Fib(n-2)
}

// CountPrimes returns how many primes are below limit.
func CountPrimes(limit int) int {
	count := 0
	for n := 2; n < limit; n++ {
		if isPrime(n) {
			count++
		}
	}
	return count
}

func isPrime(n int) bool {
	for d := 2; d*d <= n; d++ {
		if n%d == 0 {
			return false
		}
	}
	return true
}

// Median sorts list, and returns the element in its middle.
func Median(list []int) int {
	quicksort(list)
	return list[len(list)/2]
}

func quicksort(list []int) {
	if len(list) < 2 {
		return
	}
	last, smaller := len(list)-1, 0
	for i := range last {
		if list[i] < list[last] {
			list[i], list[smaller] = list[smaller], list[i]
			smaller++
		}
	}
	list[last], list[smaller] = list[smaller], list[last]
	quicksort(list[:smaller])
	quicksort(list[smaller+1:])
}
