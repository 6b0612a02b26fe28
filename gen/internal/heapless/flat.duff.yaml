declarations: |
  // A Move takes the top disc of one peg to another.
  type Move struct{ From, To uint8 }

  // A Fault is an error that can be a constant.
  type Fault uint8

  func (Fault) Error() string { return "fault" }

  // ErrOverload is the failure of Meter.
  const ErrOverload Fault = 1

fragments:
  - name: move
    params: (discs, from, to, via uint8)
    body: |
      if discs == 0 {
          return
      }
      move(discs-1, from, via, to)
      yield(Move{from, to})
      move(discs-1, via, to, from)

generators:
  - name: Hanoi
    doc: Hanoi solves the towers of Hanoi in fixed frames.
    maxDepth: 8
    params: (discs uint8)
    yields: Move
    body: move(discs, 0, 2, 1)

  - name: Roomy
    doc: Roomy is Hanoi with a limit too large for an array.
    maxDepth: 1000000
    params: (discs uint8)
    yields: Move
    body: move(discs, 0, 2, 1)

  - name: Zigzag
    doc: Zigzag recurses through two functions, with defers, on fuel.
    maxDepth: 255
    preempt: calls
    params: (levels int)
    state: Left int
    yields: int
    fragments:
      - name: zig
        params: (n int)
        body: |
          defer func() { Left++ }()
          yield(n)
          if n > 0 {
              zag(n - 1)
          }
      - name: zag
        params: (n int)
        body: |
          zig(n)
          yield(-n)
    body: zig(levels)

  - name: Meter
    doc: Meter adds up the replies, counts the errors thrown at it, and fails past a limit.
    preempt: loops
    params: (limit int32)
    state: |
      Faults int
      Off bool
      recent [4]float32
    yields: int32
    receives: int32
    returns: error
    body: |
      defer func() { Off = true }()
      var total int32
      for total <= limit {
          reading, err := tryYield(total)
          if err != nil {
              Faults++
              continue
          }
          recent[total&3] = float32(reading)
          total += reading
      }
      return ErrOverload
