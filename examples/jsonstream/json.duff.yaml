lexers:
  - name: Tokens
    doc: Tokens splits JSON into tokens.
    yields: Token
    define:
      escape: '\\(["\\/bfnrt]|u[0-9a-fA-F]{4})'
    rules:
      - match: '[ \t\r\n]+'
      - match: '[{}\[\]:,]'
        body: yield(Token{Kind(text[0]), offset})
      - match: 'true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?'
        body: yield(Token{Scalar, offset})
      - match: '"([^"\\\x00-\x1f]|{escape})*"'
        body: yield(Token{String, offset})
      - end: true
        body: yield(Token{End, offset})

generators:
  - name: Validator
    doc: Validator checks one JSON text, and pauses whenever Input runs dry.
    state: |
      Input *Tokens = NewTokens()
      token Token
    returns: error
    fragments:
      - name: advance
        returns: error
        body: |
          for {
              next, err := Input.Next()
              if err != runtimelib.ErrNeedInput {
                  token = next
                  return err
              }
              starved: pause()
          }
      - name: skip
        params: (kind Kind)
        returns: error
        body: |
          if token.Kind != kind {
              return token.unexpected()
          }
          return advance()
      - name: value
        params: (depth int)
        returns: error
        body: |
          var closer Kind
          switch token.Kind {
          case Scalar, String:
              return advance()
          case '[':
              closer = ']'
          case '{':
              closer = '}'
          default:
              return token.unexpected()
          }
          if depth == maxNesting {
              return fmt.Errorf("nested more than %d deep at offset %d", maxNesting, token.Offset)
          }
          err := advance()
          for first := true; err == nil && token.Kind != closer; first = false {
              if !first {
                  err = skip(',')
              }
              if err == nil && closer == '}' {
                  if err = skip(String); err == nil {
                      err = skip(':')
                  }
              }
              if err == nil {
                  err = value(depth + 1)
              }
          }
          if err != nil {
              return err
          }
          return advance()
    body: |
      err := advance()
      if err == nil {
          err = value(0)
      }
      if err == nil && token.Kind != End {
          err = token.unexpected()
      }
      return err
