generators:
  - name: Squares
    doc: Squares yields the first n squares, and returns their sum.
    params: (n int)
    yields: int
    returns: int
    body: |
      sum := 0
      for i := range n {
          sum += i * i
          yield(i * i)
      }
      return sum

  - name: Chain
    doc: Chain yields n steps of a linear congruential sequence, with padding to make its snapshot large.
    params: (n int, x uint64, padding []byte)
    yields: uint64
    returns: int
    body: |
      for range n {
          x = x*6364136223846793005 + 1442695040888963407
          yield(x)
      }
      return len(padding)

  - name: Guarded
    doc: Guarded counts to n with a resource and a defer, and fails if its probe does.
    params: (probe *Probe, n int)
    env: [probe]
    yields: int
    returns: error
    body: |
      probe.Open++
      onRestore(func() error { probe.Open++; return nil })
      onExit(func() { probe.Open-- })
      defer func() { probe.Deferred++ }()
      for i := range n {
          if err := probe.Before(i); err != nil {
              return err
          }
          yield(i)
      }
      return nil

  - name: Flaky
    doc: Flaky counts to n, and pauses for as long as its probe fails.
    params: (probe *Probe, n int)
    env: [probe]
    yields: int
    returns: error
    body: |
      for i := range n {
          pause()
          for {
              err := probe.Before(i)
              if err == nil {
                  break
              }
              pause(err)
          }
          yield(i)
      }
      return nil

  - name: Holder
    doc: Holder counts to n, and holds whatever it is given.
    params: (n int)
    state: Held any
    yields: int
    body: |
      for i := range n {
          yield(i)
      }

  - name: Spin
    doc: Spin counts on fuel, and never yields.
    params: (n uint64)
    state: Count uint64
    returns: uint64
    preempt: loops
    body: |
      for Count < n {
          Count++
      }
      return Count

  - name: Ask
    doc: Ask needs a reply.
    yields: string
    receives: int
    returns: int
    body: |
      return yield("how many?")

  - name: Invoice
    doc: Invoice yields three running totals. Its frozen first version counted euros.
    params: (price int)
    yields: int64
    body: |
      var cents int64
      for range 3 {
          cents += int64(price) * 100
          total: yield(cents)
      }
    migrate:
      - from: v1
        body: |
          cents = old.euros * 100
