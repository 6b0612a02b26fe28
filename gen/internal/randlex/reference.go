package randlex

import (
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/duffgen/duffgen/runtimelib"
)

// A Token is what the lexers yield.
type Token struct {
	Rule   int
	Text   []byte
	Offset int64
}

func (t Token) String() string { return fmt.Sprintf("%d:%q@%d", t.Rule, t.Text, t.Offset) }

// A reference tries every rule at every token.
type reference struct {
	RuleSet
	patterns []*regexp.Regexp
}

func newReference(set RuleSet) reference {
	r := reference{RuleSet: set}
	for _, rule := range set.Rules {
		re := regexp.MustCompile(`\A(?:` + rule.Pattern + `)`)
		re.Longest()
		r.patterns = append(r.patterns, re)
	}
	return r
}

// lex returns the tokens and then the error. regexp cannot say how far a lexer
// looks ahead, so at the offset tooLong, if enough input is left, it takes the
// lexer's word that this is past maxToken.
func (r reference) lex(input []byte, tooLong int64) (events []string) {
	for at, mode := 0, 0; ; {
		rest, best, size := input[at:], -1, 0
		for i, rule := range r.Rules {
			if !slices.Contains(rule.Modes, mode) {
				continue
			}
			if n := len(r.patterns[i].Find(rest)); n > size || len(rest) == 0 && rule.Pattern == "" {
				best, size = i, n
			}
		}
		if r.MaxToken > 0 && (size > r.MaxToken || int64(at) == tooLong && len(rest) > r.MaxToken) {
			return append(events, (&runtimelib.TokenSizeError{Offset: int64(at), Limit: r.MaxToken}).Error())
		}
		if best >= 0 && !r.Rules[best].Skipped {
			events = append(events, Token{best, rest[:size], int64(at)}.String())
		}
		if len(rest) == 0 {
			return append(events, runtimelib.ErrStopIteration.Error())
		}
		if best < 0 {
			_, size = utf8.DecodeRune(rest)
			return append(events, (&runtimelib.SyntaxError{Offset: int64(at), Text: string(rest[:size])}).Error())
		}
		if at += size; r.Rules[best].Begin != stay {
			mode = r.Rules[best].Begin
		}
	}
}
