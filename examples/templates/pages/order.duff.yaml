templates: templates

fragments:
  - name: retry
    params: (step string)
    returns: bool
    body: |
      for tries := 0; tries < 3; tries++ {
          try: if yield(step) {
              return true
          }
      }
      return false

generators:
  - name: Checkout
    doc: Checkout yields the steps of an order, and is sent whether each worked.
    params: (item string)
    yields: string
    receives: bool
    body: |
      charge: if !retry("charge for " + item) {
          return
      }
      ship: if !yield("ship " + item) {
          refund: yield("refund")
      }
