generators:
  - name: Countdown
    doc: Countdown yields the numbers from n down to 1.
    params: (n int)
    yields: int
    body: |
      for ; n > 0; n-- {
          yield(n)
      }
