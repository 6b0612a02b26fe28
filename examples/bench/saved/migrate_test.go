package saved

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"reflect"
	"strconv"
	"testing"

	"github.com/tinylib/msgp/msgp"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

func order(lines int) Order {
	o := Order{"order-4711", "12 Harbour Street, Leith", 12900, make([]Line, lines)}
	for i := range o.Lines {
		o.Lines[i] = Line{fmt.Sprint("product ", i), int64(1 + i%5)}
	}
	return o
}

// frozenSnapshot returns what an earlier build saved for o. All the frozen
// versions have these bytes, and the amount in euros.
func frozenSnapshot(o Order, stepsBack int) []byte {
	const atWait, newObject = 2, 1
	history := (*Orders)(nil).DuffHistory()
	version := must(format.Parse(history[len(history)-stepsBack].Schema)).Version
	text := func(b []byte, s string) []byte { return append(binary.AppendUvarint(b, uint64(len(s))), s...) }
	b := append(runtimelib.AppendHeader(nil, must(strconv.ParseUint(version, 16, 64))), atWait)
	b = append(binary.AppendVarint(text(text(b, o.ID), o.ShipTo), o.Cents/100), newObject)
	for _, n := range []int{len(o.Lines), 0, len(o.Lines)} {
		b = binary.AppendUvarint(b, uint64(n))
	}
	for _, line := range o.Lines {
		b = binary.AppendVarint(text(b, line.Product), line.Count)
	}
	return binary.LittleEndian.AppendUint32(b, crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli)))
}

func appendOldOrder(b []byte, o Order) []byte {
	b = msgp.AppendInt32(msgp.AppendString(msgp.AppendString(b, o.ID), o.ShipTo), int32(o.Cents/100))
	b = msgp.AppendArrayHeader(b, uint32(len(o.Lines)))
	for _, line := range o.Lines {
		b = msgp.AppendInt32(msgp.AppendString(b, line.Product), int32(line.Count))
	}
	return b
}

func convertOldOrder(r *reader) Order {
	o := Order{
		read(r, msgp.ReadStringBytes), read(r, msgp.ReadStringBytes), int64(read(r, msgp.ReadInt32Bytes)) * 100,
		make([]Line, read(r, msgp.ReadArrayHeaderBytes)),
	}
	for i := range o.Lines {
		o.Lines[i] = Line{read(r, msgp.ReadStringBytes), int64(read(r, msgp.ReadInt32Bytes))}
	}
	return o
}

type migration struct {
	name    string
	restore func() (Order, error)
}

// migrations are the ways to come by o from stored bytes.
func migrations(o Order) []migration {
	from := func(data []byte) func() (Order, error) {
		g := NewOrders()
		return func() (Order, error) {
			err := g.UnmarshalBinary(data)
			return g.Held, err
		}
	}
	old := appendOldOrder(nil, o)
	return []migration{
		{"Current", from(must(started(&Orders{Held: o}).MarshalBinary()))},
		{"OneVersion", from(frozenSnapshot(o, 1))},
		{"ThreeVersions", from(frozenSnapshot(o, 3))},
		{"ByHand", func() (Order, error) {
			r := reader{rest: old}
			converted := convertOldOrder(&r)
			return converted, r.err
		}},
	}
}

func BenchmarkMigrate(b *testing.B) {
	for _, lines := range []int{3, 1000} {
		for _, m := range migrations(order(lines)) {
			b.Run(fmt.Sprint("Lines", lines, "/", m.name), func(b *testing.B) {
				for b.Loop() {
					must(m.restore())
				}
			})
		}
	}
}

func TestEachMigrationGivesTheOrder(t *testing.T) {
	want := order(70)
	for _, m := range migrations(want) {
		if got, err := m.restore(); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v; want %v", m.name, got, err, want)
		}
	}
}
