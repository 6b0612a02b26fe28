package: main
targets: [go, c]
declarations: |
  type Sample struct { Raw [2]int32; Level int64; Count int8; Scale float32 }
  var ErrLow, ErrOdd = errors.New("low"), errors.New("odd")
  func times(n int32, by int) (product int64) {
      for range by { product += int64(n) }
      return product
  }
generators:
  - name: Meter
    state: |
      window [2]Sample
      retries uint8 = 3
      unit string = "volts"
    yields: int64
    body: |
      var sum int32
      var gain float64 = 1.5
      for i := range 4 {
          window[i%2] = Sample{Level: int64(-i)}
          sum -= 300
          measure: yield(int64(sum) + int64(gain))
          check: yield(int64(len(unit)))
      }
    migrate:
      - from: v1
        points: {idle: check, calibrate: none}
        keep: [unit, sum, gain]
        body: |
          window[0].Count, window[0].Scale = int8(old.window[0].Count/10), 1
  - name: Tree
    yields: int64
    maxDepth: 5
    fragments:
      - name: left
        params: (depth int8)
        body: |
          mark := depth * 3
          first: yield(100)
          enter: yield(int64(depth))
          if depth > 0 { right(depth - 1) }
          leave: yield(int64(mark))
      - name: right
        params: (depth int8)
        body: |
          left(depth)
          back: yield(int64(depth))
    body: |
      left(3)
      done: yield(-1)
  - name: Bill
    yields: int64
    fragments:
      - name: retry
        params: (millis int64)
        body: |
          wait: yield(1)
          again: yield(millis)
    body: |
      cents := int64(500)
      for n := range 3 {
          cents += 100
          ask: yield(int64(n))
          charge: retry(int64(n) * 1000)
      }
      pay: yield(cents)
    migrate:
      - from: v1
        body: |
          cents = times(old.euros, 100)
          if point := old.Point; point == "charge/again" || point == "" { cents++ }
      - from: v1
        in: retry
        body: |
          millis = 2000 / int64(old.seconds)
  - name: Faults
    state: |
      last error
    yields: int64
    body: |
      defer func() { cleanup: yield(9) }()
      last = ErrLow
      low: yield(1)
      last = nil
      odd: yield(2)
      gone: yield(3)
      last = nil
    migrate:
      - from: v1
        keep: [last]
lexers:
  - name: Words
    yields: int64
    maxToken: 16
    state: count int32
    rules:
      - match: '[a-z]+'
        body: |
          count++
          word: yield(int64(len(text)))
          total: yield(int64(count))
      - match: ' +'
    migrate:
      - from: v1
        keep: [count]
