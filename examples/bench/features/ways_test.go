package features

// ways holds the loops over each generator. They are spelled out so that their calls
// are static, as they are in users' code.
var ways = []way{
	{"Plain", "Next", func(in []int) (digest int) {
		g := NewPlain(in)
		for v, err := g.Next(); err == nil; v, err = g.Next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Plain", "Fill", func(in []int) (digest int) {
		g := NewPlain(in)
		for err := error(nil); err == nil; {
			var n int
			n, err = g.Fill(batch[:])
			for _, v := range batch[:n] {
				digest = mix(digest, v)
			}
		}
		return digest
	}},
	{"Plain", "All", func(in []int) (digest int) {
		for v := range NewPlain(in).All() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Plain", "Seq", func(in []int) (digest int) {
		for v := range PlainSeq(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Plain", "Pushed", func(in []int) (digest int) {
		for v := range pushedPlain(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Plain", "Written", func(in []int) (digest int) {
		w := &writtenPlain{in: in}
		for v, ok := w.next(); ok; v, ok = w.next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Plain", "Pull", func(in []int) int { return pull(pushedPlain(in)) }},
	{"Fragments", "Next", func(in []int) (digest int) {
		g := NewFragments(in)
		for v, err := g.Next(); err == nil; v, err = g.Next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Fragments", "Fill", func(in []int) (digest int) {
		g := NewFragments(in)
		for err := error(nil); err == nil; {
			var n int
			n, err = g.Fill(batch[:])
			for _, v := range batch[:n] {
				digest = mix(digest, v)
			}
		}
		return digest
	}},
	{"Fragments", "All", func(in []int) (digest int) {
		for v := range NewFragments(in).All() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Fragments", "Seq", func(in []int) (digest int) {
		for v := range FragmentsSeq(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Fragments", "Pushed", func(in []int) (digest int) {
		for v := range pushedFragments(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Fragments", "Written", func(in []int) (digest int) {
		w := &writtenFragments{in: in}
		for v, ok := w.next(); ok; v, ok = w.next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Fragments", "Pull", func(in []int) int { return pull(pushedFragments(in)) }},
	{"Recursion", "Next", func(in []int) (digest int) {
		g := NewRecursion(in)
		for v, err := g.Next(); err == nil; v, err = g.Next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Recursion", "Fill", func(in []int) (digest int) {
		g := NewRecursion(in)
		for err := error(nil); err == nil; {
			var n int
			n, err = g.Fill(batch[:])
			for _, v := range batch[:n] {
				digest = mix(digest, v)
			}
		}
		return digest
	}},
	{"Recursion", "All", func(in []int) (digest int) {
		for v := range NewRecursion(in).All() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Recursion", "Seq", func(in []int) (digest int) {
		for v := range RecursionSeq(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Recursion", "Pushed", func(in []int) (digest int) {
		for v := range pushedRecursion(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Recursion", "Written", func(in []int) (digest int) {
		w := &writtenRecursion{in: in}
		for v, ok := w.next(); ok; v, ok = w.next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Recursion", "Pull", func(in []int) int { return pull(pushedRecursion(in)) }},
	{"Delegation", "Next", func(in []int) (digest int) {
		g := NewDelegation(in)
		for v, err := g.Next(); err == nil; v, err = g.Next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Delegation", "Fill", func(in []int) (digest int) {
		g := NewDelegation(in)
		for err := error(nil); err == nil; {
			var n int
			n, err = g.Fill(batch[:])
			for _, v := range batch[:n] {
				digest = mix(digest, v)
			}
		}
		return digest
	}},
	{"Delegation", "All", func(in []int) (digest int) {
		for v := range NewDelegation(in).All() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Delegation", "Seq", func(in []int) (digest int) {
		for v := range DelegationSeq(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Delegation", "Pushed", func(in []int) (digest int) {
		for v := range pushedDelegation(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Delegation", "Written", func(in []int) (digest int) {
		w := &writtenDelegation{in: in}
		for v, ok := w.next(); ok; v, ok = w.next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Delegation", "Pull", func(in []int) int { return pull(pushedDelegation(in)) }},
	{"Foreign", "Next", func(in []int) (digest int) {
		g := NewForeign(in)
		for v, err := g.Next(); err == nil; v, err = g.Next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Foreign", "Fill", func(in []int) (digest int) {
		g := NewForeign(in)
		for err := error(nil); err == nil; {
			var n int
			n, err = g.Fill(batch[:])
			for _, v := range batch[:n] {
				digest = mix(digest, v)
			}
		}
		return digest
	}},
	{"Foreign", "All", func(in []int) (digest int) {
		for v := range NewForeign(in).All() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Foreign", "Seq", func(in []int) (digest int) {
		for v := range ForeignSeq(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Foreign", "Pushed", func(in []int) (digest int) {
		for v := range pushedForeign(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Foreign", "Written", func(in []int) (digest int) {
		w := &writtenForeign{in: in}
		for v, ok := w.next(); ok; v, ok = w.next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Foreign", "Pull", func(in []int) int { return pull(pushedForeign(in)) }},
	{"Pipeline", "Next", func(in []int) (digest int) {
		g := NewPipeline(in)
		for v, err := g.Next(); err == nil; v, err = g.Next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Pipeline", "Fill", func(in []int) (digest int) {
		g := NewPipeline(in)
		for err := error(nil); err == nil; {
			var n int
			n, err = g.Fill(batch[:])
			for _, v := range batch[:n] {
				digest = mix(digest, v)
			}
		}
		return digest
	}},
	{"Pipeline", "All", func(in []int) (digest int) {
		for v := range NewPipeline(in).All() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Pipeline", "Seq", func(in []int) (digest int) {
		for v := range PipelineSeq(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Pipeline", "Pushed", func(in []int) (digest int) {
		for v := range pushedPipeline(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Pipeline", "Written", func(in []int) (digest int) {
		w := &writtenPipeline{in: in}
		for v, ok := w.next(); ok; v, ok = w.next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Pipeline", "Pull", func(in []int) int { return pull(pushedPipeline(in)) }},
	{"Defers", "Next", func(in []int) (digest int) {
		g := NewDefers(in)
		for v, err := g.Next(); err == nil; v, err = g.Next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Defers", "Fill", func(in []int) (digest int) {
		g := NewDefers(in)
		for err := error(nil); err == nil; {
			var n int
			n, err = g.Fill(batch[:])
			for _, v := range batch[:n] {
				digest = mix(digest, v)
			}
		}
		return digest
	}},
	{"Defers", "All", func(in []int) (digest int) {
		for v := range NewDefers(in).All() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Defers", "Seq", func(in []int) (digest int) {
		for v := range DefersSeq(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Defers", "Pushed", func(in []int) (digest int) {
		for v := range pushedDefers(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Defers", "Written", func(in []int) (digest int) {
		w := &writtenDefers{in: in}
		for v, ok := w.next(); ok; v, ok = w.next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Defers", "Pull", func(in []int) int { return pull(pushedDefers(in)) }},
	{"Generics", "Next", func(in []int) (digest int) {
		g := NewGenerics(in)
		for v, err := g.Next(); err == nil; v, err = g.Next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Generics", "Fill", func(in []int) (digest int) {
		g := NewGenerics(in)
		for err := error(nil); err == nil; {
			var n int
			n, err = g.Fill(batch[:])
			for _, v := range batch[:n] {
				digest = mix(digest, v)
			}
		}
		return digest
	}},
	{"Generics", "All", func(in []int) (digest int) {
		for v := range NewGenerics(in).All() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Generics", "Seq", func(in []int) (digest int) {
		for v := range GenericsSeq(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Generics", "Pushed", func(in []int) (digest int) {
		for v := range pushedGenerics(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Generics", "Written", func(in []int) (digest int) {
		w := &writtenGenerics[int]{in: in}
		for v, ok := w.next(); ok; v, ok = w.next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Generics", "Pull", func(in []int) int { return pull(pushedGenerics(in)) }},
	{"Fuel", "Next", func(in []int) (digest int) {
		g := NewFuel(in)
		for v, err := g.Next(); err == nil; v, err = g.Next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Fuel", "Fill", func(in []int) (digest int) {
		g := NewFuel(in)
		for err := error(nil); err == nil; {
			var n int
			n, err = g.Fill(batch[:])
			for _, v := range batch[:n] {
				digest = mix(digest, v)
			}
		}
		return digest
	}},
	{"Fuel", "All", func(in []int) (digest int) {
		for v, err := range NewFuel(in).All() {
			if err != nil {
				break
			}
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Fuel", "Seq", func(in []int) (digest int) {
		for v, err := range FuelSeq(in) {
			if err != nil {
				break
			}
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Fuel", "Pushed", func(in []int) (digest int) {
		for v := range pushedFuel(in) {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Fuel", "Written", func(in []int) (digest int) {
		w := &writtenFuel{in: in}
		for v, ok := w.next(); ok; v, ok = w.next() {
			digest = mix(digest, v)
		}
		return digest
	}},
	{"Fuel", "Pull", func(in []int) int { return pull(pushedFuel(in)) }},
}
