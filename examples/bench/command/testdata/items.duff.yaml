package: items
declarations: |
  type Row struct {
      ID    int
      Name  string
      Price float64
      Tags  []string
  }

generators:
  - name: Ints
    yields: int
    body: |
      for i := 0; ; i++ {
          yield(i * 7)
      }

  - name: Rows
    yields: Row
    body: |
      tags := []string{"new", "boxed"}
      for i := 0; ; i++ {
          yield(Row{i, `a 12" widget`, float64(i) / 8, tags})
      }

  - name: Replies
    yields: int
    receives: int
    body: |
      for total := 0; ; {
          total += yield(total)
      }

lexers:
  - name: Words
    yields: string
    rules:
      - match: '\s+'
      - match: '\S+'
        body: yield(string(text))
