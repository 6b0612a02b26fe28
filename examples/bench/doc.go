// Package bench measures generated machines beside their peers. It is a module
// of its own, so that users of duffgen do not inherit those peers.
//
// go run ./report prints the medians and their ratios. go test checks that the
// variants of each piece of work give the same values.
package bench

//go:generate go -C ../.. run ./cmd/duffgen generate examples/bench
