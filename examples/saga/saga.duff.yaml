declarations: |
  // An Order is what the customer asked for.
  type Order struct {
      ID     string
      ShipTo string
      Cents  int64
  }

fragments:
  # A compensation cannot be given up.
  - name: insist
    params: (command Command)
    body: |
      undo: for !yield(command) {
      }

generators:
  - name: Saga
    doc: |
      Saga yields the commands that fulfil an order, and is sent whether each worked.
      If one fails, it undoes those before it.
    params: (order Order)
    yields: Command
    receives: bool
    returns: error
    body: |
      reserve: if !yield(Command{Action: "reserve", Order: order.ID}) {
          return ErrOutOfStock
      }

      screen: if !yield(Command{Action: "screen", Order: order.ID}) {
          suspect: insist(Command{Action: "release", Order: order.ID})
          return ErrSuspect
      }

      charge: if !yield(Command{Action: "charge", Order: order.ID, Cents: order.Cents}) {
          declined: insist(Command{Action: "release", Order: order.ID})
          return ErrDeclined
      }

      ship: if !yield(Command{Action: "ship", Order: order.ID, To: order.ShipTo}) {
          refund: insist(Command{Action: "refund", Order: order.ID, Cents: order.Cents})
          undeliverable: insist(Command{Action: "release", Order: order.ID})
          return ErrUndeliverable
      }
      return nil
    migrate:
      # v1 needs no entry: inserting a step is carried by itself.
      - from: v2
        body: |
          order.ShipTo = old.order.Address
      - from: v3
        points: {refund: refund} # a refund under way holds the same amount as a new one
        body: |
          order.Cents = int64(old.order.Euros) * 100
