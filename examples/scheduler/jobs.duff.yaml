generators:
  - {name: FibJob, func: Fib, preempt: calls}
  - {name: PrimesJob, func: CountPrimes, preempt: loops}
  - {name: SortJob, func: Median, preempt: calls}
