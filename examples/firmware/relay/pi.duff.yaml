targets: [go, c]

generators:
  - name: Pi
    doc: Pi yields the first 48 digits of pi, four at a time, by Rabinowitz and Wagon's spigot.
    yields: uint16
    body: |
      const base, termsPerGroup = 10000, 14
      // The remainders are live across the yield, so they travel in the snapshot.
      var remainders [12 * termsPerGroup]uint16
      for i := range remainders {
          remainders[i] = base / 5
      }
      var held uint32
      for terms := uint32(len(remainders)); terms > 0; terms -= termsPerGroup {
          var carry uint32
          for i := terms; i > 0; i-- {
              carry = carry*i + uint32(remainders[i-1])*base
              remainders[i-1] = uint16(carry % (2*i - 1))
              carry /= 2*i - 1
          }
          group := uint16(held + carry/base)
          held = carry % base
          yield(group)
      }
