generators:
  - name: Merge[T cmp.Ordered]
    doc: Merge yields the items of sorted runs in order, at a cost of log k each for k runs.
    params: (runs ...[]T)
    yields: T
    body: |
      // A binary heap of the runs that have items left, by first item.
      var heap [][]T
      for _, run := range runs {
          if len(run) > 0 {
              heap = append(heap, run)
          }
      }
      sink := func(i int) {
          for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
              if child+1 < len(heap) && cmp.Less(heap[child+1][0], heap[child][0]) {
                  child++
              }
              if !cmp.Less(heap[child][0], heap[i][0]) {
                  return
              }
              heap[i], heap[child] = heap[child], heap[i]
          }
      }
      for i := len(heap)/2 - 1; i >= 0; i-- {
          sink(i)
      }
      for len(heap) > 0 {
          yield(heap[0][0])
          if heap[0] = heap[0][1:]; len(heap[0]) == 0 {
              last := len(heap) - 1
              heap[0], heap = heap[last], heap[:last]
          }
          sink(0)
      }
