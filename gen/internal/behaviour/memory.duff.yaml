declarations: |
  // A Node is a binary tree.
  type Node struct {
      Left, Right *Node
      Value       int
  }

  // A Blob is large enough to show in a snapshot.
  type Blob [4096]byte

fragments:
  - name: walk
    params: (n *Node)
    body: |
      if n != nil {
          walk(n.Left)
          yield(n.Value)
          walk(n.Right)
      }

generators:
  - name: InOrder
    doc: InOrder walks a tree with a fragment.
    params: (root *Node)
    yields: int
    body: walk(root)

  - name: InOrderDelegating
    doc: InOrderDelegating walks a tree with yieldFrom.
    params: (n *Node)
    yields: int
    body: |
      if n != nil {
          yieldFrom(NewInOrderDelegating(n.Left))
          yield(n.Value)
          yieldFrom(NewInOrderDelegating(n.Right))
      }

  - name: Runaway
    doc: Runaway recurses for ever, and counts its calls and its defers.
    maxDepth: 50
    state: Entered, Left int
    yields: int
    returns: error
    fragments:
      - name: dive
        body: |
          Entered++
          defer func() { Left++ }()
          yield(Entered)
          dive()
    body: |
      dive()
      return nil

  - name: RunawayDelegate
    doc: RunawayDelegate delegates to itself for ever.
    maxDepth: 50
    params: (n int)
    yields: int
    body: |
      yield(n)
      yieldFrom(NewRunawayDelegate(n + 1))
      yield(-n)

  - name: RunawaySilently
    doc: RunawaySilently recurses for ever without a yield on the way down.
    maxDepth: 50
    yields: int
    fragments:
      - name: dive
        body: |
          dive()
          yield(0)
    body: dive()

  - name: RunawayHeld
    doc: RunawayHeld recurses for ever through a generator that is a value.
    maxDepth: 50
    yields: int
    body: |
      yield(0)
      inner := NewRunawayHeld()
      yieldFrom(inner)

  - name: RunawayRanged
    doc: RunawayRanged recurses for ever through a range that changes each item.
    maxDepth: 50
    yields: int
    body: |
      yield(0)
      for depth := range RunawayRangedSeq() {
          yield(depth + 1)
      }

  - name: Hold
    doc: |
      Hold keeps a Blob in the place that how names while it yields 1, and no
      longer needs it when it yields 2.
    params: (how string, given *Blob, alloc func() *Blob)
    env: [alloc]
    yields: int
    fragments:
      - name: use
        params: (b *Blob)
        body: |
          yield(1)
          b[0]++
      - name: deep
        params: (b *Blob, n int)
        body: |
          if n == 0 {
              yield(1)
          } else {
              deep(b, n-1)
          }
          b[0]++
      - name: deferring
        params: (b *Blob)
        body: |
          defer func() { b[0]++ }()
          yield(1)
    body: |
      switch how {
      case "param":
          yield(1)
          given[0]++
      case "local":
          b := alloc()
          yield(1)
          b[0]++
      case "branch":
          b := alloc()
          yield(1)
          if how == "" {
              yield(int(b[0]))
          }
      case "range":
          for _, b := range []*Blob{nil, alloc(), nil} {
              if b != nil {
                  break
              }
              yield(1)
          }
      case "closure":
          b := alloc()
          touch := func() { b[0]++ }
          yield(1)
          touch()
      case "fragment":
          use(alloc())
      case "recursion":
          deep(alloc(), 3)
      case "defer":
          deferring(alloc())
      case "delegate":
          held := NewKeep(alloc())
          yieldFrom(held)
      }
      yield(2)

  - name: Keep
    doc: Keep needs b until it ends.
    params: (b *Blob)
    yields: int
    body: |
      yield(1)
      b[0]++

  - name: Offer
    doc: Offer yields a Blob that awaits a reply, and keeps the reply for one yield.
    params: (alloc func() *Blob)
    env: [alloc]
    yields: '*Blob'
    receives: '*Blob'
    body: |
      reply := yield(alloc())
      yield(nil)
      reply[0]++
      yield(nil)

  - name: Relay
    doc: Relay passes an array down ten fragments, each of which needs its copy afterwards.
    yields: int64
    fragments:
      - name: relay0
        params: (a [1024]int64)
        body: a[0]++; relay1(a); yield(a[0])
      - name: relay1
        params: (a [1024]int64)
        body: a[0]++; relay2(a); yield(a[0])
      - name: relay2
        params: (a [1024]int64)
        body: a[0]++; relay3(a); yield(a[0])
      - name: relay3
        params: (a [1024]int64)
        body: a[0]++; relay4(a); yield(a[0])
      - name: relay4
        params: (a [1024]int64)
        body: a[0]++; relay5(a); yield(a[0])
      - name: relay5
        params: (a [1024]int64)
        body: a[0]++; relay6(a); yield(a[0])
      - name: relay6
        params: (a [1024]int64)
        body: a[0]++; relay7(a); yield(a[0])
      - name: relay7
        params: (a [1024]int64)
        body: a[0]++; relay8(a); yield(a[0])
      - name: relay8
        params: (a [1024]int64)
        body: a[0]++; relay9(a); yield(a[0])
      - name: relay9
        params: (a [1024]int64)
        body: a[0]++; yield(0); yield(a[0])
    body: relay0([1024]int64{})
