package main

import (
	"slices"
	"testing"
)

func TestBacktracksAtTheEndOfInput(t *testing.T) {
	for input, want := range map[string][]Token{
		"IS NOT NULL":  {{"keyword", "IS NOT NULL", 0}},
		"x is not nul": {{"name", "x", 0}, {"keyword", "is not", 2}, {"name", "nul", 9}},
		"is no":        {{"keyword", "is", 0}, {"name", "no", 3}},
		"insert in":    {{"keyword", "insert", 0}, {"keyword", "in", 7}},
		"inser":        {{"name", "inser", 0}},
		"not ":         {{"keyword", "not", 0}},
		"é.....":       {{"name", "é", 0}, {"dots", "...", 2}, {"dots", ".", 5}, {"dots", ".", 6}},
	} {
		for at := range len(input) + 1 {
			if got, err := lex(input[:at], input[at:]); !slices.Equal(got, want) || err != nil {
				t.Errorf("%q then %q: got %v, %v; want %v", input[:at], input[at:], got, err, want)
			}
		}
	}
}
