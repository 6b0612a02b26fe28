generators:
  - name: Summer
    doc: Summer is Sum on fuel, which it spends a unit a block.
    func: Sum
    preempt: loops
    env: [data]
    callees: {compress: opaque}
