package bench

import (
	"bytes"
	"encoding/gob"
	"errors"
	"math"
	"slices"

	"github.com/fxamacker/cbor/v2"
	"github.com/tinylib/msgp/msgp"
	"google.golang.org/protobuf/encoding/protowire"
)

// A trip saves from into buf, and restores it into new memory. Those of msgp
// and protobuf call the libraries' primitives directly, with no reflection.
type trip[T any] func(buf []byte, from []T) (data []byte, to []T, err error)

func cborTrip[T any](buf []byte, from []T) (data []byte, to []T, err error) {
	stream := bytes.NewBuffer(buf)
	if err = cbor.MarshalToBuffer(from, stream); err == nil {
		err = cbor.Unmarshal(stream.Bytes(), &to)
	}
	return stream.Bytes(), to, err
}

func gobTrip[T any](buf []byte, from []T) (data []byte, to []T, err error) {
	stream := bytes.NewBuffer(buf)
	if err = gob.NewEncoder(stream).Encode(from); err == nil {
		err = gob.NewDecoder(bytes.NewReader(stream.Bytes())).Decode(&to)
	}
	return stream.Bytes(), to, err
}

func msgpSamples(buf []byte, from []float64) ([]byte, []float64, error) {
	data := msgp.AppendArrayHeader(buf, uint32(len(from)))
	for _, v := range from {
		data = msgp.AppendFloat64(data, v)
	}
	n, rest, err := msgp.ReadArrayHeaderBytes(data)
	to := make([]float64, n)
	for i := 0; i < len(to) && err == nil; i++ {
		to[i], rest, err = msgp.ReadFloat64Bytes(rest)
	}
	return data, to, err
}

// msgpRecords uses tuples, which are faster than msgp's default of named fields.
func msgpRecords(buf []byte, from []Record) ([]byte, []Record, error) {
	data := msgp.AppendArrayHeader(buf, uint32(len(from)))
	for i := range from {
		r := &from[i]
		data = msgp.AppendInt64(msgp.AppendArrayHeader(data, 4), r.ID)
		data = msgp.AppendFloat64(msgp.AppendString(msgp.AppendString(data, r.Name), r.Email), r.Score)
	}
	n, rest, err := msgp.ReadArrayHeaderBytes(data)
	to := make([]Record, n)
	for i := 0; i < len(to) && err == nil; i++ {
		r := &to[i]
		if _, rest, err = msgp.ReadArrayHeaderBytes(rest); err == nil {
			r.ID, rest, err = msgp.ReadInt64Bytes(rest)
		}
		if err == nil {
			r.Name, rest, err = msgp.ReadStringBytes(rest)
		}
		if err == nil {
			r.Email, rest, err = msgp.ReadStringBytes(rest)
		}
		if err == nil {
			r.Score, rest, err = msgp.ReadFloat64Bytes(rest)
		}
	}
	return data, to, err
}

var errWire = errors.New("bad protobuf")

// protoField returns the first field of data, which has a length, and the rest.
func protoField(data []byte) (field, rest []byte, err error) {
	_, _, tag := protowire.ConsumeTag(data)
	field, n := protowire.ConsumeBytes(data[max(tag, 0):])
	if tag < 0 || n < 0 {
		return nil, nil, errWire
	}
	return field, data[tag+n:], nil
}

// protoSamples is a packed repeated double.
func protoSamples(buf []byte, from []float64) ([]byte, []float64, error) {
	data := protowire.AppendVarint(protowire.AppendTag(buf, 1, protowire.BytesType), uint64(8*len(from)))
	for _, v := range from {
		data = protowire.AppendFixed64(data, math.Float64bits(v))
	}
	rest, _, err := protoField(data)
	to := make([]float64, len(rest)/8)
	for i := range to {
		bits, n := protowire.ConsumeFixed64(rest)
		to[i], rest = math.Float64frombits(bits), rest[n:]
	}
	return data, to, err
}

// protoRecords is a repeated message. Its reader is told how many there are.
func protoRecords(buf []byte, from []Record) (data []byte, to []Record, err error) {
	const tags = 4
	data = buf
	for i := range from {
		r := &from[i]
		size := tags + protowire.SizeVarint(uint64(r.ID)) + protowire.SizeBytes(len(r.Name)) + protowire.SizeBytes(len(r.Email)) + 8
		data = protowire.AppendVarint(protowire.AppendTag(data, 1, protowire.BytesType), uint64(size))
		data = protowire.AppendVarint(protowire.AppendTag(data, 1, protowire.VarintType), uint64(r.ID))
		data = protowire.AppendString(protowire.AppendTag(data, 2, protowire.BytesType), r.Name)
		data = protowire.AppendString(protowire.AppendTag(data, 3, protowire.BytesType), r.Email)
		data = protowire.AppendFixed64(protowire.AppendTag(data, 4, protowire.Fixed64Type), math.Float64bits(r.Score))
	}
	to = slices.Grow(to, len(from))
	for rest := data; len(rest) > 0 && err == nil; {
		var message []byte
		if message, rest, err = protoField(rest); err == nil {
			to = append(to, Record{})
			err = readProtoRecord(message, &to[len(to)-1])
		}
	}
	return data, to, err
}

func readProtoRecord(message []byte, r *Record) error {
	for len(message) > 0 {
		number, _, n := protowire.ConsumeTag(message)
		if n < 0 {
			return errWire
		}
		var bits uint64
		switch message = message[n:]; number {
		case 1:
			bits, n = protowire.ConsumeVarint(message)
			r.ID = int64(bits)
		case 2:
			r.Name, n = protowire.ConsumeString(message)
		case 3:
			r.Email, n = protowire.ConsumeString(message)
		case 4:
			bits, n = protowire.ConsumeFixed64(message)
			r.Score = math.Float64frombits(bits)
		default:
			return errWire
		}
		if n < 0 {
			return errWire
		}
		message = message[n:]
	}
	return nil
}
