declarations: |
  func seen(n int) int {
      trace("evaluated", n)
      return n
  }

  func sum(values ...int) (total int) {
      for _, v := range values {
          total = total*10 + v
      }
      return total
  }

  type pair struct{ a, b int }

  func (p *pair) add(n int) int {
      p.a += n
      return p.a
  }

generators:
  - name: CaseRunningTotal
    yields: int
    receives: int
    returns: int
    body: |
      total := 0
      for range 4 {
          total += yield(total)
      }
      yield(-1)
      return total

  - name: CaseArguments
    yields: int
    receives: int
    body: |
      trace(sum(seen(1), yield(2), seen(3), yield(yield(4)), seen(5)))

  - name: CaseCompoundAssignment
    yields: int
    receives: int
    body: |
      s, m := []int{1, 2, 3}, map[int]int{}
      s[seen(1)] += yield(2)
      m[yield(3)] -= yield(4)
      s[yield(5)%3]++
      s[0], s[seen(2)] = yield(6), yield(7)
      trace(s, m)

  - name: CaseTwelveYields
    yields: int
    receives: int
    body: |
      trace([]int{yield(1), yield(2), yield(3), yield(4), yield(5), yield(6), yield(7), yield(8), yield(9), yield(10), yield(11), yield(12)})

  - name: CaseLiterals
    yields: int
    receives: int
    body: |
      p := &pair{b: yield(1), a: seen(2)}
      m := map[int]pair{yield(3): {yield(4), seen(5)}}
      trace(*p, m, "abcdefgh"[yield(6)%2:2+yield(7)%3])

  - name: CaseShortCircuit
    yields: int
    receives: int
    body: |
      one := 1
      for _, p := range []*int{nil, &one, nil, &one} {
          if p != nil && yield(*p) > 2 {
              trace("and")
          }
          either := p == nil || yield(2) > 3 && seen(3) > 0 || yield(4) == 0
          trace(either)
      }

  # difftest:replies 2, 0, 5, 3, 3, 1
  - name: CaseSwitchCases
    yields: int
    receives: int
    body: |
      for i := range 4 {
          switch n := seen(i); n {
          case seen(0), yield(1):
              trace("first")
          default:
              trace("default")
          case yield(2), seen(3):
              trace("second")
          }
      }
      switch yield(9) {
      case 1, 2:
          yield(10)
      default:
          yield(11)
      }

  - name: CaseLoopClauses
    yields: int
    receives: int
    body: |
      for i := yield(0) % 2; i < 9+yield(1)%2; i += 1 + yield(i) {
          if i%2 == 0 {
              continue
          }
          trace(i)
      }
      for i := range yield(2) % 4 {
          yield(i)
      }

  - name: CaseConversions
    yields: float64
    receives: uint8
    body: |
      shift := 7
      var wide int64 = 1 << yield(1)
      narrow := 2<<shift + yield(2)
      var boxed any = yield(3)
      trace(wide, narrow, boxed.(uint8), -yield(4), min(yield(5), 4), float32(yield(6))/2)

  - name: CaseReceivers
    yields: int
    receives: int
    body: |
      pairs := []pair{{1, 2}, {3, 4}}
      trace(pairs[yield(1)%2].add(yield(2)))
      trace(pairs)

  - name: CaseVariableAfterCalls
    yields: int
    receives: int
    body: |
      x := 1
      bump := func() int { x *= 10; return 0 }
      y := bump() + yield(1) + bump()
      trace(x, y)

  - name: CaseReturnsAndDefers
    yields: int
    receives: int
    returns: (a, b int)
    body: |
      defer trace("deferred with", yield(1))
      a = 5
      return yield(2), yield(a)

  - name: CaseClosures
    yields: int
    receives: int
    body: |
      ask := func(n int) int { return 2 * yield(n) }
      trace(ask(ask(1)) + func() int { return yield(7) }())

  - name: CasePanicBetweenYields
    yields: int
    receives: int
    body: |
      divide := func(a, b int) int { return a / b }
      trace(yield(1), divide(1, seen(0)), yield(2))

  - name: CaseSelectOperands
    snapshot: false
    yields: int
    receives: int
    body: |
      ch := make(chan int, 1)
      var never chan int
      select {
      case never <- yield(1):
      case ch <- yield(2):
          yield(3)
      }
      out := make([]int, 7)
      select {
      case out[yield(4)] = <-ch:
      case out[yield(5)] = <-never:
      }
      trace(out)
