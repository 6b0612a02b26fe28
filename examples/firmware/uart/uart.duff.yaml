targets: [go, c]

declarations: |
  // On the line a frame is startByte, a length, that many bytes, and the CRC
  // of the length and the bytes, high byte first.
  const (
      startByte  = 0x7E
      maxPayload = 16
  )

  // An Outcome says how a frame ended.
  type Outcome uint8

  // The outcomes.
  const (
      Good Outcome = iota
      TooLong
      BadCRC
      TimedOut
  )

  // A Frame holds a payload, if its outcome is Good.
  type Frame struct {
      Outcome Outcome
      Len     uint8
      Data    [maxPayload]byte
  }

  // ErrQuiet is thrown at the reader when the line has been quiet for too long.
  var ErrQuiet = errors.New("the line is quiet")

  // crc16 adds a byte to a CRC-16/CCITT-FALSE, which starts at 0xFFFF.
  func crc16(crc uint16, b byte) uint16 {
      crc ^= uint16(b) << 8
      for range uint8(8) {
          if crc&0x8000 != 0 {
              crc = crc<<1 ^ 0x1021
          } else {
              crc <<= 1
          }
      }
      return crc
  }

generators:
  - name: FrameReader
    doc: FrameReader is sent the bytes of a serial line, and yields its frames.
    state: frame Frame
    receives: byte
    yields: Frame
    fragments:
      - name: readFrame
        returns: Outcome
        body: |
          size, err := receive()
          if err == ErrQuiet {
              return TimedOut
          }
          if size > maxPayload {
              return TooLong
          }
          frame.Len = size
          crc := crc16(0xFFFF, size)
          for i := range size + 2 {
              b, err := receive()
              if err == ErrQuiet {
                  return TimedOut
              }
              if i < size {
                  frame.Data[i] = b
              }
              crc = crc16(crc, b)
          }
          if crc != 0 { // bytes that end in their own CRC leave zero
              return BadCRC
          }
          return Good
    body: |
      for {
          // Between frames, neither noise nor silence is a fault.
          if b, err := receive(); err == nil && b == startByte {
              frame.Outcome = readFrame()
              yield(frame)
          }
      }
