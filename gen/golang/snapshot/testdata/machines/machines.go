// Package machines holds structs shaped like generated ones. The tests of
// package snapshot render their codecs, and then run the tests here.
package machines

import (
	"bytes"
	"errors"
	"math/big"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/duffgen/duffgen/runtimelib"
)

// The points of every machine but Deep.
const (
	yielded = 2 + iota
	failed
	closed
	running
)

type core struct {
	pc      uint8
	failure error
}

type Three struct {
	core
	a, b, c int
}

type level int16

// Integers has each encoding that needs no Codec.
type Integers struct {
	core
	Level level `slot:"state"`
	on    bool
	tiny  int8
	port  uint16
	wide  uint64
}

type celsius float32

type scalars struct {
	b    bool
	i8   int8
	i16  int16
	i32  int32
	i64  int64
	u    uint
	u8   byte
	u16  uint16
	u32  uint32
	u64  uint64
	up   uintptr
	f    celsius
	c    complex128
	s    string
	_    int
	none struct{}
	grid [2][2]int
	tags [2]string
}

type Flat struct {
	core
	Count int `slot:"state"`
	one   scalars
	many  [2]scalars
}

type record struct {
	id         int64
	name, mail string
	score      float64
}

type Bulk struct {
	core
	numbers []int64
	records []record
}

type (
	node struct {
		v           int
		left, right *node
	}
	outer struct {
		cells [2]struct{ n int }
		self  *int
		back  *outer
	}
	list  []list
	table map[int]table
	myInt int
)

type Graph struct {
	core
	Count   int `slot:"state"`
	first   *int
	back    **outer
	whole   *outer
	renamed *myInt
	window  *[2]int
	slices  [][]int
	cells   [][]*int
	head    *node
	list    list
	table   table
	byCell  map[*int]string
	byFloat map[float64]int
	byAny   map[any]any
	maps    []map[string]int
	units   []struct{}
	unit    *struct{}
	scalars []scalars
	self    *Graph
}

type stamped struct {
	time.Time
	note string
}

type fussy struct{ hidden chan int }

func (f fussy) MarshalBinary() ([]byte, error) {
	if f.hidden != nil {
		return nil, ErrMine
	}
	return nil, nil
}

func (*fussy) UnmarshalBinary([]byte) error { return nil }

type Standard struct {
	core
	Text    strings.Builder `slot:"state"`
	times   []time.Time
	stamped stamped
	byTime  map[time.Time]int
	ints    []*big.Int
	view    []byte
	buffer  *bytes.Buffer
	addr    netip.Addr
	fussy   map[string][]fussy
}

type Generic[T any] struct {
	core
	item  T
	items []T
	at    *T
	f     func() int
}

// Stranger is of a type that no other machine names.
type Stranger struct {
	core
	extra any
	pair  [2]uint8
}

type (
	npc   struct{ name string }
	world struct {
		Items []int
		Hero  *npc
		done  chan int
	}
)

type Child struct {
	core
	world *world `slot:"env"`
	Steps int    `slot:"state"`
	items []int
	held  any
	f     func() int
}

func (g *Child) SetEnv(w *world) { g.world = w }

func (*Child) DuffOrigin() *runtimelib.Origin { return new(runtimelib.Origin) }

type cons struct {
	head int
	tail any
}

type codeError struct{ code int }

func (*codeError) Error() string { return "code" }

var ErrMine = errors.New("mine")

type Parent struct {
	core
	left     *world `slot:"env"`
	right    *world `slot:"env"`
	Total    int    `slot:"state"`
	steps    *int
	funcs    []func() int
	values   []any
	errs     []error
	codes    map[error]int
	children []*Child
	byValue  Child
	generic  *Generic[node]
	unwind   runtimelib.Unwind
}

func answer() int { return 42 }

type counterRecord struct {
	n     *int
	world **world
}

func (r *counterRecord) call() int         { *r.n += len((*r.world).Items); return *r.n }
func (r *counterRecord) value() func() int { return r.call }

func matchCounter(f func() int) *counterRecord {
	marker := new(counterRecord)
	return runtimelib.RecordOf(f, marker.value(), marker)
}

type childRecord struct{ world **world }

func (r *childRecord) call() int         { return (*r.world).Items[0] }
func (r *childRecord) value() func() int { return r.call }

func matchChild(f func() int) *childRecord {
	marker := new(childRecord)
	return runtimelib.RecordOf(f, marker.value(), marker)
}

type frame struct {
	caller uint8
	n      *node
	label  any
}

type Deep struct {
	core
	caller uint8   `slot:"-"`
	stack  []frame `slot:"-"`
	n      *node
	label  any
}

type (
	moment    time.Time
	inProcess struct{ n int }
)

type Refused struct {
	core
	world   *world `slot:"env"`
	jobs    []map[string]struct{ done chan int }
	file    *os.File
	taken   []int
	number  int
	friends map[*npc]bool
	cell    *npc
	renamed moment
	live    *inProcess
}
