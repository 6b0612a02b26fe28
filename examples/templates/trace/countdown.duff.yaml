templates: templates

generators:
  - name: Countdown
    doc: Countdown yields the calls before a launch.
    params: (from int)
    yields: string
    body: |
      for n := from; n > 0; n-- {
          count: yield(strconv.Itoa(n))
      }
      launch: yield("lift-off")
