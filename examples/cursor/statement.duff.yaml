imports: [context, database/sql, math]
generators:
  - name: Statement
    doc: Statement merges an account's payments and refunds in order of time, with their running total.
    params: (ctx context.Context, db *sql.DB, account string)
    env: [ctx, db]
    yields: Entry
    returns: error
    # What was read ahead stays out of the cursor, so each page sees the tables as they are now.
    transient: [ahead, drained]
    body: |
      last := Entry{At: math.MinInt64, ID: math.MinInt64}
      var ahead [len(tables)][]Entry
      var drained [len(tables)]bool
      for {
          first := -1
          for i, table := range tables {
              if len(ahead[i]) == 0 && !drained[i] {
                  batch, err := table.batchAfter(ctx, db, account, last)
                  if err != nil {
                      return err
                  }
                  ahead[i], drained[i] = batch, len(batch) < batchSize
              }
              if len(ahead[i]) > 0 && (first < 0 || ahead[i][0].before(ahead[first][0])) {
                  first = i
              }
          }
          if first < 0 {
              return nil
          }
          entry := ahead[first][0]
          entry.Total = last.Total + entry.Cents
          last, ahead[first] = entry, ahead[first][1:]
          listed: yield(entry)
      }
