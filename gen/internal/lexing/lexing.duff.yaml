lexers:
  - name: Statements
    yields: string
    maxToken: 100
    rules:
      - match: '[a-z]+|;|<(-+>)?'
        body: yield(string(text))
      - match: ' +'

  - name: Backtracker
    yields: int
    rules:
      - literal: a
        body: yield(len(text))
      - match: 'a*b|(aa)*c'
        body: yield(len(text))

  - name: Script
    params: (log io.Writer, prefix string)
    env: [log]
    state: |
      Line int = 1
      quote []byte
    yields: string
    define: {letter: '\pL', word: '{letter}+'}
    fragments:
      - name: emit
        params: (s string)
        body: yield(fmt.Sprint(prefix, Line, ":", s))
    rules:
      - match: '{word}'
        body: |
          emit(string(text))
          fmt.Fprintf(log, "%s@%d ", text, offset)
      - literal: "\n"
        body: Line++
      - literal: ' '
      - literal: '.'
        body: return nil
      - literal: '"'
        body: begin(quoted)
      - match: '[^"]'
        in: [quoted]
        body: quote = append(quote, text...)
      - literal: '"'
        in: [quoted]
        body: |
          emit(string(quote))
          quote = nil
          begin(initial)
      - end: true
        body: emit(fmt.Sprint("end at ", offset, len(text)))
      - end: true
        in: [quoted]
        body: return errors.New("the quote is not closed")

generators:
  - name: Counts
    doc: Counts yields how many words each statement has.
    params: (chunks []string)
    yields: int
    returns: error
    body: |
      words, n := NewStatements(), 0
      for {
          word, err := words.Next()
          switch {
          case err == runtimelib.ErrStopIteration:
              return nil
          case err == runtimelib.ErrNeedInput && len(chunks) == 0:
              words.FeedEnd()
          case err == runtimelib.ErrNeedInput:
              words.Feed([]byte(chunks[0]))
              chunks = chunks[1:]
          case err != nil:
              return err
          case word == ";":
              yield(n)
              n = 0
          default:
              n++
          }
      }

  - name: Relay
    doc: Relay yields the tokens of a lexer that its caller has fed.
    params: (words *Statements)
    yields: string
    returns: error
    body: |
      for word, err := range words.All() {
          if err != nil {
              return err
          }
          yield(word)
      }
      return nil

  - name: Delegate
    params: (input string)
    yields: string
    returns: error
    body: |
      words := NewStatements()
      words.Feed([]byte(input))
      words.FeedEnd()
      return yieldFrom(words)
