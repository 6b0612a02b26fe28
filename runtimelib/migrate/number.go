package migrate

import (
	"math/big"

	"github.com/duffgen/duffgen/runtimelib/migrate/format"
	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

func isInteger(k format.Kind) bool { return graph.Signed(k) || graph.Unsigned(k) }

func isFloat(k format.Kind) bool { return k == "float32" || k == "float64" }

// widens reports whether numbers of one kind may be kept in another. For
// integers that also depends on the value.
func widens(from, to format.Kind) bool {
	return isInteger(from) && (isInteger(to) || isFloat(to)) ||
		from == "float32" && to == "float64" || from == "complex64" && to == "complex128"
}

// convertNumber sets to, which is zero, to exactly the value of from.
func convertNumber(to, from *graph.Value, at origin) {
	exact := true
	switch source, target := from.Type.Kind, to.Type.Kind; {
	case graph.Complex(source):
		to.SetComplex(from.Complex())
	case isFloat(source):
		to.SetFloat(from.Float())
	case isFloat(target):
		whole := new(big.Float).SetUint64(from.Bits)
		if graph.Signed(source) {
			whole.SetInt64(int64(from.Bits))
		}
		nearest, _ := whole.Float64()
		to.SetFloat(nearest)
		exact = big.NewFloat(to.Float()).Cmp(whole) == 0
	default:
		to.Bits = from.Bits
		exact = to.Type.Fits(from.Bits) && (graph.Signed(source) == graph.Signed(target) || int64(from.Bits) >= 0)
	}
	if exact {
		return
	}
	if to.Bits = 0; !at.replaced {
		at.refuse("holds a number that does not fit " + to.Type.Name)
	}
}
