package driver

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"math/rand"
	"reflect"
	"strings"
	"testing"
	"testing/quick"
	"time"
)

type hidden struct {
	n    int
	when time.Time
}

type stamped struct {
	time.Time
	Note string
}

type clashing struct {
	A int `json:"B"`
	B int
}

type node struct{ Next *node }

var noon = time.Date(2024, 5, 1, 12, 0, 0, 0, time.UTC)

func encodeValue(value any) (string, error) {
	line, err := new(encoder).line(addressable(reflect.ValueOf(value)))
	return strings.TrimSuffix(string(line), "\n"), err
}

func TestValuesThatJSONLacks(t *testing.T) {
	for want, value := range map[string]any{
		`{"n":1,"when":"2024-05-01T12:00:00Z"}`:      hidden{1, noon},
		`{"Time":"2024-05-01T12:00:00Z","Note":"a"}`: stamped{noon, "a"},
		`{"A":1,"B":2}`:                   clashing{1, 2},
		`{"base64":"Yf8="}`:               "a\xff",
		`["NaN","-Inf"]`:                  []float64{math.NaN(), math.Inf(-1)},
		`"(1+2i)"`:                        1 + 2i,
		`"1m30s"`:                         90 * time.Second,
		`[[[1,2],true]]`:                  map[[2]int]bool{{1, 2}: true},
		`[["1",2],[1,1]]`:                 map[any]int{1: 1, "1": 2},
		`[[{"base64":"/w=="},1]]`:         map[string]int{"\xff": 1},
		`["jam",null]`:                    []error{errors.New("jam"), nil},
		`[9007199254740993,"<é>"]`:        []any{9007199254740993, "<é>"},
		`1267650600228229401496703205376`: new(big.Int).Lsh(big.NewInt(1), 100),
	} {
		if got, err := encodeValue(value); got != want || err != nil {
			t.Errorf("%#v prints as %s, %v; want %s", value, got, err, want)
		}
		back := reflect.New(reflect.TypeOf(value))
		if err := decode([]byte(want), back.Elem()); err != nil {
			t.Errorf("reading %s: %v", want, err)
		} else if got, _ := encodeValue(back.Elem().Interface()); got != want {
			t.Errorf("%s reads as %s", want, got)
		}
	}
}

func TestAgreesWithEncodingJSON(t *testing.T) {
	type plain struct {
		S     string `json:"s"`
		F     float32
		U     uint64
		Bytes []byte
		Pair  [2]int8
		ByKey map[int][]*string
		Named map[string]bool
	}
	agrees := func(want plain) bool {
		ours, err := encodeValue(want)
		var viaOurs, viaTheirs plain
		theirs, _ := json.Marshal(want)
		return errors.Join(err, json.Unmarshal([]byte(ours), &viaOurs), decode(theirs, reflect.ValueOf(&viaTheirs).Elem())) == nil &&
			reflect.DeepEqual(viaOurs, want) && reflect.DeepEqual(viaTheirs, want)
	}
	if err := quick.Check(agrees, &quick.Config{MaxCount: 20, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestUnprintable(t *testing.T) {
	ring := &node{}
	ring.Next = ring
	for want, value := range map[string]any{"cycle": ring, "chan int": []chan int{make(chan int)}} {
		if _, err := encodeValue(value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%T: got %v, want %q", value, err, want)
		}
	}
}

func TestArguments(t *testing.T) {
	for text, want := range map[string]any{
		` "a=b" `: ` "a=b" `, "010": 10, "abc": []byte("abc"), "1h": time.Hour, "true": true,
		"2024-05-01T12:00:00Z": noon, "12": big.NewInt(12), `{"N":3}`: hidden{n: 3}, "null": (*node)(nil),
	} {
		got := reflect.New(reflect.TypeOf(want)).Elem()
		if err := parseArgument(text, got); err != nil || !reflect.DeepEqual(got.Interface(), want) {
			t.Errorf("%q reads as %#v, %v; want %#v", text, got, err, want)
		}
	}
	for _, c := range []struct {
		text string
		into any
		want string
	}{
		{"300", int8(0), "out of range"},
		{"1.5", 0, "not a decimal int"},
		{"5", time.Second, "missing unit"},
		{"[1,2,3]", [2]int{}, "has 2 elements, not 3"},
		{"[null]", []int{}, "cannot be null"},
		{`{"m":1}`, hidden{}, `no field "m"; it has n, when`},
		{"[\"\xff\"]", []string{}, "must be UTF-8"},
		{"[1] 2", []int{}, "not JSON"},
		{"1", make(chan int), "cannot be written"},
	} {
		err := parseArgument(c.text, reflect.New(reflect.TypeOf(c.into)).Elem())
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q as %T: got %v, want %q", c.text, c.into, err, c.want)
		}
	}
}
