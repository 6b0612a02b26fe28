imports: [github.com/duffgen/duffgen/gen/internal/behaviour/far]
generators:
  - name: Inner
    doc: Inner sets every hook, yields, pauses, and ends as it is told.
    params: (log *far.Log, end string)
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
      return far.End(end)

  - name: Outer
    doc: Outer sets every hook, and reaches the work of Inner in the way named.
    params: (log *far.Log, way, end string)
    env: [log]
    yields: int
    returns: error
    fragments:
      - name: inner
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
          return far.End(end)
    body: |
      onSuspend(func() { log.Add("outer onSuspend") })
      onResume(func() { log.Add("outer onResume") })
      onExit(func() { log.Add("outer onExit") })
      defer log.Add("outer defer")
      onReturn(func() { log.Add("outer onReturn") })
      onClose(func() { log.Add("outer onClose") })
      onRestore(func() error { log.Add("outer onRestore"); return nil })
      switch way {
      case "fragment":
          return inner()
      case "delegate":
          return yieldFrom(NewInner(log, end))
      case "held":
          held := NewInner(log, end)
          return yieldFrom(held)
      case "far":
          return yieldFrom(far.NewInner(log, end))
      case "range":
          for v := range InnerSeq(log, end) {
              yield(v)
              break
          }
      case "far range":
          for v := range far.InnerSeq(log, end) {
              yield(v)
              break
          }
      }
      return nil

  - name: Levels
    doc: Levels is Outer with one recursive fragment for both levels.
    params: (log *far.Log, end string)
    env: [log]
    yields: int
    returns: error
    fragments:
      - name: level
        params: (name string)
        returns: error
        body: |
          onSuspend(func() { log.Add(name + " onSuspend") })
          onResume(func() { log.Add(name + " onResume") })
          onExit(func() { log.Add(name + " onExit") })
          defer log.Add(name + " defer")
          onReturn(func() { log.Add(name + " onReturn") })
          onClose(func() { log.Add(name + " onClose") })
          onRestore(func() error { log.Add(name + " onRestore"); return nil })
          if name == "outer" {
              return level("inner")
          }
          yield(1)
          pause()
          return far.End(end)
    body: return level("outer")

  - name: SelfDelegating
    doc: SelfDelegating is Outer with one generator for both levels.
    params: (log *far.Log, name, end string)
    env: [log]
    yields: int
    returns: error
    body: |
      onSuspend(func() { log.Add(name + " onSuspend") })
      onResume(func() { log.Add(name + " onResume") })
      onExit(func() { log.Add(name + " onExit") })
      defer log.Add(name + " defer")
      onReturn(func() { log.Add(name + " onReturn") })
      onClose(func() { log.Add(name + " onClose") })
      onRestore(func() error { log.Add(name + " onRestore"); return nil })
      if name == "outer" {
          return yieldFrom(NewSelfDelegating(log, "inner", end))
      }
      yield(1)
      pause()
      return far.End(end)

  - {name: PlainHooks, func: plainOuter, env: [log], preempt: manual}
  - {name: IteratorHooks, func: iteratorOuter, env: [log], preempt: manual}

  - name: Ticks
    doc: Ticks has hooks that read and write its locals, and defers in a loop.
    params: (log *far.Log, n int)
    env: [log]
    yields: int
    fragments:
      - name: scoped
        body: |
          onSuspend(func() { log.Add("scoped") })
          yield(-1)
    body: |
      next := 0
      defer log.Add("first")
      onExit(func() { log.Add("exit at " + strconv.Itoa(next)) })
      onSuspend(func() { log.Add("suspend"); next++ })
      onResume(func() { log.Add("resume"); next *= 2 })
      for i := range n {
          defer log.Add("pass " + strconv.Itoa(i))
          yield(next)
      }
      scoped()
      onReturn(func() { log.Add("return") })
      yield(next)

  - name: ReadBytes
    doc: ReadBytes opens its file again after a restore.
    params: (path string)
    transient: [file]
    yields: byte
    returns: error
    body: |
      var file *os.File
      open := func() (err error) {
          file, err = os.Open(path)
          return err
      }
      if err := open(); err != nil {
          return err
      }
      onRestore(open)
      onExit(func() { _ = file.Close() })
      for offset := int64(0); ; offset++ {
          var one [1]byte
          if _, err := file.ReadAt(one[:], offset); err == io.EOF {
              return nil
          } else if err != nil {
              return err
          }
          yield(one[0])
      }

  - name: ReadHeld
    doc: ReadHeld holds a ReadBytes, and has no hook of its own.
    params: (path string)
    yields: byte
    returns: error
    body: |
      held := NewReadBytes(path)
      return yieldFrom(held)

  - name: Unsuspended
    doc: Unsuspended sets hooks in functions that never suspend.
    params: (log *far.Log)
    env: [log]
    yields: int
    preempt: loops
    callees: {plainInner: opaque}
    fragments:
      - name: quiet
        body: |
          onSuspend(func() { log.Add("onSuspend") })
          onResume(func() { log.Add("onResume") })
          onRestore(func() error { log.Add("onRestore"); return nil })
          onClose(func() { log.Add("onClose") })
          onExit(func() { log.Add("onExit") })
          onReturn(func() {
              for range 2 {
                  log.Add("onReturn")
              }
          })
    body: |
      quiet()
      func() { onExit(func() { log.Add("closure") }); log.Add("in") }()
      _ = plainInner(log, "return")
      yield(1)

  - name: Zigzag
    doc: Zigzag has hooks in two fragments that call each other, and in one below them.
    params: (log *far.Log)
    env: [log]
    yields: int
    fragments:
      - name: zig
        params: (n int)
        body: |
          onSuspend(func() { log.Add("zig " + strconv.Itoa(n)); n += 10 })
          zag(n + 1)
          yield(n)
      - name: zag
        params: (n int)
        body: |
          onSuspend(func() { log.Add("zag " + strconv.Itoa(n)) })
          if n < 3 {
              zig(n + 1)
          } else {
              leaf()
          }
      - name: leaf
        body: |
          note := func() { log.Add("leaf") }
          onSuspend(note)
          note = nil
          yield(-1)
    body: zig(0)

  - name: Fragile
    doc: Fragile calls hook as it suspends and resumes.
    params: (log *far.Log, hook func())
    env: [log, hook]
    yields: int
    receives: int
    body: |
      onExit(func() { log.Add("onExit") })
      onSuspend(hook)
      onResume(hook)
      reply := yield(1)
      yield(reply)
