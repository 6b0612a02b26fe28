generators:
  - name: Merge[K cmp.Ordered, V any]
    doc: "Fast" merge: one pass
    params: [xs []int, f func(a, b int) bool, m map[K]V]
    state:
      - s string = "order #1" # a comment
      - p Point = Point{X: 1}
    yields: []byte
    receives: *Node
    returns: (n int, err error)
    body: loop: for { yield([]byte("é: #")) }
