package machines

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/duffgen/duffgen/runtimelib"
)

var suspended = core{pc: yielded}

func save(t testing.TB, g runtimelib.Savable) []byte {
	t.Helper()
	data, err := g.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// move restores a snapshot of from into to, which must then save the same.
func move[G runtimelib.Savable](t testing.TB, from, to G) G {
	t.Helper()
	data := save(t, from)
	if err := to.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(save(t, to), data) {
		t.Fatal("the restored machine saves other bytes")
	}
	return to
}

func check(t *testing.T, facts map[string]bool) {
	t.Helper()
	for fact, holds := range facts {
		if !holds {
			t.Error("not so:", fact)
		}
	}
}

func wantError(t *testing.T, err, status error, text string) {
	t.Helper()
	if !errors.Is(err, status) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %v with %q", err, status, text)
	}
}

func payload(data []byte) string { return hex.EncodeToString(data[9 : len(data)-4]) }

// The bytes are worked out from docs/format.md, and hold on every architecture.
func TestBytes(t *testing.T) {
	cells := []int{1, -2, 0}
	for want, g := range map[string]runtimelib.Savable{
		"02" + "02" + "03" + "d804": &Three{suspended, 1, -2, 300},
		"02" + "010102" + "010100" + "02" + "0100000000000000" + "feffffffffffffff" + "0e" + "0161" + "00" + "000000000000f03f": &Bulk{
			suspended, []int64{1, -2, 0}[:1], []record{{7, "a", "", 1}},
		},
	} {
		if payload(save(t, g)) != want {
			t.Errorf("got %s, want %s", payload(save(t, g)), want)
		}
	}
	// The type argument comes first. items is a new object, and at points into it.
	got := payload(save(t, &Generic[int]{core: suspended, items: cells, at: &cells[1]}))
	if want := "010001" + "02" + "00" + "010300" + "050100" + "00" + "02" + "0100000000000000" + "feffffffffffffff"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

var extremes = scalars{
	b: true, i8: -128, i16: math.MinInt16, i32: math.MaxInt32, i64: math.MinInt64, u: math.MaxUint32, u8: 255,
	u16: math.MaxUint16, u32: math.MaxUint32, u64: math.MaxUint64, up: 7, f: -1.5, c: complex(1, math.Inf(1)),
	s: "\xff\x00é", grid: [2][2]int{{1, -2}, {3, math.MinInt32}}, tags: [2]string{"", strings.Repeat("x", 300)},
}

func TestScalars(t *testing.T) {
	flat := &Flat{suspended, 3, extremes, [2]scalars{1: extremes}}
	if got := move(t, flat, new(Flat)); *got != *flat {
		t.Errorf("got %+v", got)
	}
	graph := &Graph{core: suspended, scalars: []scalars{extremes}}
	if got := move(t, graph, new(Graph)); !reflect.DeepEqual(got, graph) {
		t.Errorf("got %+v", got)
	}
	direct := payload(save(t, &Flat{core: suspended, one: extremes}))
	tabled := payload(save(t, graph))
	if one := direct[4 : len(direct)-2*len(payload(save(t, &Flat{core: suspended}))[4:])/3]; !strings.HasSuffix(tabled, one) {
		t.Error("generated calls and the type table write a struct differently")
	}
}

func TestNumbersOfManyLengths(t *testing.T) {
	for n := 0; n < 1000; n += 1 + n/10 {
		g := bulk(n, n)
		if got := move(t, g, new(Bulk)); !reflect.DeepEqual(got, g) {
			t.Fatal(n)
		}
	}
}

func TestFlatAllocatesNothing(t *testing.T) {
	buf := make([]byte, 0, 64)
	allocations := testing.AllocsPerRun(10, func() {
		from, to := Three{suspended, 1, 2, 3}, Three{}
		data, err := from.AppendBinary(buf)
		if err != nil || len(data) > 24 || to.UnmarshalBinary(data) != nil || to.c != 3 {
			t.Fatal(len(data), err)
		}
	})
	if allocations != 0 {
		t.Error(allocations, "allocations")
	}
}

func standard(t testing.TB) *Standard {
	newYork, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	march := time.Date(2024, 3, 9, 12, 0, 0, 5, newYork)
	g := &Standard{
		core:    suspended,
		times:   []time.Time{march, {}, march.UTC(), march.Local(), march.In(time.FixedZone("odd", -3723))},
		stamped: stamped{march, "kept"}, byTime: map[time.Time]int{march: 1},
		ints:   []*big.Int{new(big.Int).Lsh(big.NewInt(-3), 200), new(big.Int), nil},
		buffer: bytes.NewBufferString("ébc"), addr: netip.MustParseAddr("2001:db8::1"),
	}
	g.Text.WriteString("one")
	if _, _, err := g.buffer.ReadRune(); err != nil {
		t.Fatal(err)
	}
	g.view = g.buffer.Bytes()
	return g
}

func TestStandardTypes(t *testing.T) {
	g := standard(t)
	got := move(t, g, new(Standard))
	for i, when := range g.times {
		if want, got := when.AddDate(0, 0, 2), got.times[i].AddDate(0, 0, 2); got.String() != want.String() {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	got.Text.WriteString(" two")
	got.view[0] = 'B'
	check(t, map[string]bool{
		"zero time": got.times[1] == time.Time{}, "local": got.times[3].Location() == time.Local,
		"sibling of an embedded time": got.stamped.note == "kept", "time as a key": got.byTime[got.times[0]] == 1,
		"big":     got.ints[0].Cmp(g.ints[0]) == 0 && got.ints[1].Sign() == 0 && got.ints[2] == nil,
		"builder": got.Text.String() == "one two", "marshaler": got.addr == g.addr,
		"buffer": got.buffer.UnreadRune() == nil && got.buffer.String() == "éBc",
	})
	g.fussy = map[string][]fussy{"a": {{make(chan int)}}}
	_, err := g.MarshalBinary()
	wantError(t, err, runtimelib.ErrUnsavable, "fussy")
	wantError(t, err, ErrMine, "")
}

func TestTypeArguments(t *testing.T) {
	words := []string{"a", "b"}
	g := &Generic[string]{core: suspended, item: "x", items: words, at: &words[1]}
	got := move(t, g, new(Generic[string]))
	check(t, map[string]bool{"values": reflect.DeepEqual(got, g), "sharing": got.at == &got.items[1]})
	_, err := RestoreGeneric[int](save(t, g))
	wantError(t, err, runtimelib.ErrVersion, "type arguments")

	nested := move(t, &Generic[*Three]{core: suspended, item: &Three{suspended, 1, 2, 3}}, new(Generic[*Three]))
	check(t, map[string]bool{"a generator": nested.item.c == 3})
	_, err = (&Generic[chan int]{core: suspended}).MarshalBinary()
	wantError(t, err, runtimelib.ErrUnsavable, "item: its type")
}
