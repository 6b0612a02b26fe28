generators:
  - name: PreOrder
    doc: PreOrder yields each operator before its operands, which is Polish notation.
    params: (e *Expr)
    yields: string
    body: |
      if e == nil {
          return
      }
      yield(e.Token)
      yieldFrom(NewPreOrder(e.Left))
      yieldFrom(NewPreOrder(e.Right))

  - name: InOrder
    doc: InOrder yields each operator between its operands, with parentheses around the three.
    params: (e *Expr)
    yields: string
    body: |
      if e.Left == nil {
          operand: yield(e.Token)
          return
      }
      open: yield("(")
      left: yieldFrom(NewInOrder(e.Left))
      operator: yield(e.Token)
      right: yieldFrom(NewInOrder(e.Right))
      close: yield(")")

  - name: PostOrder
    doc: PostOrder yields each operator after its operands, which is reverse Polish notation.
    params: (root *Expr)
    yields: string
    # A fragment is the other way to recurse.
    fragments:
      - name: visit
        params: (e *Expr)
        body: |
          if e != nil {
              visit(e.Left)
              visit(e.Right)
              yield(e.Token)
          }
    body: visit(root)
