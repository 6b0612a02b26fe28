declarations: |
  type Step struct {
      Kind  string
      Cents int64
  }

  type Node struct {
      Left, Right *Node
      Value       int
  }

  func grow(low, high int) *Node {
      if low > high {
          return nil
      }
      mid := (low + high) / 2
      return &Node{grow(low, mid-1), grow(mid+1, high), mid}
  }

  var i = "the package's"

fragments:
  - name: retry
    params: (step Step, times int)
    returns: bool
    body: |
      for range times {
          Attempts++
          if yield(step) == "ok" {
              return true
          }
      }
      return false

  - name: twice
    params: (n int)
    body: |
      for i := range 2 {
          yield(n + i)
      }
      n = 0

  - name: fourTimes
    params: (n int)
    body: |
      twice(n)
      twice(n * 10)

  - name: split
    params: (n int)
    returns: (high, low int)
    body: |
      high = n / 10
      yield(high)
      if high == 0 {
          return
      }
      return high, n % 10

  - name: postOrder
    params: (n *Node)
    body: |
      if n == nil {
          return
      }
      postOrder(n.Left)
      postOrder(n.Right)
      yield(n.Value)

generators:
  # difftest:args 250
  # difftest:replies "no", "ok"
  - name: CaseCheckout
    params: (cents int64)
    state: Attempts int
    yields: Step
    receives: string
    returns: (int, error)
    body: |
      charge: if !retry(Step{"charge", cents}, 3) {
          return 0, errors.New("card declined")
      }
      reserve: retry(Step{Kind: "reserve"}, 1)
      ship: yield(Step{Kind: "ship"})
      return Attempts, nil

  - name: CaseNested
    yields: int
    body: |
      for i := range 2 {
          n := i + 1
          fourTimes(n)
          yield(n*100 + i)
      }

  - name: CaseResults
    yields: int
    body: |
      for _, n := range []int{42, 7} {
          high, low := split(n)
          trace(high, low)
      }
      trace(split(13))

  - name: CaseHygiene
    yields: string
    fragments:
      - name: show
        body: |
          loop: for range 2 {
              yield(i)
              continue loop
          }
    body: |
      loop: for i := range 2 {
          show()
          yield(fmt.Sprint(i))
          if i == 0 {
              continue loop
          }
          show()
      }

  # difftest:args 3
  - name: CaseSeesParams
    params: (left int)
    yields: int
    fragments:
      - name: take
        returns: bool
        body: |
          left--
          yield(left)
          return left > 0
    body: |
      for take() {
          trace(left)
      }

  - name: CaseArrayByValue
    yields: int
    fragments:
      - name: spoil
        params: (a [3]int)
        body: |
          a[0] = 9
          yield(a[1])
          yield(a[0])
    body: |
      a := [3]int{1, 2, 3}
      spoil(a)
      yield(a[0])

  # difftest:args grow(1, 31)
  - name: CaseNestedResume
    params: (root *Node)
    yields: int
    body: postOrder(root)

  - name: CaseMutual
    yields: int
    returns: int
    fragments:
      - name: even
        params: (n int)
        returns: int
        body: |
          if n == 0 {
              return 0
          }
          yield(n)
          return n + odd(n-1)
      - name: odd
        params: (n int)
        returns: int
        body: |
          defer trace("odd", n)
          total := even(n - 1)
          yield(-total)
          return total * 2
    body: return even(6)

  - name: CaseFibonacciCalls
    yields: int
    returns: int
    fragments:
      - name: fib
        params: (n int)
        returns: int
        body: |
          if n < 2 {
              yield(n)
              return n
          }
          return fib(n-1) + fib(n-2)
    body: return fib(5)

  - name: CaseSwappedTailCall
    yields: int
    fragments:
      - name: gcd
        params: (a, b int)
        body: |
          yield(a)
          if b != 0 {
              gcd(b, a%b)
          }
    body: gcd(84, 30)

  - name: CaseDeferEndsWithFragment
    yields: int
    fragments:
      - name: guarded
        params: (n int)
        returns: (result int)
        body: |
          defer func() {
              if recover() != nil {
                  result = -1
              }
              trace("left", n)
          }()
          yield(n)
          return 10 / n
    body: |
      for n := range 3 {
          yield(guarded(n))
      }
