generators:
  - name: Leaf
    params: (n int)
    yields: int
    returns: int
    body: |
      defer trace("leaf ends", n)
      for i := range n {
          yield(i)
      }
      return n * n

  - name: Middle
    params: (n int)
    yields: int
    returns: int
    body: |
      defer trace("middle ends")
      first := yieldFrom(NewLeaf(n))
      yield(first)
      return first + yieldFrom(NewLeaf(1))

  - name: Countdown
    params: (n int)
    yields: int
    body: |
      defer trace("countdown ends", n)
      if n > 0 {
          yield(n)
          yieldFrom(NewCountdown(n - 1))
          yield(-n)
      }

  - name: Ask
    params: (question string)
    yields: string
    receives: int
    returns: int
    body: |
      for {
          answer, err := tryYield(question)
          if err == nil {
              return answer
          }
          trace("asking again after", err)
      }

  - name: Flaky
    yields: int
    returns: error
    body: |
      defer trace("flaky ends")
      yield(1)
      return errors.New("flaked")

  - name: CaseDefers
    yields: int
    body: |
      stage := 0
      defer func() { trace("outer", stage) }()
      for i := range 3 {
          defer trace("pass", i)
          stage++
          yield(i)
      }

  - name: CaseYieldInDefer
    yields: int
    body: |
      defer trace("outermost")
      defer func() {
          yield(8)
          yield(9)
      }()
      yield(1)

  - name: CaseDeferChangesResult
    yields: int
    returns: (n int)
    body: |
      defer func() { n *= 2 }()
      yield(1)
      return 21

  - name: CaseRecoverIgnoresThrow
    yields: int
    body: |
      defer func() { trace("recovered", recover()) }()
      yield(1)
      yield(2)
      panic("boom")

  - name: CasePanics
    yields: int
    body: |
      x := 1
      defer func() { trace(x) }()
      yield(x)
      x = 2
      panic(fmt.Errorf("at %d", x))

  - name: CaseTryYield
    yields: int
    returns: error
    body: |
      for i := range 3 {
          if err := tryYield(i); err != nil {
              yield(-1)
              if i == 1 {
                  return fmt.Errorf("gave up: %w", err)
              }
          }
      }
      return nil

  - name: CaseReceive
    yields: string
    receives: string
    returns: error
    body: |
      defer trace("ends")
      line := ""
      for i := range 4 {
          word, err := receive()
          if err != nil {
              return err
          }
          if line += word; i%2 == 1 {
              yield(line)
          }
      }
      return nil

  - name: CaseThreeDeep
    yields: int
    returns: int
    body: |
      defer trace("top ends")
      return 100 + yieldFrom(NewMiddle(2))

  - name: CaseRecursiveDelegation
    yields: int
    body: yieldFrom(NewCountdown(4))

  - name: CaseDelegatedReplies
    yields: string
    receives: int
    body: |
      total := yieldFrom(NewAsk("a")) * 10
      total += yieldFrom(NewAsk("b"))
      yield(fmt.Sprint(total))

  - name: CaseRangeOverGenerator
    yields: int
    body: |
      defer trace("top ends")
      for a := range LeafSeq(3) {
          for b := range MiddleSeq(2) {
              if b > a {
                  break
              }
              yield(a*10 + b)
          }
      }

  - name: CaseRangeOverFailure
    yields: int
    body: |
      for v, err := range FlakySeq() {
          yield(v)
          trace(err)
      }

  - name: CaseGeneratorValues
    yields: int
    body: |
      a, b := NewLeaf(2), NewCountdown(3)
      defer b.Close()
      for {
          x, err := a.Next()
          if err != nil {
              break
          }
          y, _ := b.Next()
          yield(x*10 + y)
      }
      yield(a.Result())

  # Nothing but the item lies between the defer and the panic.
  - name: CaseItemPanicsAfterDefer
    yields: int
    body: |
      n := 1
      yield(n)
      defer func() { trace(recover()); yield(2) }()
      yield([]int{}[n])
