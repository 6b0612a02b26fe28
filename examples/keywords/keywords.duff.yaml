lexers:
  - name: Keywords
    doc: Keywords splits a query into keywords, some of several words, and names.
    yields: Token
    rules:
      - match: '(?i)is|is not|is not null|is null|in|insert|insert into|not|not in'
        body: yield(Token{"keyword", string(text), offset})
      - match: '\pL+'
        body: yield(Token{"name", string(text), offset})
      - match: '\.|\.\.\.'
        body: yield(Token{"dots", string(text), offset})
      - match: '\s+'
