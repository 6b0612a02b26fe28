generators:
  - {name: Hasher, func: Hash, preempt: loops}
  - {name: Multiplier, func: Multiply, preempt: loops}
  - {name: Measurer, func: Distance, preempt: loops}
  - {name: Sorter, func: Quicksort, preempt: calls}
  - {name: Fibber, func: Fib, preempt: calls}
