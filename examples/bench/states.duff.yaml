declarations: |
  // A Record is a row of a typical table.
  type Record struct {
      ID          int64
      Name, Email string
      Score       float64
  }

generators:
  - name: Samples
    doc: Samples holds a numeric state.
    state: Values []float64
    body: yield(struct{}{})

  - name: Records
    doc: Records holds a slice of structs with strings.
    state: Rows []Record
    body: yield(struct{}{})

  - name: Linked
    doc: Linked holds a chain of nodes.
    state: Head *Node
    body: yield(struct{}{})

  - name: Windows
    doc: Windows holds slices that overlap.
    state: Views [][]int
    body: yield(struct{}{})

  - name: Frames
    doc: Frames yields under n calls.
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
