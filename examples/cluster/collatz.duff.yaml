declarations: |
  // A Chain is how many steps a number takes to reach 1.
  type Chain struct{ Start, Steps uint64 }

generators:
  - name: Collatz
    doc: Collatz yields each longest chain so far from the numbers below limit, and returns the last.
    params: (limit uint32)
    yields: Chain
    returns: Chain
    preempt: loops # so that a slice can end in a long stretch with no item
    body: |
      var longest Chain
      for start := uint64(1); start < uint64(limit); start++ {
          steps := uint64(0)
          for n := start; n != 1; steps++ {
              if n%2 == 0 {
                  n /= 2
              } else {
                  n = 3*n + 1
              }
          }
          if steps > longest.Steps {
              longest = Chain{start, steps}
              yield(longest)
          }
      }
      return longest
