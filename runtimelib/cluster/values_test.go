package cluster

import (
	"bytes"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"
)

type (
	Inner    struct{ Name string }
	inner    struct{ Size int }
	portable struct {
		Inner
		inner
		Text     string
		Numbers  [3]float64
		Large    uint64
		Zero     *int
		Nil      []int
		Empty    []int
		Map      map[Inner][]byte
		Address  netip.Addr
		Big      *big.Int
		When     time.Time
		Lower    int    `json:"text"`
		excluded func() `cbor:"-"`
	}
	node      struct{ Next *node }
	writeOnly struct{ N int }
	readOnly  []byte
)

func (writeOnly) MarshalBinary() ([]byte, error) { return nil, nil }
func (*readOnly) UnmarshalBinary([]byte) error   { return nil }

func TestValuesArriveUnchanged(t *testing.T) {
	sent := portable{
		Inner{"a"}, inner{1}, "\xff", [3]float64{math.Inf(-1), math.SmallestNonzeroFloat64, 0.1}, math.MaxUint64, new(int), nil, []int{},
		map[Inner][]byte{{"k"}: {0}}, netip.MustParseAddr("::1"), new(big.Int).Lsh(big.NewInt(-1), 200), time.Date(2020, 1, 2, 3, 4, 5, 6, time.UTC), 7, nil,
	}
	var encoded bytes.Buffer
	var got portable
	for _, err := range []error{checkPortable(reflect.TypeOf(sent)), encode(&sent, &encoded), decoding.Unmarshal(encoded.Bytes(), &got)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if !reflect.DeepEqual(got, sent) {
		t.Errorf("got %+v\nwant %+v", got, sent)
	}
}

func TestTypesThatWouldArriveChangedAreRefused(t *testing.T) {
	for _, c := range []struct {
		value any
		want  string
	}{
		{struct{ hidden int }{}, "hidden of struct { hidden int } is not exported"},
		{map[string][]*struct{ Err error }{}, "error is an interface"},
		{[]complex128{}, "complex128 has no encoding"},
		{node{}, "cycle"},
		{struct {
			time.Time
			Note string
		}{}, "only its embedded Time"},
		{struct {
			Name string
			*Inner
		}{}, "Name of cluster.Inner is hidden"},
		{struct {
			A int `cbor:"B"`
			B int
		}{}, "is hidden"},
		{struct {
			A int `json:"x,omitempty"`
			B int `cbor:"x"`
		}{}, "is hidden"},
		{struct {
			Secret string `json:"-"`
		}{}, "needs a cbor tag"},
		{struct{ *inner }{}, "not exported"},
		{writeOnly{}, "only one of"},
		{readOnly{}, "only one of"},
	} {
		if err := checkPortable(reflect.TypeOf(c.value)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%T: got %v, want %q", c.value, err, c.want)
		}
	}
}

func TestValuesThatWouldArriveChangedAreRefused(t *testing.T) {
	type value struct {
		Times   map[string][]time.Time
		When    *time.Time
		List    *[]int
		Pointer **int
	}
	amsterdam := time.Date(1900, 1, 1, 0, 0, 0, 0, time.FixedZone("AMT", 19*60+32))
	for _, c := range []struct {
		value value
		want  string
	}{
		{value{Times: map[string][]time.Time{"": {amsterdam}}}, "whole minutes"},
		{value{When: new(time.Date(10_000, 1, 1, 0, 0, 0, 0, time.UTC))}, "year"},
		{value{When: new(time.Time)}, "would arrive as nil"},
		{value{List: new([]int)}, "would arrive as nil"},
		{value{Pointer: new(*int)}, "would arrive as nil"},
	} {
		if err := encode(&c.value, new(bytes.Buffer)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.value, err, c.want)
		}
	}
}
