declarations: |
  type Label string

  type Badge struct {
      Owner Label
      Marks [40]int16
  }

  type Tariff struct {
      Cents  int
      lookup int
  }

generators:
  - name: Badges
    params: (depth int, note string, floor int)
    env: [floor]
    state: Held Badge
    yields: int
    fragments:
      - name: climb
        params: (n int)
        body: |
          if n < depth {
              climb(n + 1)
          }
          yield(floor + n + len(note))
    body: climb(0)

  - name: Tariffs
    state: Held [2]Tariff
    transient: [Tariff.lookup]
    body: yield(struct{}{})
