generators:
  - name: Primes
    doc: Primes yields the primes below limit, and returns how many there are.
    params: (limit int)
    yields: int
    returns: int
    body: |
      // The half-filled sieve is live across the yield, so it travels too.
      composite := make([]bool, limit)
      count := 0
      for n := 2; n < limit; n++ {
          if composite[n] {
              continue
          }
          found: yield(n)
          count++
          for multiple := 2 * n; multiple < limit; multiple += n {
              composite[multiple] = true
          }
      }
      return count
