package: far
generators:
  - name: Repeat
    doc: Repeat repeats each number up to three times.
    params: (in []int)
    yields: int
    body: |
      for _, v := range in {
          for range v & 3 {
              yield(v)
          }
      }
