imports: [github.com/duffgen/duffgen/gen/internal/behaviour/far]
generators:
  - {name: WorkManual, func: work, preempt: manual}
  - {name: WorkLoops, func: work, preempt: loops}
  - {name: WorkCalls, func: work, preempt: calls}
  - {name: WorkOpaque, func: work, preempt: loops, callees: {spin: opaque}}
  - {name: WorkManualCallee, func: work, preempt: loops, callees: {spin: manual}}
  - {name: WorkMethod, func: work, preempt: loops, callees: {tally.add: opaque}}
  - {name: WorkRaised, func: work, preempt: manual, callees: {tally.add: loops}}
  - {name: Chain, func: chain, env: [log], preempt: loops}
  - {name: ChainByCalls, func: chain, env: [log], preempt: calls}
  - {name: Evens, func: evens, env: [log], preempt: loops}

  - name: Apart
    doc: Apart spends in one of its two fragments.
    preempt: loops
    callees: {free: opaque}
    fragments:
      - {name: free, body: 'for range 100 {}'}
      - {name: paid, body: 'for range 3 {}'}
    body: |
      free()
      paid()

  - name: Gauge
    doc: Gauge yields its fuel after each intrinsic.
    yields: int
    preempt: manual
    body: |
      yield(fuel())
      consume(100)
      yield(fuel())
      pause()
      yield(fuel())
      setFuel(7)
      yield(fuel())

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

  - name: Tank
    doc: Tank passes on the items of a Meter, reached in the way named.
    params: (way string, n int)
    yields: int
    preempt: manual
    body: |
      switch way {
      case "delegate":
          yieldFrom(NewMeter(n))
      case "held":
          held := NewMeter(n)
          yieldFrom(held)
      case "far":
          yieldFrom(far.NewMeter(n))
      case "range":
          for v := range MeterSeq(n) {
              yield(v)
          }
      case "far range":
          for v := range far.MeterSeq(n) {
              yield(v)
          }
      case "All":
          for v := range far.NewMeter(n).All() {
              yield(v)
          }
      case "Next":
          held := far.NewMeter(n)
          for v, err := held.Next(); err == nil; v, err = held.Next() {
              yield(v)
          }
      case "Fill":
          items := make([]int, n+1)
          filled, _ := far.NewMeter(n).Fill(items)
          for _, v := range items[:filled] {
              yield(v)
          }
      }

  - {name: Harvest, func: harvest, preempt: calls}
