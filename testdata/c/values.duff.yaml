declarations: |
  type point struct {
      X, y int16
      Name string
      _    int8
      ok   bool
  }
  type grid [2][3]uint8
  type mode uint8
  const (
      idle mode = iota
      busy
  )
  func (m mode) other() mode { return busy - m }
  func (p point) sum() int { return int(p.X) + int(p.y) + len(p.Name) }
  func (p *point) move(by int16) { p.X += by }
  type labelled struct {
      point
      tags [2]mode
  }
  func divide(a, b int) (q, r int, p point) { return a / b, a % b, point{X: int16(a)} }
  func add3(q, r int, p point) int { return q + r + p.sum() }
  func total(list []uint8) (sum int) {
      for i, v := range list { sum += (i + 1) * int(v) }
      return sum + 1000*len(list) + 100000*cap(list)
  }
  func shuffle(list []uint8) int {
      n := copy(list[1:], list)
      n += copy(list, list[2:])
      clear(list[:1])
      list[0], list[1] = list[1], list[0]
      return n + copy(list[2:], "ab")
  }
  func note(p *point, n int16) { p.X = p.X*10 + n }
  func deferring(p *point, n int16) int {
      defer note(p, n)
      n++
      if n&1 == 0 { defer note(p, n) }
      return 12 / int(3-n)
  }
  func gcd(a, b int) int {
      if b == 0 { return a }
      return gcd(b, a%b)
  }
  func count(n int) int {
      if n == 0 { return 0 }
      return count(n-1) + 1
  }
  func even(n int) bool { return n == 0 || odd(n-1) }
  func odd(n int) bool { return n != 0 && even(n-1) }
  func bump(p *int16) int16 {
      *p++
      return *p
  }
  func swap(a, b *point) { *a, *b = *b, *a }
  func changed(g grid, original *grid) uint8 {
      original[0][0]++
      g[1][1]++
      return g[0][0]
  }
  func named(n int) (a, b int) {
      a, b = n, n+1
      return b, a
  }
  func nothing() { defer add3(divide(1, 1)) }
  type größe struct{ int, class, Class, NULL, größe, errno, assert, stdin int8 }
generators:
  - name: CaseStrings
    doc: |
      Ends */ a comment, /* starts one ??/
      and goes on \
    params: (seed int)
    yields: int
    body: |
      text := "é世\xff\xed\xa0\x80??/\"\\\x00😀)"
      for i, r := range text { yield(i<<32 + int(r)) }
      for i := range len(text) + 2 {
          part := text[i:]
          yield(len(part))
          switch {
          case part < "?": yield(1)
          case part == ")": yield(2)
          case part >= text: yield(int(part[0]))
          }
      }
  - name: CaseStructs
    params: (seed int)
    yields: int
    returns: int
    state: |
      here labelled
      cells grid
    body: |
      p := point{X: 1, Name: "p"}
      q := p
      for i := range 3 {
          if p == q { yield(1) }
          q.X, q.Name = q.X+int16(i), "q"[:i&1]
          here.point = q
          here.move(2)
          here.tags[i&1] = here.tags[0].other()
          cells[i&1][i] = uint8(seed)
          if cells != (grid{{7}}) && here != (labelled{}) { yield(here.sum()) }
          p, q = q, p
          p = point{X: p.y, y: p.X}
          yield(add3(divide(seed, i+1)))
          _, r, s := divide(seed, 4)
          yield(r)
          yield(s.sum())
      }
      nothing()
      return gcd(seed*6, 4) + count(seed)
  - name: CaseViews
    params: (seed int)
    yields: int
    state: buf [6]uint8 = [6]uint8{1, 2, 3, 4, 5, 6}
    body: |
      yield(total(nil))
      for i := range 8 {
          yield(total(buf[i/2:4:5]) + shuffle(buf[1:]))
          yield(total(buf[:2][:i]))
      }
  - name: CaseHelperDefers
    params: (seed int)
    yields: int
    state: log point
    body: |
      for i := range int16(4) {
          n := deferring(&log, i)
          yield(n + int(log.X))
      }
  - name: CaseNames
    params: (int8_t int)
    yields: int
    state: |
      switch_ größe
      point, err, Err, NULL int
    body: |
      static, unsigned, 世界, g, out, reply, site, INT64_MAX, values_point, duff_zero, _x, x := 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
      switch_ = größe{1, 2, 3, 4, 5, 6, 7, 8}
      while: for do := range 2 {
          point, err, Err, NULL = point+1, err+2, Err+3, NULL+4
          yield(do + int(switch_.class+switch_.Class*switch_.größe))
          continue while
      }
      yield(static + unsigned*世界 + g*out + reply*site + INT64_MAX*values_point + duff_zero*_x + x + int8_t)
  - name: CaseRecursiveHelper
    params: (seed int)
    yields: int
    body: |
      for n := range seed {
          if even(n) { yield(count(n)) }
      }
  - name: CaseOrder
    params: (seed int)
    yields: int
    state: |
      p, q point
      cells grid
      list [4]int
      words [2]string = [2]string{"a", "bc"}
    body: |
      for round := range 3 {
          yield(int(bump(&p.X)*10 + bump(&p.X)))
          swap(&p, &q)
          yield(int(changed(cells, &cells)) + int(cells[1][1]))
          i := round
          i, list[i] = i+1, seed
          list[list[0]&3], list[0] = 2, 1
          for k, v := range list { list[3-k] += v }
          for k, v := range &list { list[3-k] += v }
          for k, v := range list[1:] { list[k] -= v }
          a, b := named(i)
          yield(list[0] + list[1]*3 + list[2]*9 + list[3]*27 + a*b - b)
          cells = grid{cells[1], cells[0]}
          words[0], words[1] = words[1], words[0]
          switch words[0] {
          case "a": yield(1)
          case "bc", "": yield(len(words[1][1:]))
          }
          switch p {
          case q: yield(0)
          case point{}: yield(2)
          }
          for k := range uint8(255) { list[k&3]++ }
          for k := range int8(-1) { list[k]++ }
          if round < 2 && list[round*2] > 0 || seed/(round+1) == 0 { yield(3) }
      }
  - name: CaseNilPointer
    params: (seed int)
    yields: int
    body: |
      yield(1)
      yield(int(bump(nil)))
  - name: CaseEmptyValues
    params: (seed int)
    yields: int
    state: |
      none struct{}
      nones [3]struct{}
      empty [0]int
    body: |
      for i, v := range nones {
          if v == none && empty == [0]int{} { yield(i + len(empty[:])) }
      }
      for range empty { yield(-1) }
      yield(empty[seed])
  - name: CaseSavedDepth
    params: (seed int)
    yields: int
    body: |
      n := seed
      yield(n)
      yield(count(n&63) + count(n*n*n*n*n*n*n*n-5764801))
