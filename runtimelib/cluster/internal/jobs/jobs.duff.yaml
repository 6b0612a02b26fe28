generators:
  - name: Walk
    doc: Walk yields n steps from x, and returns their sum. It carries ballast in its state.
    params: (hook Hook, x uint64, n int, ballast []byte)
    env: [hook]
    yields: uint64
    returns: (sum uint64, kept []byte, err error)
    body: |
      i := 0
      defer func() { _ = hook("defer", i) }()
      for i < n {
          for cause := hook("try", i); cause != nil; cause = hook("try", i) {
              pause(cause)
          }
          if err := hook("step", i); err != nil {
              return 0, nil, err
          }
          x = Step(x)
          sum += x
          i++
          yield(x)
      }
      return sum, ballast, nil

  - name: Countdown
    doc: Countdown is, to a worker that knows only Walk, a version from another build.
    params: (n uint64)
    yields: uint64
    body: |
      for ; n > 0; n-- {
          yield(n)
      }

  - name: Crunch
    doc: Crunch computes without yielding.
    params: (x uint64, n int)
    returns: uint64
    preempt: loops
    body: |
      for range n {
          x = Step(x)
      }
      return x

  - name: Echo
    doc: Echo asks n questions, takes one more reply unasked, and returns all the replies.
    params: (hook Hook, n int)
    env: [hook]
    yields: string
    receives: string
    returns: ([]string, error)
    body: |
      var replies []string
      defer func() { _ = hook("defer", len(replies)) }()
      for range n {
          reply := yield("?")
          replies = append(replies, reply)
          yield(reply)
      }
      last, err := receive()
      return append(replies, last), err

  - name: Reuse
    doc: Reuse yields one buffer n times, filled with the item's number.
    params: (size, n int)
    yields: '[]byte'
    body: |
      buffer := make([]byte, size)
      for i := range n {
          for at := range buffer {
              buffer[at] = byte(i)
          }
          yield(buffer)
      }
