targets: [go, c]

# main.go supplies these to the Go, and c/main.c to the C.
extern:
  - millis() uint32
  - buttonDown() bool
  - setLED(on bool)

fragments:
  - name: sleep
    params: (ms uint32)
    body: |
      // Subtracting keeps this right when the clock wraps around.
      for start := millis(); millis()-start < ms; {
          pause()
      }

generators:
  - name: Blink
    doc: Blink flashes the LED, and leaves it off however it ends.
    params: (on, off uint32)
    preempt: manual
    body: |
      defer setLED(false)
      for {
          setLED(true)
          sleep(on)
          setLED(false)
          sleep(off)
      }

  - name: Presses
    doc: Presses yields for how many milliseconds a bouncing button was held.
    yields: uint32
    preempt: manual
    fragments:
      - name: settle
        params: (down bool)
        body: |
          for steady := uint8(0); steady < 5; steady++ {
              pause()
              for buttonDown() != down {
                  steady = 0
                  pause()
              }
          }
    body: |
      for {
          settle(true)
          pressed := millis()
          settle(false)
          yield(millis() - pressed)
      }

  - name: CountPrimes
    doc: CountPrimes is a long computation with no yield in it. Fuel cuts it into slices.
    params: (limit uint16)
    returns: uint16
    preempt: loops
    body: |
      var count uint16
      candidates:
      for n := uint16(2); n < limit; n++ {
          for d := uint16(2); d <= n/d; d++ {
              if n%d == 0 {
                  continue candidates
              }
          }
          count++
      }
      return count
