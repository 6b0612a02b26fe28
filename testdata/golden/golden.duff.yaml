package: golden
imports: [math/big, net/netip]
declarations: |
  type World struct {
      Name  string
      Rooms []*Room
  }

  type Room struct{ Number int }

  type Node struct {
      Value int
      Next  *Node
      memo  chan int
  }

  type Pair struct {
      Small int8
      Name  string
      Wide  int64
  }

  var ErrDeclined = errors.New("declined")

  func twice(n int) int { return 2 * n }

generators:
  - name: Integers
    yields: string
    body: |
      a, b, c, d, e, ok := -300, int8(-8), int16(-16000), int32(1<<30), int64(-1<<62), true
      f, h, i, j, k, l := uint(300), uint8(200), uint16(60000), uint32(1<<31), uint64(1<<63), uintptr(7)
      yield("")
      yield(fmt.Sprint(a, b, c, d, e, ok, f, h, i, j, k, l))

  - name: Flat
    yields: string
    body: |
      a, b, c, d, text := float32(1.5), -2.25, complex64(1+2i), 3-4i, "né"
      words, grid, pairs := [3]int{-1, 0, 1 << 30}, [2][2]uint16{{1, 2}, {3, 400}}, [2]Pair{{1, "x", 1 << 40}, {}}
      yield("")
      yield(fmt.Sprintln(a, b, c, d, text, words, grid, pairs))

  - name: Sharing
    transient: [Node.memo]
    yields: string
    body: |
      ring := &Node{Value: 1, memo: make(chan int)}
      ring.Next = &Node{Value: 2, Next: ring}
      all := make([]int, 4, 8)
      low, high, field := all[:3], all[2:], &ring.Next.Value
      pairs := make([]Pair, 2)
      wide, floats := &pairs[1].Wide, []float64{0.5, -1}
      counts := map[string]int{"b": 2, "a": 1, "c": 3}
      same, none, empty := counts, []int(nil), []int{}
      yield("")
      low[2], *field, *wide, same["a"] = 9, 20, 5, 10
      yield(fmt.Sprint(ring.Next.Next == ring, ring.Next.Value, high, cap(high), pairs, floats, counts, none == nil, empty == nil))

  - name: Standard
    params: (zone *time.Location)
    env: [zone]
    yields: string
    body: |
      utc := time.Date(2024, 3, 9, 17, 0, 0, 5, time.UTC)
      named, fixed := utc.In(zone), utc.In(time.FixedZone("X", 3600))
      huge, address := new(big.Int).Lsh(big.NewInt(-3), 70), netip.MustParseAddr("192.0.2.1")
      var builder strings.Builder
      builder.WriteString("built")
      buffer := bytes.NewBuffer([]byte{'a', 'b', 'c'})
      buffer.Next(1)
      yield("")
      yield(fmt.Sprintln(utc, named.AddDate(0, 0, 2), fixed, huge, address, builder.String(), buffer.UnreadByte(), buffer))

  - name: Dynamic
    register: [Pair]
    yields: string
    body: |
      values := []any{nil, 1, "s", 2.5, Pair{1, "p", 2}, struct{}{}}
      errs := []error{ErrDeclined, fmt.Errorf("read: %w", io.EOF), errors.Join(ErrDeclined, errors.New("too"))}
      total := 1
      funcs := []func(int) int{twice, func(n int) int { total += n; return total }}
      yield("")
      last := funcs[1](funcs[0](3))
      yield(fmt.Sprintf("%v %v %v %q %v %v", values, errs[0] == ErrDeclined, errors.Is(errs[1], io.EOF), errs[2], last, total))

  - name: Recursive
    yields: string
    state: trace string
    fragments:
      - name: descend
        params: (depth int)
        body: |
          defer func() { trace += fmt.Sprint(depth) }()
          if depth < 3 {
              descend(depth + 1)
          } else {
              yield("")
          }
    body: |
      descend(0)
      yield(trace)

  - name: Namer
    params: (world *World)
    env: [world]
    codecs: [{type: '*Room', as: int, save: v.Number, load: 'world.Rooms[v]'}]
    yields: string
    body: |
      room := world.Rooms[1]
      for {
          yield(fmt.Sprintln(world.Name, room == world.Rooms[1]))
      }

  - name: Each[T any]
    params: (items []T)
    yields: T
    body: |
      for _, item := range items {
          yield(item)
      }

  - name: Nested
    params: (home, away *World)
    env: [home, away]
    yields: string
    body: |
      x, y, pairs, failed, closed := NewNamer(home), NewNamer(away), NewEach([]Pair{{Name: "1"}, {Name: "2"}}), NewFlat(), NewFlat()
      x.Next()
      y.Next()
      pairs.Next()
      failed.Throw(ErrDeclined)
      closed.Close()
      yield("")
      first, _ := x.Next()
      second, _ := y.Next()
      pair, _ := pairs.Next()
      _, err := failed.Next()
      yield(fmt.Sprint(first, second, pair, err == ErrDeclined, closed.Point()))
