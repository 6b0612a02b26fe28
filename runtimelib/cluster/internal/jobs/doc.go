// Package jobs has the generators that the cluster's tests run.
package jobs

// A Hook lets a test watch, delay or fail a job at its nth step.
type Hook func(event string, n int) error

// Step is the recurrence that the jobs follow, and the tests compute natively.
func Step(x uint64) uint64 { return x*6364136223846793005 + 1442695040888963407 }
