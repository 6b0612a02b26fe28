package: main
targets: [go, c]

generators:
  - name: Fibonacci
    doc: Fibonacci is one loop around one yield.
    yields: uint32
    body: |
      for a, b := uint32(0), uint32(1); ; a, b = b, a+b {
          yield(a)
      }

  - name: Products
    doc: Products is a yield in two loops.
    params: (n uint32)
    yields: uint32
    body: |
      for i := uint32(0); i < n; i++ {
          for j := uint32(0); j < i; j++ {
              yield(i * j)
          }
      }

  - name: Manchester
    doc: Manchester has four yields. It gives the line levels that send one word after another.
    params: (word uint32)
    yields: uint32
    body: |
      for ; ; word++ {
          yield(1)
          for mask := uint32(0x80); mask != 0; mask >>= 1 {
              yield(word & mask)
              yield(^word & mask)
          }
          yield(0)
      }
