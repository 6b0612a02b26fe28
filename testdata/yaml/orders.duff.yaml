# Café orders
package: orders
imports: [database/sql, str strconv]
declarations: |
  type Step struct{ Kind string; Cents int64 }

fragments:
  - name: retry
    params: (step Step, times int)
    returns: bool
    body: |
      for range times {
          Attempts++ // déjà vu # again
          if yield(step) == "ok" {
              return true
          }
      }

      return false

generators:
  - name: Checkout
    doc: Checkout charges a café order.
    params:
      - db *sql.DB
      - cents int64 # never negative
    env: [db]
    state: |
      Attempts int
      région string = "eu"
    yields: Step
    receives: string
    returns: error
    maxDepth: 8
    body: |
      charge: if !retry(Step{"charge", cents}, 3) {
          return errors.New("carte refusée")
      }
      return nil
  - name: Walk
    func: Tree.All
    snapshot: false
