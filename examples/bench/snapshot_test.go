package bench

import (
	"bytes"
	"encoding/gob"
	"errors"
	"testing"
	"unsafe"

	"github.com/fxamacker/cbor/v2"
	"github.com/tinylib/msgp/msgp"
)

// threeInts is the state of the nested loop at its inner yield.
type threeInts struct{ N, I, J int }

// threeIntsArray is the same in CBOR's most compact form.
type threeIntsArray struct {
	_       struct{} `cbor:",toarray"`
	N, I, J int
}

var state = threeInts{N: 1_000_000, I: 1005, J: 3}

// suspendedAtState steps a generator to the inner yield at state.
func suspendedAtState() *NestedBody {
	g, twin := NewNestedBody(state.N), loweredNested{n: state.N}
	for twin.point != atInner || twin.i != state.I || twin.j != state.J {
		_, _ = twin.Next()
		_, _ = g.Next()
	}
	return g
}

// A codec saves from into buf, where it can, and restores the bytes into to.
type codec struct {
	name      string
	roundTrip func(buf []byte, from, to *threeInts) ([]byte, error)
}

var cborBuffer bytes.Buffer

// marshalCBOR reuses a buffer, as the others do.
func marshalCBOR(v any) ([]byte, error) {
	cborBuffer.Reset()
	err := cbor.MarshalToBuffer(v, &cborBuffer)
	return cborBuffer.Bytes(), err
}

var peerCodecs = []codec{
	{"CBOR", func(_ []byte, from, to *threeInts) ([]byte, error) {
		data, err := marshalCBOR(from)
		if err != nil {
			return nil, err
		}
		return data, cbor.Unmarshal(data, to)
	}},
	{"CBORArray", func(_ []byte, from, to *threeInts) ([]byte, error) {
		array := threeIntsArray{N: from.N, I: from.I, J: from.J}
		data, err := marshalCBOR(&array)
		if err != nil {
			return nil, err
		}
		array = threeIntsArray{}
		err = cbor.Unmarshal(data, &array)
		*to = threeInts{array.N, array.I, array.J}
		return data, err
	}},
	{"Msgp", func(buf []byte, from, to *threeInts) ([]byte, error) {
		data := msgp.AppendInt(msgp.AppendInt(msgp.AppendInt(msgp.AppendArrayHeader(buf, 3), from.N), from.I), from.J)
		_, rest, err := msgp.ReadArrayHeaderBytes(data)
		if err == nil {
			to.N, rest, err = msgp.ReadIntBytes(rest)
		}
		if err == nil {
			to.I, rest, err = msgp.ReadIntBytes(rest)
		}
		if err == nil {
			to.J, _, err = msgp.ReadIntBytes(rest)
		}
		return data, err
	}},
	// A snapshot is read by another process, so each is a stream of its own.
	{"Gob", func(buf []byte, from, to *threeInts) ([]byte, error) {
		stream := bytes.NewBuffer(buf)
		err := gob.NewEncoder(stream).Encode(from)
		return stream.Bytes(), errors.Join(err, gob.NewDecoder(bytes.NewReader(stream.Bytes())).Decode(to))
	}},
}

func roundTrip(buf []byte, from, to *NestedBody) ([]byte, error) {
	data, err := from.AppendBinary(buf)
	if err != nil {
		return nil, err
	}
	return data, to.UnmarshalBinary(data)
}

func BenchmarkSnapshot(b *testing.B) {
	measure := func(name string, roundTrip func(buf []byte) ([]byte, error)) {
		b.Run(name, func(b *testing.B) {
			data := make([]byte, 0, 256)
			for b.Loop() {
				var err error
				if data, err = roundTrip(data[:0]); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(len(data)), "bytes")
		})
	}
	from, to := suspendedAtState(), NewNestedBody(0)
	measure("Generated", func(buf []byte) ([]byte, error) { return roundTrip(buf, from, to) })
	for _, c := range peerCodecs {
		var to threeInts
		measure(c.name, func(buf []byte) ([]byte, error) { return c.roundTrip(buf, &state, &to) })
	}
}

func TestPeersRestoreTheState(t *testing.T) {
	for _, c := range peerCodecs {
		var got threeInts
		if _, err := c.roundTrip(nil, &state, &got); err != nil || got != state {
			t.Errorf("%s: got %v, %v; want %v", c.name, got, err, state)
		}
	}
}

func TestSnapshotOfThreeInts(t *testing.T) {
	const maxBytes = 24
	from, to := suspendedAtState(), NewNestedBody(0)
	data, err := roundTrip(nil, from, to)
	if err != nil || len(data) > maxBytes {
		t.Fatalf("got %d bytes, %v; want at most %d", len(data), err, maxBytes)
	}
	if allocs := testing.AllocsPerRun(10, func() { _, _ = roundTrip(data[:0], from, to) }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
	twin := loweredNested{atInner, state.N, state.I, state.J}
	for range 100 {
		want, _ := twin.Next()
		if got, err := to.Next(); got != want || err != nil {
			t.Fatalf("the restored generator gives %d, %v; want %d", got, err, want)
		}
	}
}

// suspended is all that a generator needs: its variables, a point and an error.
type suspended[Live any] struct {
	_ Live
	_ uint8
	_ error
}

func TestSuspendedSize(t *testing.T) {
	for _, size := range []struct {
		name      string
		got, want uintptr
	}{
		{"NestedBody", unsafe.Sizeof(NestedBody{}), unsafe.Sizeof(suspended[[3]int]{})},
		{"NestedFunc", unsafe.Sizeof(NestedFunc{}), unsafe.Sizeof(suspended[[3]int]{})},
		{"FibonacciBody", unsafe.Sizeof(FibonacciBody{}), unsafe.Sizeof(suspended[[2]int]{})},
		{"FibonacciFunc", unsafe.Sizeof(FibonacciFunc{}), unsafe.Sizeof(suspended[[2]int]{})},
	} {
		if size.got > size.want {
			t.Errorf("%s takes %d bytes, want at most %d", size.name, size.got, size.want)
		}
	}
}
