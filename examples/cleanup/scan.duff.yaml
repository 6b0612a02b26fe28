declarations: |
  // A Locker hands out locks by name. It stands for anything that must be given back.
  type Locker interface {
      Lock(name string)
      Unlock(name string)
  }

  // A Table has named pages of rows.
  type Table struct {
      Name  string
      Pages []Page
  }

  // A Page is the unit of locking within a table.
  type Page struct {
      Name string
      Rows []string
  }

generators:
  - name: ScanDatabase
    doc: ScanDatabase yields every row, holding the locks of the database, its table and its page.
    params: (locks Locker, tables []Table)
    env: [locks]
    yields: string
    body: |
      locks.Lock("database")
      defer locks.Unlock("database")
      for _, table := range tables {
          yieldFrom(NewScanTable(locks, table))
      }

  - name: ScanTable
    doc: ScanTable yields the rows of a table, each prefixed with the table's name.
    params: (locks Locker, table Table)
    env: [locks]
    yields: string
    body: |
      locks.Lock(table.Name)
      defer locks.Unlock(table.Name)
      for _, page := range table.Pages {
          for row := range ScanPageSeq(locks, page) {
              yield(table.Name + ": " + row)
          }
      }

  - name: ScanPage
    doc: ScanPage yields the rows of a page.
    params: (locks Locker, page Page)
    env: [locks]
    yields: string
    body: |
      locks.Lock(page.Name)
      defer locks.Unlock(page.Name)
      for _, row := range page.Rows {
          yield(row)
      }
