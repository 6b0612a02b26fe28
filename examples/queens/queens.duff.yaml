generators:
  - name: Search
    doc: Search is Queens on fuel.
    func: Queens
    preempt: calls
