package: saving
declarations: |
  type Node struct {
      Value int
      Next  *Node
  }

  type Stamped struct {
      time.Time
      Note string
  }

generators:
  - name: Kid
    params: (source *string)
    env: [source]
    yields: string
    body: |
      for {
          yield(*source)
      }

  - name: Twins
    params: (a, b *string)
    env: [a, b]
    yields: string
    body: |
      x, y := NewKid(a), NewKid(b)
      for {
          first, _ := x.Next()
          second, _ := y.Next()
          yield(first + second)
      }

  - name: Grandparent
    params: (a, b *string)
    env: [a, b]
    yields: string
    body: |
      for both := range TwinsSeq(b, a) {
          yield("/" + both)
      }

  - name: Fosterer
    params: (a, b *string, kid *Kid)
    env: [a, b]
    yields: string
    body: |
      for _, kid := range []*Kid{kid, NewKid(a), NewKid(b)} {
          name, _ := kid.Next()
          yield(name)
      }

  - name: Catcher
    yields: error
    body: |
      err := tryYield(nil)
      for {
          yield(err)
      }

  - name: Clock
    params: (s Stamped)
    yields: Stamped
    body: |
      for {
          yield(s)
          s.Time = s.AddDate(0, 0, 2)
      }

  - name: Sum
    params: (head *Node)
    yields: int
    returns: int
    body: |
      yield(0)
      total := 0
      for ; head != nil; head = head.Next {
          total += head.Value
      }
      yield(total)
      return total

  - name: Hoard
    state: Data []byte
    body: yield(struct{}{})

  - name: Shared
    yields: string
    body: |
      n, a := 1, []int{0, 1, 2, 3, 4, 5}
      p, low, high := &n, a[:4], a[2:]
      for i := range 2 {
          yield(fmt.Sprint(n, *p, low, high))
          *p += 10
          low[2] += 20
          low = append(low, 40+i)
      }
      yield(fmt.Sprint(n, *p, low, high))
