imports: [github.com/duffgen/duffgen/examples/bench/features/far]

generators:
  - name: Plain
    doc: Plain repeats each number up to three times.
    params: (in []int)
    yields: int
    body: |
      for _, v := range in {
          for range v & 3 {
              yield(v)
          }
      }

  - name: Fragments
    doc: Fragments yields the bytes of a varint for the length, and for each number.
    params: (in []int)
    yields: int
    fragments:
      - name: varint
        params: (v int)
        body: |
          for ; v >= 128; v >>= 7 {
              yield(v&127 | 128)
          }
          yield(v)
    body: |
      varint(len(in))
      for _, v := range in {
          varint(v)
      }

  - name: Recursion
    doc: Recursion yields the numbers in the order of a binary search.
    params: (in []int)
    yields: int
    fragments:
      - name: bisect
        params: (low, high int)
        body: |
          if low < high {
              middle := (low + high) / 2
              yield(in[middle])
              bisect(low, middle)
              bisect(middle+1, high)
          }
    body: bisect(0, len(in))

  - name: Delegation
    doc: Delegation hands each eight numbers to a generator of this package.
    params: (in []int)
    yields: int
    body: |
      for ; len(in) >= 8; in = in[8:] {
          yieldFrom(NewPlain(in[:8]))
      }

  - name: Foreign
    doc: Foreign hands each eight numbers to a generator of another package.
    params: (in []int)
    yields: int
    body: |
      for ; len(in) >= 8; in = in[8:] {
          yieldFrom(far.NewRepeat(in[:8]))
      }

  - name: Pipeline
    doc: Pipeline filters and converts the items of another generator.
    params: (in []int)
    yields: int
    body: |
      for v := range PlainSeq(in) {
          if v&12 != 0 {
              yield(v >> 2)
          }
      }

  - name: Defers
    doc: Defers yields each eight numbers under a defer of their own.
    params: (in []int)
    yields: int
    fragments:
      - name: page
        params: (part []int)
        body: |
          defer closePage()
          for _, v := range part {
              yield(v)
          }
    body: |
      for ; len(in) >= 8; in = in[8:] {
          page(in[:8])
      }

  - name: Generics[T cmp.Ordered]
    doc: Generics yields the larger of each two neighbours.
    params: (in []T)
    yields: T
    body: |
      for i := 1; i < len(in); i++ {
          yield(max(in[i-1], in[i]))
      }

  - name: Fuel
    doc: Fuel yields the sum of each number's digits.
    params: (in []int)
    yields: int
    preempt: loops
    body: |
      for _, v := range in {
          sum := 0
          for ; v > 0; v /= 10 {
              sum += v % 10
          }
          yield(sum)
      }

  - name: Send
    doc: Send yields each number mixed with the reply to the one before.
    params: (in []int)
    yields: int
    receives: int
    body: |
      reply := 0
      for _, v := range in {
          reply = yield(v ^ reply)
      }
