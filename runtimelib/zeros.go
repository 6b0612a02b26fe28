package runtimelib

// used returns how many of n values are left without the zeros at their end,
// which spare capacity mostly is.
func used(t *typ, first address, n int) int {
	for n > 0 && isZero(t, advance(first, uintptr(n-1)*t.size)) {
		// If one value is zero, so is any that has only zero bytes.
		n = int((usedBytes(bytesAt(first, uintptr(n-1)*t.size)) + t.size - 1) / t.size)
	}
	return n
}

var zeros [1024]byte

// usedBytes returns the length of b without the zeros at its end.
func usedBytes(b []byte) uintptr {
	n := len(b)
	for _, block := range [...]int{len(zeros), 32} {
		for n >= block && string(b[n-block:n]) == string(zeros[:block]) {
			n -= block
		}
	}
	for n > 0 && b[n-1] == 0 {
		n--
	}
	return uintptr(n)
}

// isZero reports whether the value at p need not be written. Padding does not
// count, and nor does where an empty string points.
func isZero(t *typ, p address) bool {
	if t.size == 0 {
		return true
	}
	switch t.kind {
	case KindString:
		return *at[string](p) == ""
	case kindStruct:
		for i := range t.fields {
			if f := &t.fields[i]; !isZero(f.typ, advance(p, f.offset)) {
				return false
			}
		}
		return true
	case kindArray:
		return used(t.leaf, p, t.leaves) == 0
	case kindProxy, kindCodec, kindMachine, kindUnsaved:
		return false
	}
	return string(bytesAt(p, t.size)) == string(zeros[:t.size])
}
