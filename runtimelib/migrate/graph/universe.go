package graph

import (
	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

// A Universe holds the types and the memory of the graphs that come from one
// snapshot. Once released it serves another, which finds its types worked out
// and its memory at hand, and is charged for both as if they were new.
type Universe struct {
	library *Library
	// Builtin lists the types that every snapshot may hold.
	Builtin *Table
	plain   map[*format.Schema]*Table
	same    map[[2]*Type]bool
	// generic is set once there is a table with type arguments, which are the snapshot's choice.
	generic bool
	// turn counts the snapshots that it has served.
	turn uint64

	budget, spent int64
	values        slab[Value]
	parts         slab[*Value]
	generators    slab[Generator]
	// These are kept for the capacity of their lists.
	reader     reader
	writer     writer
	unsurveyed []*Value
}

// keptBudget is the most that a snapshot may have spent for its memory to be kept.
const keptBudget = 16 << 20

func borrowUniverse(library *Library) *Universe {
	u, ok := library.spares.Get().(*Universe)
	if !ok {
		u = &Universe{library: library, plain: map[*format.Schema]*Table{}, same: map[[2]*Type]bool{}}
		u.reader.seen, u.writer.numbers = map[*format.Schema]*format.Schema{}, map[*Table]int{}
	}
	u.turn++
	u.budget, u.spent = BudgetFactor*int64(runtimelib.SnapshotLimit())+budgetBase, 0
	u.Builtin = u.Table(builtinSchema())
	return u
}

// Release ends the use of every value and type of u. It reports whether their
// memory was little enough to keep for another snapshot.
func (u *Universe) Release() (kept bool) {
	if u.spent > keptBudget {
		return false
	}
	if u.generic {
		clear(u.plain)
		clear(u.same)
		u.generic = false
	}
	u.values.empty()
	u.parts.empty()
	u.generators.empty()
	u.reader.empty()
	u.writer.empty()
	u.library.spares.Put(u)
	return true
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// A slab makes many small things with one allocation.
type slab[T any] struct {
	chunks []*[chunkLength]T
	// used counts the things up to the first that is free.
	used uint
}

const chunkLength = 64

func (s *slab[T]) take(n uint) []T {
	if n == 0 || n > chunkLength/4 {
		return make([]T, n)
	}
	if left := chunkLength - s.used%chunkLength; n > left {
		s.used += left
	}
	chunk, first := s.used/chunkLength, s.used%chunkLength
	if chunk == uint(len(s.chunks)) {
		s.chunks = append(s.chunks, new([chunkLength]T))
	}
	s.used += n
	return s.chunks[chunk][first:][:n:n]
}

// empty makes all that was taken zero, and free again.
func (s *slab[T]) empty() {
	for i := uint(0); i < s.used; i += chunkLength {
		clear(s.chunks[i/chunkLength][:min(s.used-i, chunkLength)])
	}
	s.used = 0
}
