package cases

import "iter"

func CaseEmpty() iter.Seq[int] {
	return func(func(int) bool) {}
}

func CaseOne() iter.Seq[int] {
	return func(yield func(int) bool) { yield(1) }
}

// CaseNested is the loop that the benchmarks measure.
//
//difftest:args 12
func CaseNested(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n; i++ {
			for j := 0; j < i&7; j++ {
				if (i^j)&1 == 0 && !yield(i+j) {
					return
				}
			}
			if !yield(i) {
				return
			}
		}
	}
}

func CaseEndless() iter.Seq[int] {
	return func(yield func(int) bool) {
		for a, b := 0, 1; yield(a); a, b = b, a+b {
		}
		trace("stopped")
	}
}

// CaseTakesYield is an iterator itself, with a param before yield.
//
//difftest:args "ab"
func CaseTakesYield(s string, yield func(string) bool) {
	for len(s) < 9 && yield(s) {
		s += s
	}
}

// CasePrelude works before it returns its iterator.
//
//difftest:args 3, 1, 2
func CasePrelude(values ...int) iter.Seq[int] {
	sum := 0
	for _, v := range values {
		sum += v
	}
	return func(yield func(int) bool) {
		for _, v := range values {
			if !yield(100 * v / sum) {
				return
			}
		}
	}
}

func CaseElseIfChain() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range 5 {
			if half := i / 2; i == 0 {
				trace("none")
			} else if ok := yield(half); !ok {
				return
			} else if rest := i % 2; rest == 1 {
				if !yield(half*10 + rest) {
					return
				}
			} else {
				trace(half, ok, rest)
			}
		}
	}
}

// CaseLoopClauses yields in the init, the condition and the post statement.
func CaseLoopClauses() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, ok := 0, yield(-1); ok && i < 4 && yield(i); i, ok = i+1, yield(100+i) {
			if i == 1 {
				continue
			}
			trace("body", i)
		}
	}
}

func CaseJumpTargets() iter.Seq[int] {
	return func(yield func(int) bool) {
	outer:
		for i := range 6 {
		inner:
			switch {
			case i == 0:
				continue
			case i == 1:
				for j := range 3 {
					if !yield(j) {
						break outer
					}
					if j == 1 {
						break inner
					}
				}
				trace("not reached")
			case i == 2:
				if !yield(20) {
					return
				}
				if i > 0 {
					break
				}
				trace("not reached")
			case i == 3:
				for yield(30) {
					continue outer
				}
				return
			default:
				break outer
			}
			trace("after the switch", i)
		}
		trace("after the loop")
	}
}

// CaseFallthrough has its default in the middle.
func CaseFallthrough() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range 5 {
			switch x := i * 10; i {
			case 0, 1:
				if !yield(x) {
					return
				}
				x++
				fallthrough
			default:
				if !yield(x + 100) {
					return
				}
				fallthrough
			case 2:
				trace("two", x)
			case 3:
			}
		}
	}
}

// CaseSwitchTagOnce changes the tag's variable between two case expressions.
func CaseSwitchTagOnce() iter.Seq[int] {
	return func(yield func(int) bool) {
		stopped := false
		for i := range 4 {
			tag := i
			probe := func(v int) int {
				tag += 10
				stopped = stopped || !yield(v)
				return v
			}
			switch tag {
			case probe(0), probe(1):
				trace("low", tag)
			case probe(2):
				trace("two", tag)
			default:
				trace("none", tag)
			}
		}
	}
}

func CaseTypeSwitch() iter.Seq[int] {
	return func(yield func(int) bool) {
		type point struct{ x, y int }
		for _, value := range []any{1, "four", nil, point{2, 3}, int8(5), 2.5, &point{7, 8}} {
			switch v := value.(type) {
			case int:
				if !yield(v) || !yield(v+1) {
					return
				}
			case string:
				if !yield(len(v)) || !yield(int(v[0])) {
					return
				}
			case nil, int8:
				if !yield(-1) {
					return
				}
				trace(v)
			case point:
				v.x++
				if !yield(v.x) || !yield(v.y+v.x) {
					return
				}
			case *point:
				if !yield(v.x) || !yield(v.y) {
					return
				}
			default:
				if !yield(-2) {
					return
				}
				trace(v)
			}
		}
	}
}

//difftest:inprocess
func CaseSelect() iter.Seq[int] {
	return func(yield func(int) bool) {
		ch := make(chan int, 1)
		var never chan int
	loop:
		for i := 0; ; i++ {
			select {
			case ch <- i * 10:
				if !yield(-i) {
					return
				}
			case v, ok := <-ch:
				if !yield(v) || !ok {
					return
				}
				if i == 1 {
					break
				}
				if i == 5 {
					break loop
				}
				trace("received", v)
			case <-never:
				trace("not reached")
			}
		}
		select {
		case v := <-ch:
			yield(v)
		default:
			yield(99)
		}
	}
}

// CaseSelectDeadChannel can be saved: its channel is dead at each yield.
func CaseSelectDeadChannel() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range 3 {
			ch := make(chan int, 1)
			if i != 1 {
				ch <- i + 5
			}
			select {
			case v := <-ch:
				if !yield(v) || !yield(v*2) {
					return
				}
			default:
				if !yield(-1) {
					return
				}
			}
		}
	}
}

//difftest:refused channel
func CaseLiveChannel() iter.Seq[int] {
	return func(yield func(int) bool) {
		channel := make(chan int, 1)
		channel <- 1
		if yield(0) {
			yield(<-channel)
		}
	}
}

func CaseZeroedEachPass() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range 3 {
			var n int
			var a [2]int
			var s []int
			var p struct{ name string }
			if !yield(n + a[1] + len(s) + len(p.name)) {
				return
			}
			n, a[1], s, p.name = n+i+1, a[1]+10, append(s, i), p.name+"x"
			if !yield(n + a[1] + len(s) + len(p.name)) {
				return
			}
		}
	}
}

func CaseAddressPerPass() iter.Seq[int] {
	return func(yield func(int) bool) {
		var kept []*int
		for i := 0; i < 4; i++ {
			kept = append(kept, &i)
			if i == 1 {
				continue
			}
			if !yield(i) {
				return
			}
		}
		for i, v := range []int{7, 8} {
			kept = append(kept, &i, &v)
			if !yield(v) {
				return
			}
		}
		for _, p := range kept {
			if !yield(*p) {
				return
			}
		}
	}
}

// CaseChangedOnOnePath: a variable must be stored at a yield that only some
// paths reach with it changed, and carried past one that does not touch it.
func CaseChangedOnOnePath() iter.Seq[int] {
	return func(yield func(int) bool) {
		x, y := 1, 2
		var part struct{ a, b int }
		for i := range 6 {
			if i%3 == 1 {
				x *= 3
				part.a = x
			}
			if !yield(i) {
				return
			}
			if i%2 == 0 {
				y += x
				part.b++
				continue
			}
			if !yield(0) {
				return
			}
		}
		yield(x*10000 + y*100 + part.a + part.b)
	}
}

func CaseShadowedBuiltins() iter.Seq[int] {
	return func(yield func(int) bool) {
		var p *int
		s := []int{1, 2}
		len, nil, true, append, new, error, uint8, panic := 1, 2, 3, 4, 5, 6, 7, 8
		for i, v := range s {
			if !yield(i + v + len + nil + true + append + new + error + uint8 + panic) {
				return
			}
			p = &len
			*p += 10
		}
		for _, int := range "aé" {
			false := int + 1
			if !yield(len) {
				return
			}
			trace(int, false)
		}
	}
}

func CasePanicAfterResume() iter.Seq[int] {
	return func(yield func(int) bool) {
		s := []int{1, 2, 3}
		for i := 0; yield(s[i]); i++ {
			trace(i)
		}
	}
}

func CaseWorkAfterStop() iter.Seq[int] {
	return func(yield func(int) bool) {
		sent := 0
		for sent < 3 && yield(sent) {
			sent++
		}
		// sent is live after a false yield too.
		for i := range sent {
			trace("undo", i)
		}
	}
}
