imports: [math, math/bits]
declarations: |
  type integer interface {
      int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
  }
  func fold(sum int, v int) int { return sum*1000003 + v }
  func flag(b bool) int {
      if b { return 1 }
      return 0
  }
  func extreme(i int, width uint) uint64 {
      top := uint64(1) << (width - 1)
      return [8]uint64{0, 1, 3, top - 1, top, top + 1, math.MaxUint64, uint64(width)}[i]
  }
  func operators[T integer](a, b T) (sum int) {
      for _, v := range [...]T{a + b, a - b, a * b, a & b, a | b, a ^ b, a &^ b, -a, ^a, +a, min(a, b), max(a, b),
          a << uint8(b), a >> uint8(b), a << uint64(b), a >> uint64(b), a << 7, a >> 7, a << 70, a >> 70,
          (a + b) / 2, (a * b) >> 1, a % 7, 1 << uint8(b), 100 >> uint8(b), 127 * a * 127 * b, (1 + 126) &^ a} {
          sum = fold(sum, int(v))
      }
      if b != 0 { sum = fold(fold(sum, int(a/b)), int(a%b)) }
      if b >= 0 { sum = fold(fold(sum, int(a<<b)), int(a>>b)) }
      sum = fold(sum, flag(a < b)+2*flag(a <= b)+4*flag(a == b)+8*flag(a+b > a)+16*flag(^a == b)+32*flag(-a < 0))
      sum = fold(sum, int(int8(a))+int(uint8(a))+int(int16(a))+int(uint16(a))+int(int32(a))+int(uint32(a)))
      a++
      b--
      a *= b
      return fold(sum, int(a))
  }
  func i8(a, b uint64) int { return operators(int8(a), int8(b)) }
generators:
  - name: CaseOperators
    params: (seed int)
    yields: int
    body: |
      for i := range 64 {
          a, b := i/8, i%8
          yield(i8(extreme(a, 8), extreme(b, 8)))
          yield(operators(uint8(extreme(a, 8)), uint8(extreme(b, 8))))
          yield(operators(int16(extreme(a, 16)), int16(extreme(b, 16))))
          yield(operators(uint16(extreme(a, 16)), uint16(extreme(b, 16))))
          yield(operators(int32(extreme(a, 32)), int32(extreme(b, 32))))
          yield(operators(uint32(extreme(a, 32)), uint32(extreme(b, 32))))
          yield(operators(int64(extreme(a, 64)), int64(extreme(b, 64))))
          yield(operators(extreme(a, 64), extreme(b, 64)))
      }
  - name: CaseSavedExtremes
    params: (seed int)
    yields: int
    body: |
      for i := range 8 {
          a, b, c, d := int8(extreme(i, 8)), int16(extreme(i, 16)), int32(extreme(i, 32)), int64(extreme(i, 64))
          e, f, g, h := uint8(a), uint16(b), uint32(c), uint64(d)
          list := [2]int16{b, -b}
          yield(i)
          yield(int(a) + int(b) + int(c) + int(d) + int(e) + int(f) + int(g) + int(h) + int(list[1]))
          yield(int(c/math.MinInt32) + int(d/math.MinInt64) + int(d%-1) + int(c/-1) + int(h/math.MaxUint64) + int(uint64(seed)<<40))
          yield(int(d*math.MinInt64) + int(h+1<<63) + flag(c == math.MinInt32) + flag(f == 65535) + int(uintptr(h)>>33))
      }
  - name: CaseBits
    params: (seed int)
    yields: int
    body: |
      for i := range 8 {
          x := extreme(i, 64) ^ extreme(i, 16)<<1
          yield(fold(bits.OnesCount64(x), bits.OnesCount8(uint8(x))) + 100*bits.Len(uint(x)) + 10000*bits.Len16(uint16(x)))
          yield(fold(bits.LeadingZeros32(uint32(x)), bits.TrailingZeros16(uint16(x))) + 100*bits.TrailingZeros64(x))
          yield(int(bits.RotateLeft8(uint8(x), i-4)) + int(bits.RotateLeft32(uint32(x), -33)) + int(bits.RotateLeft64(x, i*20)))
          yield(int(bits.Reverse16(uint16(x))) + int(bits.Reverse64(x)))
      }
  - name: CaseLongChain
    params: (seed int)
    yields: int
    body: |
      a, b, table := seed<<40, seed/seed, [2]int{1, 0}
      yield(a/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b/b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b>>b)
      yield(table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[table[b]]]]]]]]]]]]]]]]]]]]]]]]]]]]]])
  - name: CaseNegativeShift
    params: (seed int)
    yields: int
    body: |
      for n := 1; ; n-- { yield(seed << n) }
  - name: CaseDivisionByZero
    params: (seed int)
    yields: int
    body: |
      for n := 1; ; n-- { yield(seed % n) }
