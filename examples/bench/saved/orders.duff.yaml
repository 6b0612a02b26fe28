declarations: |
  // An Order has changed over four versions.
  type Order struct {
      ID    string
      ShipTo string
      Cents int64
      Lines []Line
  }

  // A Line is a part of an Order.
  type Line struct {
      Product string
      Count   int64
  }

generators:
  - name: Orders
    doc: Orders has three frozen versions.
    state: Held Order
    body: 'wait: yield(struct{}{})'
    migrate:
      - from: v2
        body: Held.ShipTo = old.Held.Address
      - from: v3
        body: Held.Cents = int64(old.Held.Euros) * 100
