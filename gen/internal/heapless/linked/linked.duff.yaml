imports: [github.com/duffgen/duffgen/gen/internal/heapless]

declarations: |
  // A Node is a binary tree.
  type Node struct {
      Left, Right *Node
      Value       int
  }

generators:
  - name: InOrder
    doc: InOrder has fixed frames that hold pointers.
    maxDepth: 8
    params: (n *Node)
    yields: int
    body: |
      if n != nil {
          yieldFrom(NewInOrder(n.Left))
          yield(n.Value)
          yieldFrom(NewInOrder(n.Right))
      }

  - name: Keeps
    doc: Keeps holds a flat generator that err has failed, and then reports its failure.
    params: (err error)
    yields: int
    returns: error
    body: |
      meter := heapless.NewMeter(0)
      _, _ = meter.Throw(err)
      yield(0)
      _, err = meter.Next()
      return err

  - name: Lingers
    doc: Lingers yields in a defer, after its result is set.
    yields: int
    returns: error
    body: |
      defer func() { yield(1) }()
      return heapless.ErrOverload

  - name: Early
    doc: Early sets its result before it yields.
    yields: int
    returns: (err error)
    body: |
      err = heapless.ErrOverload
      yield(1)
      return

lexers:
  - name: Digits
    doc: Digits gives the length of each number.
    yields: int
    rules:
      - match: '[0-9]+'
        body: yield(len(text))
      - match: '\s+'
