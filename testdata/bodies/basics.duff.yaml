imports: [str strings, math/big]
declarations: |
  type Reading struct {
      Name   string
      Values [2]float64
      tags   []string
  }

  const limit = 3

  type World struct{ Names []string }

  func newWorld() *World { return &World{Names: []string{"a", "b", "c"}} }

  func someInts() []int { return []int{3, 1, 2} }

generators:
  - name: CaseFibonacci
    yields: int
    body: |
      a, b := 0, 1
      for a < 100 {
          yield(a)
          a, b = b, a+b
      }

  - name: CaseNeverYields
    yields: int
    body: trace("ran")

  # difftest:args 2, "x", 1.5
  - name: CaseParams
    params: (n int, unit string, scale float64)
    yields: string
    body: |
      for ; n >= 0; n-- {
          yield(fmt.Sprint(float64(n)*scale, str.ToUpper(unit)))
          unit += "y"
      }

  # difftest:args 1, 2, 3
  - name: CaseVariadic
    params: (first int, rest ...int)
    yields: int
    body: |
      for _, v := range rest {
          yield(first + v)
      }

  # difftest:args 4
  - name: CaseState
    params: (n int)
    state: |
      Count int
      region string = "eu"
      seen map[int]bool = map[int]bool{}
    yields: string
    body: |
      for Count < n {
          Count++
          seen[Count%2] = true
          yield(fmt.Sprint(region, Count, len(seen)))
          region += "+"
      }

  # difftest:args newWorld(), 1
  - name: CaseEnv
    params: (world *World, skip int)
    env: [world]
    yields: string
    body: |
      for i, name := range world.Names {
          if i != skip {
              yield(name)
          }
      }
      yield(world.Names[skip])

  # difftest:args newWorld()
  # difftest:refused alias
  - name: CaseCopyOfEnv
    params: (world *World)
    env: [world]
    yields: int
    body: |
      alias := world
      yield(1)
      yield(len(alias.Names))

  - name: CaseStructItems
    yields: Reading
    body: |
      var r Reading
      for i := range limit {
          r.Name += "n"
          r.Values[i%2] += 0.5
          yield(r)
          r.tags = append(r.tags, r.Name)
      }

  - name: CaseBasicTypes
    yields: string
    body: |
      i8, u16, i64, u64 := int8(-128), uint16(65535), int64(math.MinInt64), uint64(math.MaxUint64)
      f32, f64, c, ok, r, p := float32(0.1), math.Copysign(0, -1), complex(1, -2), true, '世', uintptr(7)
      for range 2 {
          yield(fmt.Sprint(i8, u16, i64, u64, f32, f64, c, ok, r, p))
          i8, u16, i64, u64, f32, f64, c, ok = i8-1, u16+1, i64-1, u64+1, f32*3, math.NaN(), c*c, !ok
      }

  - name: CaseInterfaceItems
    yields: any
    body: |
      yield(1)
      yield(nil)
      yield(2.5)

  - name: CaseResults
    yields: int
    returns: (int, string)
    body: |
      sum := 0
      for i := range limit {
          yield(i)
          sum += i
      }
      return sum, "done"

  - name: CaseBareReturn
    yields: int
    returns: (sum int, err error)
    body: |
      for i := range 9 {
          sum += i
          yield(i)
          if i == limit {
              return
          }
      }
      return -1, errors.New("not reached")

  - name: CaseFails
    yields: int
    returns: error
    body: |
      for i := range limit {
          yield(i)
      }
      return fmt.Errorf("after %d: %w", limit, io.ErrUnexpectedEOF)

  - name: CaseLabels
    yields: int
    body: |
      first: yield(1)
      rows: for i := range limit {
          cell: for j := range limit {
              yield(i*10 + j)
              if j == i {
                  continue rows
              }
          }
      }
      n := 0
      again: if n++; n < limit {
          yield(-n)
          goto again
      }
      last: yield(2)

  # difftest:args 1, 2, 3
  - name: CaseNameCapture
    params: (g int, dst int, data int)
    state: |
      point int = 4
      err int = 5
    yields: int
    body: |
      pc, runtimelib, iter, n, item, running := 6, 7, 8, 9, 10, 11
      for range 2 {
          len, nil := 12, 13
          yield(g + dst + data + point + err + pc + runtimelib + iter + n + item + running)
          yield(len + nil)
          g, dst, point, n = dst*2, data*3, err*5, item*7
      }

  # difftest:types int
  # difftest:args someInts()
  - name: CaseGeneric[T cmp.Ordered]
    params: (values []T)
    yields: T
    returns: T
    body: |
      var best T
      for _, v := range values {
          best = max(best, v)
          yield(best)
      }
      return best

  - name: CaseInProcess
    snapshot: false
    yields: int
    body: |
      ch := make(chan int, 2)
      ch <- 1
      ch <- 2
      close(ch)
      for v := range ch {
          yield(v)
      }

  - name: CaseMapInOrder
    yields: string
    body: |
      m := map[string][]int{"b": {1}, "a": {2, 3}, "c": nil}
      for _, k := range slices.Sorted(maps.Keys(m)) {
          for _, v := range m[k] {
              yield(fmt.Sprint(k, v))
          }
      }

  - name: CaseStandardTypes
    yields: string
    body: |
      var text str.Builder
      var buffer bytes.Buffer
      n := big.NewInt(1 << 40)
      stamped := struct {
          time.Time
          note string
      }{time.Date(2020, 3, 7, 12, 0, 0, 0, time.FixedZone("X", -5*3600)), "kept"}
      for range 2 {
          text.WriteString("a")
          buffer.WriteByte('b')
          n.Mul(n, n)
          yield(fmt.Sprint(text.String(), buffer.String(), n))
          stamped.Time = stamped.AddDate(0, 0, 2)
          yield(stamped.Format(time.RFC1123) + stamped.note)
      }

  - name: CasePause
    yields: int
    returns: error
    body: |
      defer trace("deferred")
      for i := range limit {
          if i == 1 {
              pause()
          }
          yield(i)
          if i == 1 {
              pause(io.ErrNoProgress)
          }
      }
      return nil
