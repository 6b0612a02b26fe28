declarations: |
  // An Order is what the customer asked for.
  type Order struct {
      ID      string
      Address string
      Euros   int32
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

      charge: if !yield(Command{Action: "charge", Order: order.ID, Cents: int64(order.Euros) * 100}) {
          declined: insist(Command{Action: "release", Order: order.ID})
          return ErrDeclined
      }

      ship: if !yield(Command{Action: "ship", Order: order.ID, To: order.Address}) {
          refund: insist(Command{Action: "refund", Order: order.ID, Cents: int64(order.Euros) * 100})
          undeliverable: insist(Command{Action: "release", Order: order.ID})
          return ErrUndeliverable
      }
      return nil
