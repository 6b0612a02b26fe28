package runtimelib

import (
	"bytes"
	"hash/crc32"
	"math/rand/v2"
	"sync"
	"testing"
)

type (
	vertex struct {
		weight int
		next   *vertex
		number *int
		run    []int
		edges  map[*vertex]int
	}
	network struct {
		point    uint8
		total    int
		vertices []*vertex
	}
)

func (g *network) machine() Machine {
	const version = 7
	headerSum := crc32.Checksum(AppendHeader(nil, version), crc32.MakeTable(crc32.Castagnoli))
	return MachineOf(g, version, headerSum, func(t *Table) {
		DescribeMachine(t, func(c *Codec, g *network) {
			CodePoint(c, &g.point, 1)
			CodeValue(c, 2, "total", &g.total)
			CodeValue(c, 3, "vertices", &g.vertices)
		}, func(*network) *error { return nil }, func(g *network) []Field {
			return []Field{FieldAt(t, "total", &g.total), FieldAt(t, "vertices", &g.vertices)}
		})
		DescribeBasic[int](t, KindInt)
		DescribeSlice[[]*vertex](t)
		DescribePointer[*vertex](t)
		DescribePointer[*int](t)
		DescribeSlice[[]int](t)
		DescribeMap[map[*vertex]int](t)
		DescribeStruct(t, func(v *vertex) []Field {
			return []Field{
				FieldAt(t, "weight", &v.weight), FieldAt(t, "next", &v.next), FieldAt(t, "number", &v.number),
				FieldAt(t, "run", &v.run), FieldAt(t, "edges", &v.edges),
			}
		})
	})
}

// randomNetwork shares only whole objects, and a field of the generator.
func randomNetwork(random *rand.Rand) *network {
	g := &network{vertices: make([]*vertex, 1+random.IntN(1<<random.IntN(8)))}
	for i := range g.vertices {
		g.vertices[i] = &vertex{weight: i, number: new(i), run: make([]int, 2+random.IntN(1<<random.IntN(10)))}
	}
	pick := func() *vertex { return g.vertices[random.IntN(len(g.vertices))] }
	for i, v := range g.vertices {
		switch random.IntN(8) {
		case 0:
			v.next = pick()
		case 1:
			v.next = &vertex{next: v}
		case 2:
			v.number, v.run = pick().number, pick().run
		case 3:
			v.number = &g.total
		case 4:
			v.edges = map[*vertex]int{pick(): 0, pick(): 1, {weight: i}: 2, {}: 3}
		case 5:
			v.edges = pick().edges
		}
	}
	return g
}

func TestClaimsGiveTheBytesOfASurvey(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		m := randomNetwork(random).machine()
		got, err := save(nil, m, byClaims)
		if want, wantErr := save(nil, m, bySurvey); err != nil || wantErr != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %x, %v; want %x, %v", got, err, want, wantErr)
		}
	}
}

func TestAnyOverlapNeedsASurvey(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 600 {
		g := randomNetwork(random)
		target := g.vertices[random.IntN(len(g.vertices))]
		extra, run := &vertex{}, target.run
		switch i % 5 {
		case 0:
			extra.number = &target.weight
		case 1:
			extra.number = &run[random.IntN(len(run))]
		case 2:
			extra.run = run[len(run)-1:]
		case 3:
			extra.run = run[:1:1]
		case 4:
			extra.edges = map[*vertex]int{{run: run[1:]}: 0, {}: 1}
		}
		at := random.IntN(len(g.vertices) + 1)
		g.vertices = append(append(g.vertices[:at:at], extra), g.vertices[at:]...)
		if _, err := save(nil, g.machine(), byClaims); err == nil {
			t.Fatalf("overlap %d among %d vertices went unseen", i%5, len(g.vertices))
		}
		if _, err := Save(nil, g.machine()); err != nil {
			t.Fatal(err)
		}
	}
}

func TestGoroutinesSaveAndRestoreAtOnce(t *testing.T) {
	var group sync.WaitGroup
	for seed := range uint64(2 * len(spares)) {
		group.Go(func() {
			random := rand.New(rand.NewPCG(seed, 5))
			for range 5 {
				restored := new(network).machine()
				want, err := Save(nil, randomNetwork(random).machine())
				if err == nil {
					err = Restore(want, restored)
				}
				if got, _ := Save(nil, restored); err != nil || !bytes.Equal(got, want) {
					t.Errorf("seed %d: the restored state saves as other bytes: %v", seed, err)
				}
			}
		})
	}
	group.Wait()
}
