package: main
targets: [go, c]
imports: [errors, io]
declarations: |
  var ErrOdd = errors.New("odd")

  func pointee(p *int32) int32 { return *p }

  type Reading struct{ Raw, Cached int8 }
generators:
  - name: Holder
    yields: int32
    state: ["kept *Count = NewCount(4)"]
    body: |
      a, b := NewCount(3), NewCount(6)
      for {
          x, err := a.Next()
          y, other := b.Next()
          if other != nil { yield(-1); break }
          if err != nil { yield(-2); a.Close() }
          yield(x*10 + y)
          k, _ := kept.Next()
          yield(k)
      }
      for n := range int32(3) {
          c := NewCount(n + 4)
          alias := c
          v, _ := c.Next()
          yield(v)
          v, _ = alias.Next()
          yield(v)
          if n == 0 { _, err := c.Throw(nil); yield(6); if err != nil { yield(5) } }
          if n == 1 { alias.Close(); yield(7) }
          if n == 2 { _, err := c.Throw(ErrOdd); yield(8); if err == ErrOdd { yield(9) } }
          if _, err := c.Next(); err != nil { yield(-3) }
      }
      s := NewSum()
      s.Next()
      for i := range int32(3) {
          total, _ := s.Send(i + 5)
          yield(total)
      }
      if p, ok := s.Pending(); ok { yield(p) }
      s.Send(0)
      yield(1)
      r := s.Result()
      yield(r)
      for v := range NewCount(5).All() {
          if v == 2 { break }
          yield(v + 100)
      }
      failing := NewFailing()
      failing.Next()
      yield(2)
      left := failing.Result()
      yield(left + pointee(new(int32(7))))
      c := NewCount(2)
      c.Next()
      yieldFrom(c)
  - name: Count
    params: [n int32]
    yields: int32
    returns: error
    body: |
      for i := range n { yield(i) }
      if n == 3 { return io.EOF }
      return nil
  - name: Failing
    yields: int32
    returns: (int32, error)
    body: return 42, ErrOdd
  - name: Sum
    yields: int32
    receives: int32
    returns: int32
    body: |
      var total int32
      for {
          n := yield(total)
          if n == 0 { return total * 2 }
          total += n
      }
  - name: Keeps
    yields: int32
    state: all [2]Reading
    body: &readings |
      for i := range int8(4) {
          all[i&1] = Reading{i, all[0].Cached + i}
          yield(int32(i))
          yield(int32(all[0].Raw + 10*all[i&1].Cached))
      }
  - name: Forgets
    yields: int32
    state: all [2]Reading
    transient: [Reading.Cached]
    body: *readings
