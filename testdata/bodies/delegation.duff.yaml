declarations: |
  type point struct{ X, Y int }

generators:
  - name: Tally
    params: (n int)
    state: |
      Seen []int
      step int = n * 2
    yields: int
    returns: (sum int)
    body: |
      defer func() { sum += len(Seen) }()
      for i := range n {
          Seen = append(Seen, i)
          sum += step
          yield(i + step)
      }
      return

  - name: Farewell
    params: (n int)
    yields: int
    returns: (err error)
    body: |
      defer func() {
          yield(100 + n)
          trace("said farewell", n, err)
      }()
      yield(n)
      if n == 2 {
          return errors.New("two")
      }
      return nil

  - name: Explode
    params: (n int)
    yields: int
    returns: int
    body: |
      defer trace("explode ends")
      yield(n)
      return 10 / n

  - name: Rescuer
    params: (n int)
    yields: int
    returns: (r int)
    body: |
      defer func() {
          if value := recover(); value != nil {
              trace(value)
              r = -1
          }
      }()
      return yieldFrom(NewExplode(n))

  - name: Spread[T any]
    params: (items ...T)
    yields: T
    returns: int
    body: |
      for _, item := range items {
          yield(item)
      }
      return len(items)

  - name: Stubborn
    yields: int
    returns: error
    body: |
      for i := range 2 {
          if err := tryYield(i); err != nil {
              pause(err)
          }
      }
      return nil

  - name: CaseStateIsFreshEachTime
    yields: int
    body: |
      for n := range 3 {
          yield(yieldFrom(NewTally(n)) + yieldFrom(NewTally(1)))
      }

  - name: CaseDelegateYieldsInDefer
    yields: int
    returns: error
    body: |
      defer trace("top ends")
      for n := range 4 {
          if err := yieldFrom(NewFarewell(n)); err != nil {
              return err
          }
      }
      return nil

  - name: CaseDelegateInDefer
    yields: int
    body: |
      defer func() { trace(yieldFrom(NewTally(2))) }()
      yield(1)

  - name: CaseDelegateRecovers
    yields: int
    body: |
      yield(yieldFrom(NewRescuer(0)))
      yield(yieldFrom(NewRescuer(5)))
      yield(yieldFrom(NewExplode(0)))

  - name: CaseDelegateArguments
    yields: int
    body: |
      yield(yieldFrom(NewTally(yieldFrom(NewSpread[int](7, 8)))))
      if yieldFrom(NewSpread[int]()) > 0 && yieldFrom(NewTally(1)) > 0 {
          yield(-1)
      }
      list := []int{1, 2, 3}
      defer func() { trace(list) }()
      list[yieldFrom(NewSpread[int](list[:1]...))] += yieldFrom(NewSpread[int](list...))

  - name: CaseDelegateCatchesThrow
    yields: int
    returns: error
    body: |
      defer trace("top ends")
      return yieldFrom(NewStubborn())

  - name: CaseLeavingNestedRanges
    yields: int
    returns: int
    body: |
      outer: for a := range TallySeq(3) {
          defer trace("pass", a)
          for b := range ExplodeSeq(a) {
              yield(b)
              switch a {
              case 6:
                  continue outer
              case 7:
                  goto after
              }
          }
      }
      after: for c := range ExplodeSeq(0) {
          yield(c)
          return c + 1
      }
      return 0

  - name: CasePanicInRangeBody
    yields: int
    body: |
      defer func() { trace("top", recover()) }()
      for v := range RescuerSeq(1) {
          yield(v)
          panic("the loop's own")
      }

  - name: CaseRangeThatYieldsAgain
    yields: int
    body: |
      defer func() { trace("top", recover()) }()
      for v := range RescuerSeq(0) {
          yield(v)
      }
      for v := range ExplodeSeq(0) {
          yield(v)
      }

  - name: CaseGeneratorsInContainers
    yields: int
    body: |
      shared := NewTally(4)
      byName := map[string]*Tally{"a": shared, "b": NewTally(2), "c": shared}
      var boxed interface{ Next() (int, error) } = shared
      for _, name := range []string{"a", "b", "c"} {
          v, _ := byName[name].Next()
          yield(v)
      }
      v, _ := boxed.Next()
      yield(v)
      for v := range shared.All() {
          yield(v)
      }
      yield(shared.Result())

  - name: CaseOtherItemType
    yields: int
    body: |
      for p := range SpreadSeq(point{1, 2}, point{3, 4}) {
          for word := range SpreadSeq("a", "bb") {
              yield(p.X*len(word) + p.Y)
          }
      }

  - name: CaseDefersThroughRecursion
    yields: int
    fragments:
      - name: dive
        params: (n int)
        returns: (depth int)
        body: |
          defer func() {
              if n == 2 {
                  trace("recovered", recover())
              }
              depth++
          }()
          for i := range 2 {
              defer trace("leaving", n, i)
          }
          yield(n)
          if n == 4 {
              panic("bottom")
          }
          return dive(n+1) * 10
    body: yield(dive(0))

  # A panic in a range must close what has a defer, however far down, and may skip the rest.
  - name: Bare
    params: (n int)
    yields: int
    body: |
      for i := range n + 2 {
          yield(i)
      }

  - name: OverBare
    params: (n int)
    yields: int
    body: |
      for v := range BareSeq(n) {
          yield(6 / (2 - v))
      }

  - name: OverDeferred
    params: (n int)
    yields: int
    body: |
      for v := range ExplodeSeq(n) {
          yield(v + 1)
          yield(v + 2)
      }

  - name: TwoOverDeferred
    params: (n int)
    yields: int
    body: |
      for v := range OverDeferredSeq(n) {
          yield(6 / (n + 2 - v))
      }

  - name: HoldsDeferred
    params: (n int)
    yields: int
    maxDepth: 50 # unlike its delegate's, which is therefore driven through its methods
    body: yieldFrom(NewExplode(n))

  - name: OverHolder
    params: (n int)
    yields: int
    body: |
      for v := range HoldsDeferredSeq(n) {
          yield(6 / (n - v))
      }
