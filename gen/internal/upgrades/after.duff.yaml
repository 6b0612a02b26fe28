declarations: |
  type Line struct {
      err   error
      next  *Line
      count int64
      cents int64
  }
  type Coupon struct {
      code    string
      percent int
  }

generators:
  - name: Shop
    params: (gift bool)
    state: |
      added   time.Time
      address netip.Addr
      total   big.Int
      lines   []Line
      second  *Line
      count   *int64
      window  []int64
      all     []int64
      grid    [2][2]float32
      byName  map[string]*Line
      alias   map[string]*Line
      extra   any
      reason  error
      due     time.Time
      wide    int32
      Note    string
    yields: string
    body: |
      extra = Coupon{}
      plain, boxed := 0, 0
      pointer := &plain
      inserted: yield(fmt.Sprint(gift, io.EOF))
      open: yield("open")
      late: yield(fmt.Sprint(plain, boxed, pointer != nil))

  - name: Child
    params: (out *strings.Builder)
    env: [out]
    yields: string
    body: |
      n := int64(0)
      zero: yield("zero")
      one: yield("one")
      two: yield(fmt.Sprint(n*100, out.Len()))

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
        params: (n int64)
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
      start: total := down(int64(depth))
      for line := list; line != nil; line = line.next {
          total += int64(line.count)
      }
      done: yield(total)
