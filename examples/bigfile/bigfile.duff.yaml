generators:
  - name: Count
    doc: Count counts the lines and words of a file, and yields its position after each block.
    params: (path string)
    transient: [file, block]
    yields: Position
    returns: (Totals, error)
    body: |
      file, stamp, err := open(path)
      if err != nil {
          return Totals{}, err
      }
      block := make([]byte, blockSize)
      onRestore(func() (err error) {
          block = make([]byte, blockSize)
          file, err = reopen(path, stamp)
          return err
      })
      onExit(func() { _ = file.Close() })

      var totals Totals
      for totals.Bytes < stamp.Size {
          n, err := file.ReadAt(block[:min(blockSize, stamp.Size-totals.Bytes)], totals.Bytes)
          if err != nil {
              return Totals{}, cmp.Or(stamp.check(file), err)
          }
          totals.add(block[:n])
          yield(Position{Done: totals.Bytes, Size: stamp.Size})
      }
      return totals, stamp.check(file)
