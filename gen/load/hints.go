package load

import (
	"regexp"
	"strings"

	"github.com/duffgen/duffgen/spec/diag"
)

// A hint answers a mistake that Go's own message does not explain in a spec.
type hint struct {
	// message matches Go's message, and line the line that it is about, with ‸ at the place.
	message, line *regexp.Regexp
	note          string
}

func newHint(message, line, note string) hint {
	return hint{regexp.MustCompile(message), regexp.MustCompile(line), note}
}

var syntaxHints = []hint{
	newHint(`^exceeded max scope depth`, ``, "scopes nest at most 1000 deep, and each else if is one: write a long chain as a switch"),
	newHint(``, `\byield +‸`, "yield is called like a function: yield(v)"),
	newHint(`found 'import'`, ``, "list packages under imports:, at the top of the spec"),
	newHint(`^expected '\(', found \w`, `\bfunc +‸`, "a body holds only statements; functions go under declarations:, or under fragments: if they yield"),
	newHint(`^missing ',' in parameter list`, `‸:`, "Go puts no colon between a name and its type"),
}

var bodyHints = []hint{
	newHint(`as struct\{\} value in argument to (yield|tryYield)$`, ``, "give the type of the generator's items under yields:"),
	newHint(`(?s)^yield\(.*\(no value\) used as value`, ``, "yield has a value only with receives:; a body need not test it, since Close ends the body there"),
	newHint(`^too many arguments in call to yield\n`, ``, "a generator yields one value at a time: put several in a struct"),
}

func explain(finding *diag.Diagnostic, hints []hint, message, line string) {
	for _, h := range hints {
		if h.message.MatchString(message) && h.line.MatchString(line) {
			finding.Notef("%s", h.note)
			return
		}
	}
}

func lineAround(text []byte, offset int) string {
	before, after := string(text[:offset]), string(text[offset:])
	after, _, _ = strings.Cut(after, "\n")
	return before[strings.LastIndexByte(before, '\n')+1:] + "‸" + after
}
