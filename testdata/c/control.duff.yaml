imports: [errors, io]
declarations: |
  var errOdd = errors.New("odd")
  type reading struct{ Level int16 }
  func sample(channel uint8, last reading) (reading, bool) { return reading{last.Level + int16(channel)}, channel&1 == 0 }
  func check(n int) error {
      if n&1 == 1 { return errOdd }
      return nil
  }
extern: sample(channel uint8, last reading) (reading, bool)
generators:
  - name: CaseExtern
    params: (seed int)
    yields: int
    body: |
      var last reading
      for i := range uint8(4) {
          var even bool
          if last, even = sample(i, last); even { yield(int(last.Level)) }
      }
  - name: CaseErrors
    params: (seed int)
    yields: int
    returns: (int, error)
    body: |
      for i := range 3 {
          err := check(i)
          thrown := tryYield(i)
          if errors.Is(err, errOdd) || thrown != nil { yield(-1) }
          pause()
          if err == io.EOF { return 1, nil }
      }
      return 2, io.EOF
  - name: CaseHooks
    params: (seed int)
    yields: int
    returns: int
    state: log int
    body: |
      n := 0
      onSuspend(func() { log = log*3 + 1 })
      onResume(func() { n++ })
      onReturn(func() { log++ })
      onClose(func() { log = seed / (n - 2) })
      onExit(func() { log = 0 })
      onRestore(func() error { return nil })
      for range 4 { yield(log + n) }
      return log
  - name: CaseDefers
    params: (seed int)
    yields: int
    receives: int
    returns: (n int, err error)
    body: |
      defer func() { n += yield(n) }()
      defer func() { err = check(n) }()
      add := func(by int) { n += by }
      for range 3 { add(yield(n)) }
      return n * 2, nil
  - name: CaseTooDeep
    params: (seed int)
    yields: int
    maxDepth: 3
    fragments:
      - name: down
        params: (n int)
        body: |
          defer yield(-n)
          yield(n)
          if n > 0 { down(n - 1) }
    body: |
      down(2)
      down(seed)
  - name: CaseIterator
    func: squares
  - name: CaseManualFuel
    params: (seed int)
    yields: int
    preempt: manual
    body: |
      for i := range seed {
          consume(i)
          yield(fuel())
          setFuel(i - 2)
      }
  - name: Counting
    params: (limit int)
    yields: int
    returns: int
    preempt: loops
    body: |
      for i := range limit { yield(i) }
      return limit
  - name: CaseDelegateOnFuel
    params: (seed int)
    yields: int
    preempt: loops
    body: |
      for i := range 3 { yield(yieldFrom(NewCounting(i + 2))) }
  - name: CaseHeld
    params: (seed int)
    yields: int
    preempt: loops
    maxDepth: 2
    body: |
      first, second := NewCounting(2), NewCounting(3)
      defer second.Close()
      for range 4 {
          a, _ := first.Next()
          b, err := second.Next()
          if err == nil { yield(a + b) }
      }
      yield(yieldFrom(NewCounting(3)))
      for v, _ := range CountingSeq(3) { yield(v) }
