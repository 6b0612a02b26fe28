package: main
targets: [go, c]

generators:
  - name: Fragments
    doc: Fragments yields the bytes of a varint for each number, and for its square.
    yields: uint32
    fragments:
      - name: varint
        params: (v uint32)
        body: |
          for ; v >= 128; v >>= 7 {
              yield(v&127 | 128)
          }
          yield(v)
    body: |
      for i := uint32(0); ; i++ {
          varint(i)
          varint(i * i)
      }

  - name: Recursion
    doc: Recursion yields the numbers below n in the order of a binary search.
    params: (n uint32)
    maxDepth: 32
    yields: uint32
    fragments:
      - name: bisect
        params: (low, high uint32)
        body: |
          if low < high {
              middle := low + (high-low)/2
              yield(middle)
              bisect(low, middle)
              bisect(middle+1, high)
          }
    body: bisect(0, n)

  - name: Octet
    params: (from uint32)
    yields: uint32
    body: |
      for i := uint32(0); i < 8; i++ {
          yield(from + i)
      }

  - name: Delegation
    doc: Delegation hands each eight items to another generator.
    yields: uint32
    body: |
      for i := uint32(0); ; i += 3 {
          yieldFrom(NewOctet(i))
      }

  - name: Pipeline
    doc: Pipeline filters and converts the items of another generator.
    yields: uint32
    body: |
      for v := range DelegationSeq() {
          if v&3 != 0 {
              yield(v >> 2)
          }
      }

  - name: Defers
    doc: Defers yields each eight items under a defer of their own.
    state: pages uint32
    yields: uint32
    fragments:
      - name: page
        body: |
          defer func() { pages++ }()
          for i := uint32(0); i < 8; i++ {
              yield(pages + i)
          }
    body: |
      for {
          page()
      }

  - name: Fuelled
    doc: Fuelled yields the sum of each number's digits.
    yields: uint32
    preempt: loops
    body: |
      for i := uint32(0); ; i++ {
          sum := uint32(0)
          for v := i; v > 0; v /= 10 {
              sum += v % 10
          }
          yield(sum)
      }

  - name: Replies
    doc: Replies yields the running total of its replies.
    yields: uint32
    receives: uint32
    body: |
      for total := uint32(0); ; {
          total += yield(total)
      }
