generators:
  - name: Link
    doc: Link is the Link of package behaviour, in another package.
    params: (log *Log, ways string)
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
          pause(ErrBusy)
          word, err := receive()
          if err != nil {
              return said, err
          }
          yield(said + " " + word)
          return said, nil
      }
      if ways[0] == 'v' {
          held := NewLink(log, ways[1:])
          return yieldFrom(held)
      }
      return yieldFrom(NewLink(log, ways[1:]))

  - name: Count
    doc: Count yields 0 to n-1.
    params: (log *Log, name string, n int)
    env: [log]
    yields: int
    body: |
      defer log.Add("ends " + name)
      for i := range n {
          log.Add(name)
          yield(i)
      }

  - name: Fail
    doc: Fail yields once, and returns err.
    params: (err error)
    yields: int
    returns: error
    body: |
      yield(1)
      return err

  - name: Call
    doc: Call calls hook between two yields.
    params: (log *Log, hook func())
    env: [log, hook]
    yields: int
    body: |
      defer log.Add("far ends")
      yield(1)
      hook()
      yield(2)
