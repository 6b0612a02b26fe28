package ctest

import (
	"slices"
	"strings"
	"testing"
)

// CompileHeadersAsCPlusPlus includes every header in one C++ file.
func (b *Batch) CompileHeadersAsCPlusPlus(t *testing.T) {
	t.Helper()
	Need(t, "clang++")
	b.run(t, "clang++", slices.Concat(strict, []string{"-std=c++20", "-fsyntax-only", "c/all.cc"})...)
}

// LinkFreestanding builds the C for a board, and links it with libgcc alone.
func (b *Batch) LinkFreestanding(t *testing.T, compiler string, flags ...string) {
	t.Helper()
	Need(t, compiler)
	b.run(t, compiler, slices.Concat(strict, flags, []string{
		"-std=c99", "-ffreestanding", "-nostdlib", "-Wl,-e,0", "c/all.c", "-lgcc", "-o", strings.ReplaceAll(t.Name(), "/", "-"),
	})...)
}
