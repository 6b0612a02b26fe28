package runtimelib

import "unsafe"

// This file holds the codec's only use of unsafe. An address always comes from
// a typed pointer or a typed allocation, and travels with the typ that
// describes it.

type address = unsafe.Pointer

const wordSize = unsafe.Sizeof(uintptr(0))

// nowhere is what non-nil pointers and slices of no bytes point to.
var nowhere uint64

func addressOf[T any](p *T) address { return unsafe.Pointer(p) }

func at[T any](p address) *T { return (*T)(p) }

func advance(p address, bytes uintptr) address { return unsafe.Add(p, bytes) }

func sizeOf[T any]() uintptr {
	var p *T
	return unsafe.Sizeof(*p)
}

func firstOf[T any](s []T) address { return unsafe.Pointer(unsafe.SliceData(s)) }

func elements[T any](p address, n int) []T { return unsafe.Slice((*T)(p), n) }

func bytesAt(p address, n uintptr) []byte { return unsafe.Slice((*byte)(p), n) }

// freeze returns b as a string. Nothing may write to b afterwards.
func freeze(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

type sliceHeader struct {
	first    address
	len, cap int
}

// interfaceWords identify the dynamic type of a value, and the value.
type interfaceWords [2]address

func wordsOf(v any) interfaceWords { return *at[interfaceWords](addressOf(&v)) }

func typeWord(v any) address { return wordsOf(v)[0] }

func bigEndian() bool {
	one := uint16(1)
	return *at[byte](addressOf(&one)) == 0
}
