targets: [go, c]
lexers:
  - name: CSV
    yields: Token
    maxToken: 4096
    rules:
      - literal: ','
      - match: '\r?\n'
        body: yield(Token{LineEnd, text})
      - match: '-?[0-9]+(\.[0-9]+)?'
        body: yield(Token{Number, text})
      - match: '[^",\r\n]+'
        body: yield(Token{Name, text})
      - match: '"([^"]|"")*"'
        body: yield(Token{String, text})

  - name: HTTP
    yields: Token
    maxToken: 4096
    rules:
      - literal: ' '
      - match: '\r\n'
        body: yield(Token{LineEnd, text})
      - match: 'GET|HEAD|POST|PUT|DELETE|HTTP/1\.[01]'
        body: yield(Token{Keyword, text})
      - match: '/[!-~]*'
        body: yield(Token{Address, text})
      - match: '(?i)(host|accept|cookie|connection|content-length|content-type|user-agent|authorization):'
        body: |
          yield(Token{Keyword, text})
          begin(value)
      - match: '[-A-Za-z0-9]+:'
        body: |
          yield(Token{Name, text})
          begin(value)
      - match: '[ \t]+'
        in: [value]
      - match: '[^ \t\r\n][^\r\n]*'
        in: [value]
        body: yield(Token{String, text})
      - match: '\r\n'
        in: [value]
        body: begin(initial)
