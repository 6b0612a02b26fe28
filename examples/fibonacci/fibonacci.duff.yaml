generators:
  - name: Fibonacci
    doc: Fibonacci yields the Fibonacci numbers, and ends with the last that fits a uint64.
    yields: uint64
    body: |
      var a, b uint64 = 0, 1
      for {
          yield(a)
          if b < a { // the sum wrapped around
              return
          }
          a, b = b, a+b
      }
