// Package far has a generator that the benchmarks reach from another package.
package far
