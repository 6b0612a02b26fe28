generators:
  - {name: FibJob, func: fib, preempt: calls}
  - {name: PrimesJob, func: countPrimes, preempt: loops}
  - {name: SortJob, func: median, preempt: calls}
