package: main
targets: [go, c]
declarations: |
  type Sample struct { Level int8; Raw [2]uint16; Spare bool; Count int32; Scale int32 }
  var ErrLow, ErrOdd, ErrGone = errors.New("low"), errors.New("odd"), errors.New("gone")
generators:
  - name: Meter
    state: |
      window [2]Sample
      unit string = "millivolts"
    yields: int64
    body: |
      var sum int16
      var gain float32 = 1.5
      spare := 7
      for i := range 4 {
          window[i%2] = Sample{int8(-i), [2]uint16{uint16(i), 60000}, true, int32(i * 100), int32(1<<24 + i)}
          sum -= 300
          measure: yield(int64(sum) + int64(gain))
          idle: yield(int64(spare))
          check: yield(int64(len(unit)))
      }
      calibrate: yield(0)
  - name: Tree
    yields: int64
    maxDepth: 4
    fragments:
      - name: left
        params: (depth int8)
        body: |
          mark := depth * 3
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
        params: (seconds int32)
        body: |
          wait: yield(1)
          again: yield(int64(seconds))
    body: |
      euros := int32(5)
      for n := range 3 {
          euros++
          ask: yield(int64(n))
          charge: retry(int32(n))
      }
      pay: yield(int64(euros))
  - name: Faults
    state: |
      last error
    yields: int64
    body: |
      defer func() { cleanup: yield(9) }()
      dropped := ErrGone
      last = ErrLow
      low: yield(1)
      last = ErrOdd
      odd: yield(2)
      last = dropped
      gone: yield(3)
      last = nil
lexers:
  - name: Words
    yields: int64
    maxToken: 12
    state: count int8
    rules:
      - match: '[a-z]+'
        body: |
          count++
          word: yield(int64(len(text)))
          total: yield(int64(count))
      - match: ' +'
