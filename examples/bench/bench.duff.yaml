generators:
  - name: NestedBody
    doc: NestedBody is PlainNested written as a body.
    params: (n int)
    yields: int
    body: |
      for i := 0; i < n; i++ {
          for j := 0; j < i&7; j++ {
              if (i^j)&1 == 0 {
                  yield(i + j)
              }
          }
          yield(i)
      }

  - name: NestedFunc
    func: PlainNested

  - name: FibonacciBody
    doc: FibonacciBody is PlainFibonacci written as a body.
    yields: int
    body: |
      for a, b := 0, 1; ; a, b = b, a+b {
          yield(a)
      }

  - name: FibonacciFunc
    func: PlainFibonacci

  - name: Deferred
    doc: Deferred is PlainDeferred written as a body.
    yields: int
    body: |
      defer cleanUp()
      for a, b := 0, 1; ; a, b = b, a+b {
          yield(a)
      }

  - name: Total
    doc: Total yields the running total of its replies.
    yields: int
    receives: int
    body: |
      total := 0
      for {
          total += yield(total)
      }

  - name: WalkFragment
    doc: WalkFragment visits a tree in order with a recursive fragment.
    params: (root *Node)
    yields: int
    fragments:
      - name: visit
        params: (n *Node)
        body: |
          if n != nil {
              visit(n.Left)
              yield(n.Value)
              visit(n.Right)
          }
    body: visit(root)

  - name: WalkFunc
    func: Node.Walk

  - name: WalkDelegating
    doc: WalkDelegating visits a tree in order by delegating to itself.
    params: (n *Node)
    yields: int
    body: |
      if n != nil {
          yieldFrom(NewWalkDelegating(n.Left))
          yield(n.Value)
          yieldFrom(NewWalkDelegating(n.Right))
      }
