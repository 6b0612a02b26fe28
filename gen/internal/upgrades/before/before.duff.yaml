declarations: |
  type Line struct {
      euros int32
      count int16
      next  *Line
      err   error
  }
  type Coupon struct{ percent int8 }
  type Gift struct{ note string }

generators:
  - name: Shop
    params: (gift bool)
    state: |
      lines  []Line
      second *Line
      count  *int16
      window []int16
      all    []int16
      grid   [2][2]int8
      byName map[string]*Line
      alias  map[string]*Line
      extra  any
      cause  error
      due    time.Time
      wide   int64
    yields: string
    body: |
      lines = []Line{{euros: 1, count: -1}, {euros: 2, count: 2, err: io.EOF}}
      second, count = &lines[1], &lines[1].count
      second.next = second
      all = []int16{-1, 2, -3, 0, 0}
      window, grid = all[1:3], [2][2]int8{{1, -2}, {3, -4}}
      byName = map[string]*Line{"b": second}
      alias, extra, cause = byName, Coupon{-5}, io.EOF
      due = time.Date(2024, 3, 9, 12, 0, 0, 0, time.FixedZone("X", 3600))
      if gift {
          extra = Gift{"hi"}
      }
      plain, boxed := 7, 8
      bump := func() { boxed++ }
      bump()
      open: yield("open")
      wide = 1 << 40
      late: yield("late")
      gone: yield(fmt.Sprint(plain, &boxed))

  - name: Child
    params: (out *strings.Builder)
    env: [out]
    yields: string
    body: |
      n := int8(-9)
      one: yield("one")
      two: yield(fmt.Sprint(n, out.Len()))

  - name: Parent
    params: (out *strings.Builder)
    env: [out]
    state: held any
    yields: string
    body: |
      held = 1
      child := NewChild(out)
      twice := NewTwice(3)
      for item, err := child.Next(); err == nil; item, err = child.Next() {
          n, _ := twice.Next()
          each: yield(fmt.Sprint(item, " ", n))
      }

  - name: Twice[T any]
    params: (v T)
    state: held any
    yields: T
    body: |
      held = []T{v}
      first: yield(v)
      second: yield(held.([]T)[0])

  - name: Dig
    params: (depth int)
    state: list *Line
    yields: int64
    fragments:
      - name: down
        params: (n int32)
        returns: int64
        body: |
          if n == 0 {
              bottom: yield(0)
              return 0
          }
          list = &Line{next: list}
          deeper: sum := down(n - 1)
          return sum + int64(n)
    body: |
      start: total := down(int32(depth))
      for line := list; line != nil; line = line.next {
          total += int64(line.count)
      }
      done: yield(total)
