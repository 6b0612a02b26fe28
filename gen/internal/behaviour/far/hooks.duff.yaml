generators:
  - name: Inner
    doc: Inner sets every hook, yields, pauses, and ends as it is told.
    params: (log *Log, end string)
    env: [log]
    yields: int
    returns: error
    body: |
      onSuspend(func() { log.Add("inner onSuspend") })
      onResume(func() { log.Add("inner onResume") })
      onExit(func() { log.Add("inner onExit") })
      defer log.Add("inner defer")
      onReturn(func() { log.Add("inner onReturn") })
      onClose(func() { log.Add("inner onClose") })
      onRestore(func() error { log.Add("inner onRestore"); return nil })
      yield(1)
      pause()
      return End(end)

  - name: Meter
    doc: Meter yields n times, and spends 3 before each.
    params: (n int)
    yields: int
    preempt: loops
    body: |
      for i := range n {
          for range 2 {
          }
          yield(i)
      }
