package runtimelib

// What generated code needs to clone a flat generator without a snapshot.

// FarFromLimit reports whether a snapshot of a flat generator, whose strings
// and stacks have these sizes, is sure to be within the limit.
func FarFromLimit[G any](_ *G, sizes ...int) bool {
	// Nothing flat is saved as, or charged, more than twice its memory.
	const growth, envelope = 2, headerSize + checksumSize
	total := uint64(sizeOf[G]())
	for _, size := range sizes {
		total += uint64(size)
	}
	return growth*total+envelope <= uint64(limit())
}

// StackSize returns the bytes that the frames of stack take.
func StackSize[F any](stack []F) int { return len(stack) * int(sizeOf[F]()) }

// CopyStack returns a copy of stack.
func CopyStack[F any](stack []F) []F { return append([]F(nil), stack...) }
