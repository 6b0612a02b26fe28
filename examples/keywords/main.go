// Command keywords lexes its arguments, as chunks of one input. Its keywords
// share prefixes, so that at the end of "x is not nul" the lexer has to go back
// from "is not null" to "is not".
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"fmt"
	"log"
	"os"
)

// A Token is a piece of a query.
type Token struct {
	Kind, Text string
	Offset     int64
}

func main() {
	chunks := os.Args[1:]
	if len(chunks) == 0 {
		chunks = []string{"x is no", "t nul"}
	}
	tokens, err := lex(chunks...)
	for _, token := range tokens {
		fmt.Printf("%3d %-7s %s\n", token.Offset, token.Kind, token.Text)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func lex(chunks ...string) (tokens []Token, err error) {
	l := NewKeywords()
	for _, chunk := range chunks {
		l.Feed([]byte(chunk))
	}
	l.FeedEnd()
	for token, err := range l.All() {
		if err != nil {
			return tokens, err
		}
		tokens = append(tokens, token)
	}
	return tokens, nil
}
