generators:
  - name: Jobs
    doc: Jobs holds a few strings and a small slice.
    state: Held Job
    body: yield(struct{}{})

  - name: Cursors
    doc: Cursors has flat state.
    state: Held Cursor
    body: yield(struct{}{})

  - name: Tally
    doc: Tally holds a map.
    state: Held map[string]int
    body: yield(struct{}{})

  - name: Words
    doc: Words holds a slice of strings.
    state: Held []string
    body: yield(struct{}{})

  - name: Buffer
    doc: Buffer holds bytes.
    state: Held []byte
    body: yield(struct{}{})

  - name: Tree
    doc: Tree holds pointers.
    state: Held *Node
    body: yield(struct{}{})

  - name: Events
    doc: Events holds a time and an interface value.
    state: Held Event
    register: [Refund]
    body: yield(struct{}{})

  - name: Each[T any]
    doc: Each is generic.
    params: (items []T)
    yields: T
    body: |
      for _, item := range items {
          yield(item)
      }

  - name: Nested
    doc: Nested holds a generic generator.
    params: (items []int)
    yields: int
    body: |
      inner := NewEach(items)
      for {
          item, err := inner.Next()
          if err != nil {
              return
          }
          yield(item)
      }

  - name: Descent
    doc: Descent yields under n calls.
    params: (n int)
    yields: int
    fragments:
      - name: descend
        params: (depth int)
        body: |
          if depth < n {
              descend(depth + 1)
          }
          yield(depth)
    body: descend(0)
