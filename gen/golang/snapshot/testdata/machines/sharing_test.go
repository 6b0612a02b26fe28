package machines

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func tangle() *Graph {
	o, base := &outer{}, make([]int, 4, 6)
	o.self, o.back, o.cells[0].n, base[:6][4] = &o.cells[1].n, o, 5, 9
	shared := map[string]int{"a": 1, "b": 2, "c": 3}
	g := &Graph{
		core: suspended, first: &o.cells[0].n, back: &o.back, renamed: (*myInt)(&base[1]), window: (*[2]int)(base[3:5]),
		slices: [][]int{base[2:], base[:3:3], nil, {}}, head: &node{v: 1}, list: make(list, 2), table: table{},
		byCell:  map[*int]string{&base[0]: "zero", &base[1]: "one", nil: "nil"},
		byFloat: map[float64]int{1: 1}, byAny: map[any]any{1: "int", "1": 1.5, nil: []byte("x")},
		maps: []map[string]int{shared, nil, {}, shared}, units: make([]struct{}, 100000), unit: &struct{}{},
	}
	g.byFloat[math.NaN()], g.byFloat[math.NaN()] = 10, 100
	g.head.left, g.list[0], g.table[0], g.self = &node{left: g.head}, g.list, g.table, g
	g.cells = [][]*int{{&g.Count}}
	return g
}

func TestSharing(t *testing.T) {
	g := move(t, tangle(), new(Graph))
	o, sum := *g.back, 0
	g.maps[0]["d"], g.table[0][0][1] = 4, nil
	for _, v := range g.byFloat {
		sum += v
	}
	check(t, map[string]bool{
		"an object met only from inside": g.first == &o.cells[0].n && *g.first == 5 && o.self == &o.cells[1].n && g.back == &o.back,
		"overlap":                        &g.slices[0][0] == &g.slices[1][2] && cap(g.slices[0]) == 4 && cap(g.slices[1]) == 3,
		"spare capacity":                 g.slices[0][:3][2] == 9,
		"converted pointers":             (*int)(g.renamed) == &g.slices[1][1] && &g.window[0] == &g.slices[0][1],
		"nil and empty":                  g.slices[2] == nil && g.slices[3] != nil && g.maps[1] == nil && g.maps[2] != nil,
		"cycles":                         g.head.left.left == g.head && &g.list[0][1] == &g.list[1] && len(g.table) == 2,
		"pointer keys":                   g.byCell[&g.slices[1][1]] == "one" && g.byCell[nil] == "nil",
		"NaN keys":                       sum == 111,
		"interface keys":                 g.byAny[1] == "int" && g.byAny["1"] == 1.5 && string(g.byAny[nil].([]byte)) == "x",
		"shared map":                     g.maps[3]["d"] == 4,
		"no bytes":                       len(g.units) == 100000 && g.unit != nil,
		"the machine itself":             g.self == g && g.cells[0][0] == &g.Count,
	})
}

func TestEqualStatesGiveEqualBytes(t *testing.T) {
	want := save(t, tangle())
	for range 50 {
		if !bytes.Equal(save(t, tangle()), want) {
			t.Fatal("the bytes differ")
		}
	}
}

// TestRandomSlices makes the same writes through the original and the copy.
func TestRandomSlices(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		g := &Graph{core: suspended}
		numbers, cells := make([]int, 20), make([]*int, 20)
		for i := range cells {
			numbers[i], cells[i] = random.IntN(3), &numbers[random.IntN(20)]
		}
		for range 4 {
			cut := []int{random.IntN(21), random.IntN(21), random.IntN(21)}
			slices.Sort(cut)
			g.slices = append(g.slices, numbers[cut[0]:cut[1]:cut[2]])
			g.cells = append(g.cells, cells[20-cut[2]:20-cut[1]:20-cut[0]])
		}
		observe := func(g *Graph) (seen []int) {
			for i := range g.slices {
				for j, numbers := 0, g.slices[i][:cap(g.slices[i])]; j < len(numbers); j++ {
					numbers[j] += i + j
					seen = append(seen, len(g.slices[i]), numbers[j])
				}
				for j, cells := 0, g.cells[i][:cap(g.cells[i])]; j < len(cells); j++ {
					*cells[j] *= 3
					seen, cells[j] = append(seen, *cells[j]), cells[0]
				}
			}
			return seen
		}
		if got := move(t, g, new(Graph)); !slices.Equal(observe(got), observe(g)) {
			t.Fatal("seed", seed)
		}
	}
}

func linked(n int) *Graph {
	g := &Graph{core: suspended}
	for i := range n {
		g.head = &node{v: i, left: g.head}
	}
	return g
}

func overlapping(n int) *Graph {
	g, cells := &Graph{core: suspended}, make([]*int, n)
	cells[n-1] = &g.Count
	for i := range n {
		g.cells = append(g.cells, cells[i:])
	}
	return g
}

func deep(n int) *Deep {
	g := &Deep{core: suspended, caller: 4, n: &node{}, label: "top"}
	for range n {
		g.stack = append(g.stack, frame{caller: 4, n: g.n})
	}
	g.stack[0] = frame{caller: 3, label: "bottom"}
	return g
}

func TestLongGraphs(t *testing.T) {
	const n = 100000
	length := 0
	for p := move(t, linked(n), new(Graph)).head; p != nil; p = p.left {
		length++
	}
	slices, frames := move(t, overlapping(n), new(Graph)), move(t, deep(n), new(Deep))
	var values any
	for i := range n {
		values = cons{i, values}
	}
	last := move(t, &Parent{core: suspended, values: []any{values}, right: new(world)}, &Parent{right: new(world)}).values[0].(cons)
	for last.tail != nil {
		last = last.tail.(cons)
	}
	check(t, map[string]bool{
		"nodes": length == n, "values in interfaces": last.head == 0,
		"slices": &slices.cells[0][n-1] == &slices.cells[n-1][0] && slices.cells[0][n-1] == &slices.Count,
		"frames": len(frames.stack) == n && frames.stack[0].label == "bottom" && frames.stack[n-1].n == frames.n,
	})
}
