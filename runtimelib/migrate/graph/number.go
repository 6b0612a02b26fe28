package graph

import (
	"encoding/binary"
	"math"
	"math/big"
)

// Float returns the value of a float.
func (v *Value) Float() float64 {
	if v.Type.Kind == "float32" {
		return float64(math.Float32frombits(uint32(v.Bits)))
	}
	return math.Float64frombits(v.Bits)
}

// SetFloat sets a float, rounding to its width.
func (v *Value) SetFloat(f float64) {
	if v.Bits = math.Float64bits(f); v.Type.Kind == "float32" {
		v.Bits = uint64(math.Float32bits(float32(f)))
	}
}

// Complex returns the value of a complex number.
func (v *Value) Complex() complex128 {
	order, b := binary.LittleEndian, v.pack(nil)
	if v.Type.Kind == "complex64" {
		return complex128(complex(math.Float32frombits(order.Uint32(b)), math.Float32frombits(order.Uint32(b[4:]))))
	}
	return complex(math.Float64frombits(order.Uint64(b)), math.Float64frombits(order.Uint64(b[8:])))
}

// SetComplex sets a complex number, rounding to its width.
func (v *Value) SetComplex(c complex128) {
	v.Raw = nil
	for _, part := range []float64{real(c), imag(c)} {
		if v.Type.Kind == "complex64" {
			v.Raw = binary.LittleEndian.AppendUint32(v.Raw, math.Float32bits(float32(part)))
		} else {
			v.Raw = binary.LittleEndian.AppendUint64(v.Raw, math.Float64bits(part))
		}
	}
}

// BigInt returns the value of a big.Int.
func (v *Value) BigInt() *big.Int {
	n := new(big.Int)
	if len(v.Raw) > 0 {
		if n.SetBytes(v.Raw[1:]); v.Raw[0] == 1 {
			n.Neg(n)
		}
	}
	return n
}
