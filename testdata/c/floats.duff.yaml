generators:
  - name: CaseFloats
    params: (seed int)
    yields: int
    body: |
      x, y := float32(seed)/3, float64(seed)*-1.5
      var zero float64
      for i := range 6 {
          x, y = float32(x*1.1)+0.1, float64(y/0.7)-float64(x)
          x++
          nan, inf, minus := zero/zero, 1/zero, -zero
          yield(flag(nan == nan) + 2*flag(nan != nan) + 4*flag(inf > y) + 8*flag(1/minus < 0) + 16*flag(x >= 2.5))
          pair := [2]float32{x, 1e-45}
          yield(int(x*1000) + int(int16(y)) + int(uint8(x)) + int(float64(uint64(1)<<63+uint64(i))/1e18))
          yield(flag(pair == [2]float32{x, 0}) + flag(1/minus < 0))
      }
  - name: CaseFloatOutOfRange
    params: (seed int)
    yields: int
    body: |
      x := float64(seed) * 1e300
      // Go leaves these values open, but they do no harm.
      yield((int(x) + int(int8(-x)) + int(uint32(float32(x))) + int(uint64(x*x-x*x))) & 0)
