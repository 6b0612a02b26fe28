package runtimelib

import "unsafe"

// Box returns a fresh cell that holds v.
func Box[T any](v T) *T { return &v }

// Value returns v. It keeps an operand from becoming a constant when a generic
// function is expanded.
func Value[T any](v T) T { return v }

// Stranded is the panic of a closure that yields, called by code that was not
// compiled into the machine.
const Stranded = "duffgen: a function that yields was called by code outside its generator, which cannot be suspended"

// maxCaptured bounds the words that a method value holds after its code.
const maxCaptured = 3

// closureOf returns what a func value points to under the standard compiler's
// ABI: its code, then what it captured. It is nil under any other.
func closureOf[F any](f F) unsafe.Pointer {
	if unsafe.Sizeof(f) != unsafe.Sizeof(uintptr(0)) {
		return nil
	}
	return *(*unsafe.Pointer)(unsafe.Pointer(&f))
}

// SameFunc reports whether two func values run the same code.
func SameFunc[F any](a, b F) bool {
	x, y := closureOf(a), closureOf(b)
	return x != nil && y != nil && *(*uintptr)(x) == *(*uintptr)(y)
}

// RecordOf returns the receiver of the method value f, or nil if f is some
// other func. probe is the same method value of marker: it shows what the code
// is, and in which word the receiver is kept.
func RecordOf[F, R any](f, probe F, marker *R) *R {
	if !SameFunc(f, probe) {
		return nil
	}
	const word = unsafe.Sizeof(uintptr(0))
	for offset := word; offset <= maxCaptured*word; offset += word {
		if *(**R)(unsafe.Add(closureOf(probe), offset)) == marker {
			return *(**R)(unsafe.Add(closureOf(f), offset))
		}
	}
	return nil
}
