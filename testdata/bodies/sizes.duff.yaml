declarations: |
  type Block [8 << 10]byte

  func filled() (b Block) {
      for i := range b {
          b[i] = byte(i*7 + 200)
      }
      return b
  }

fragments:
  - name: pass0
    params: (b Block)
    body: |
      yield(int(b[1]))
      yield(int(b[len(b)-1]))
  - {name: pass1, params: (b Block), body: pass0(b)}
  - {name: pass2, params: (b Block), body: pass1(b)}
  - {name: pass3, params: (b Block), body: pass2(b)}
  - {name: pass4, params: (b Block), body: pass3(b)}
  - {name: pass5, params: (b Block), body: pass4(b)}
  - {name: pass6, params: (b Block), body: pass5(b)}
  - {name: pass7, params: (b Block), body: pass6(b)}
  - {name: pass8, params: (b Block), body: pass7(b)}
  - {name: pass9, params: (b Block), body: pass8(b)}

generators:
  # One copy of the array is live, however many fragments handed it on.
  # difftest:maxbytes 8300
  - name: CaseHandedOn
    yields: int
    body: pass9(filled())

  # difftest:maxbytes 32
  - name: CaseDeadLocal
    yields: int
    body: |
      b := filled()
      first := int(b[0])
      yield(first)
      b = filled()
      yield(first + int(b[1]))

  # difftest:maxbytes 32
  - name: CaseDeadInLoop
    yields: int
    body: |
      var buffer []byte
      for i := range 3 {
          buffer = bytes.Repeat([]byte{1}, 1000+i)
          yield(len(buffer))
      }
