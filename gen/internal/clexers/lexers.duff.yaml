package: clexers
targets: [go, c]
lexers:
  - name: Words
    yields: Token
    maxToken: 12
    state: line int32 = 100
    rules:
      - literal: 'if'
        body: yield(Token{1, text, offset})
      - match: '[\p{Latin}\p{Han}𝒜]+'
        body: yield(Token{2, text, offset})
      - match: '[0-9]+(\.[0-9]+(e[0-9]+)?)?'
        body: yield(Token{3, text, offset})
      - match: '\.|\.\.\.'
        body: yield(Token{4, text, offset})
      - match: ' +'
      - literal: "\n"
        body: |
          line++
          yield(Token{line, text, offset})
          yield(Token{Kind: -line})
      - literal: '"'
        body: begin(quoted)
      - match: '[^"\x{FFFD}]+'
        in: [quoted]
        body: yield(Token{5, text, offset})
      - match: '\x{FFFD}'
        in: [quoted]
        body: yield(Token{6, text, offset})
      - literal: '"'
        in: [quoted]
        body: begin(initial)
      - end: true
        in: [quoted]
        body: yield(Token{7, text, offset})

  - name: Backs
    yields: Token
    maxToken: 24
    rules:
      - match: '[ab]'
        body: yield(Token{1, text, offset})
      - match: 'a*c'
        body: yield(Token{2, text, offset})
      - match: '(ab)+d|(ba)+e|(aaa)+é'
        body: yield(Token{3, text, offset})

  # More states than fit a byte.
  - name: Large
    yields: Token
    maxToken: 300
    rules:
      - match: '(abc|x){90}|[ab]*a[ab]{2}c'
        body: yield(Token{1, text, offset})
      - match: '(?s).'
        body: yield(Token{2, text, offset})
