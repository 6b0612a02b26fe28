imports: [github.com/duffgen/duffgen/gen/internal/behaviour/far]
generators:
  - name: Plain
    doc: Plain passes through every state; hook decides how it ends.
    params: (hook func() error)
    env: [hook]
    yields: string
    receives: string
    returns: (string, error)
    body: |
      suspended: yield("tell")
      waiting: reply := yield("ask")
      paused: pause()
      if err := hook(); err != nil {
          return "", err
      }
      return reply, nil

  - name: Deferring
    doc: Deferring is Plain with a defer.
    params: (log *far.Log, hook func() error)
    env: [log, hook]
    yields: string
    receives: string
    returns: (string, error)
    body: |
      defer log.Add("deferred")
      suspended: yield("tell")
      waiting: reply := yield("ask")
      paused: pause()
      if err := hook(); err != nil {
          return "", err
      }
      return reply, nil

  - name: Index
    doc: Index panics if i is out of range.
    params: (list []int, i int)
    yields: int
    body: |
      yield(0)
      yield(list[i]) // Index panics here

  - name: IndexBehindDefers
    doc: IndexBehindDefers panics in a fragment, under defers that do not recover.
    params: (log *far.Log, list []int, i int)
    env: [log]
    yields: int
    fragments:
      - name: pick
        body: |
          defer func() { log.Add("inner") }()
          yield(0)
          yield(list[i]) // IndexBehindDefers panics here
    body: |
      defer log.Add("outer")
      pick()

  - name: IndexInDelegate
    doc: IndexInDelegate holds an Index, which panics.
    params: (log *far.Log, list []int, i int)
    env: [log]
    yields: int
    body: |
      defer log.Add("outer")
      held := NewIndex(list, i)
      yieldFrom(held)

  - name: CallFar
    doc: CallFar has another package's generator call hook, under a recover.
    params: (log *far.Log, hook func())
    env: [log, hook]
    yields: int
    body: |
      defer log.Add("near ends")
      defer func() {
          if value := recover(); value != nil {
              log.Add(fmt.Sprint("recovered ", value))
          }
      }()
      yieldFrom(far.NewCall(log, hook))

  - name: YieldInDefer
    doc: YieldInDefer yields from a deferred call.
    params: (log *far.Log, hook func())
    env: [log, hook]
    yields: int
    body: |
      defer log.Add("outer")
      defer func() { yield(9) }()
      yield(1)
      hook()

  - name: Checkout
    doc: Checkout has labelled points inside a fragment, and exported state.
    state: |
      Attempts int
      Region string = "eu"
    yields: string
    receives: bool
    fragments:
      - name: retry
        params: (step string)
        body: |
          for Attempts++; !yield(step + " " + Region); Attempts++ {
          }
    body: |
      charge: retry("charge")
      ship: retry("ship")
      done: yield("done")

  - name: Strand
    doc: Strand hands foreign code a function that yields, where generation cannot see it.
    yields: int
    body: |
      pool := sync.Pool{New: func() any { yield(1); return nil }}
      pool.Get()
