lexers:
  - name: JSON
    yields: Token
    define:
      escape: '\\(["\\/bfnrt]|u[0-9a-fA-F]{4})'
    rules:
      - match: '[ \t\r\n]+'
      - match: '[{}\[\]:,]'
        body: yield(Token{Punctuation, text})
      - match: 'true|false|null'
        body: yield(Token{Keyword, text})
      - match: '-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?'
        body: yield(Token{Number, text})
      - match: '"([^"\\\x00-\x1f]|{escape})*"'
        body: yield(Token{String, text})

  - name: GoSource
    yields: Token
    rules:
      - match: '[ \t\r\n]+'
      - match: '//[^\n]*|/\*([^*]|\*+[^*/])*\*+/'
        body: yield(Token{Comment, text})
      - match: 'break|case|chan|const|continue|default|defer|else|fallthrough|for|func|go|goto|if|import|interface|map|package|range|return|select|struct|switch|type|var'
        body: yield(Token{Keyword, text})
      - match: '[A-Za-z_\x{80}-\x{10FFFF}][A-Za-z0-9_\x{80}-\x{10FFFF}]*'
        body: yield(Token{Name, text})
      - match: '[0-9][0-9A-Za-z_]*(\.[0-9A-Za-z_]*)?'
        body: yield(Token{Number, text})
      - match: '"([^"\\\n]|\\.)*"|`[^`]*`|''([^''\\\n]|\\.)+'''
        body: yield(Token{String, text})
      - match: '[(){}\[\],;.~]|\.\.\.|[-+*/%&|^<>=!:]=?|(<<|>>|&\^)=?|&&|\|\||<-|\+\+|--'
        body: yield(Token{Punctuation, text})

  - name: Log
    yields: Token
    define:
      d: '[0-9]'
    rules:
      - match: '[ \t]+'
      - match: '\n'
        body: yield(Token{LineEnd, text})
      - match: '{d}{4}-{d}{2}-{d}{2}T{d}{2}:{d}{2}:{d}{2}(\.{d}+)?Z'
        body: yield(Token{Time, text})
      - match: '{d}+\.{d}+\.{d}+\.{d}+'
        body: yield(Token{Address, text})
      - match: '{d}+(\.{d}+)?'
        body: yield(Token{Number, text})
      - match: 'DEBUG|INFO|WARN|ERROR'
        body: yield(Token{Keyword, text})
      - match: '[A-Za-z_/][-A-Za-z0-9_./]*'
        body: yield(Token{Name, text})
      - match: '"([^"\\\n]|\\.)*"'
        body: yield(Token{String, text})
      - match: '[-=:,\[\]]'
        body: yield(Token{Punctuation, text})
