imports: [github.com/duffgen/duffgen/gen/internal/behaviour/far]
generators:
  - name: Link
    doc: |
      Link reaches one conversation through a delegate for each letter of ways:
      i is compiled in, v is held in a variable, and f is of another package.
    params: (log *far.Log, ways string)
    env: [log]
    yields: string
    receives: string
    returns: (string, error)
    body: |
      defer log.Add("ends " + ways)
      if ways == "" {
          yield("tell")
          said := yield("ask")
          if reply, err := tryYield("try"); err != nil {
              said += " caught " + err.Error()
          } else {
              said += " " + reply
          }
          pause(far.ErrBusy)
          word, err := receive()
          if err != nil {
              return said, err
          }
          yield(said + " " + word)
          return said, nil
      }
      switch ways[0] {
      case 'v':
          held := NewLink(log, ways[1:])
          return yieldFrom(held)
      case 'f':
          return yieldFrom(far.NewLink(log, ways[1:]))
      }
      return yieldFrom(NewLink(log, ways[1:]))

  - name: Fail
    doc: Fail yields once, and returns err.
    params: (err error)
    yields: int
    returns: error
    body: |
      yield(1)
      return err

  - name: Drop
    doc: Drop ignores the failure of a delegate, reached as in Link.
    params: (log *far.Log, way rune, err error)
    env: [log]
    yields: int
    returns: error
    body: |
      defer log.Add("ends")
      switch way {
      case 'i':
          yieldFrom(NewFail(err))
      case 'v':
          held := NewFail(err)
          yieldFrom(held)
      case 'f':
          yieldFrom(far.NewFail(err))
      }
      yield(2)
      return nil

  - name: Consume
    doc: Consume uses generators of another package in each way, with two envs.
    params: (left, right *far.Log)
    env: [left, right]
    yields: int
    body: |
      for v := range far.CountSeq(left, "seq", 5) {
          yield(v)
          if v == 1 {
              break
          }
      }
      held := far.NewCount(right, "all", 3)
      for v := range held.All() {
          yield(10 + v)
          break
      }
      pair := []*far.Count{held, far.NewCount(left, "next", 2)}
      for range 2 {
          for _, g := range pair {
              v, _ := g.Next()
              yield(20 + v)
          }
      }
      yieldFrom(held)
      pair[1].Release()

  - name: Tidy
    func: tidy
    env: [log]

  - name: PanicsOverTidy
    params: (log *far.Log)
    env: [log]
    yields: int
    body: |
      for v := range TidySeq(log) {
          yield(v)
          panic("loop")
      }

  - name: DelegatesToImitation
    params: (log *far.Log)
    env: [log]
    snapshot: false
    yields: int
    body: yieldFrom(&imitation{log})
