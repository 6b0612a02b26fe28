package dfa

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// An expander replaces each {name} by its definition.
type expander struct {
	lexer    *spec.Lexer
	findings *diag.List
	// done holds the definitions that are expanded; one that is wrong is empty.
	done map[string]string
	open []string
}

// lexeme matches a reference, or something inside which braces are not one.
var lexeme = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\.|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*\]|\{[\pL_][\pL\d_]*\}`)

// expand returns the pattern with no references left, or "" if it is wrong.
func (x *expander) expand(text spec.Text) string {
	if strings.HasSuffix(text.Value, "\n") && len(text.Value) > 1 && !strings.HasSuffix(text.Value, "\r\n") {
		x.findings.Addf(text.Pos, "this pattern ends in a line break, which it would have to match").
			Notef(`write the block as |-, or if the line break is meant, write \n in single quotes`)
		return ""
	}
	var out strings.Builder
	copied := 0
	for _, span := range lexeme.FindAllStringIndex(text.Value, -1) {
		found := text.Value[span[0]:span[1]]
		if strings.HasPrefix(found, `\Q`) && !strings.HasSuffix(found, `\E`) {
			text.Value += `\E` // or it would swallow what follows the reference to it
		}
		if found[0] != '{' {
			continue
		}
		definition := x.definition(found[1:len(found)-1], text.At(span[0]))
		if definition == "" {
			return ""
		}
		out.WriteString(text.Value[copied:span[0]] + "(?:" + definition + ")")
		if copied = span[1]; out.Len() > MaxPattern {
			x.findings.Addf(text.Pos, "this pattern is over %d bytes once its definitions are expanded", MaxPattern)
			return ""
		}
	}
	return out.String() + text.Value[copied:]
}

func (x *expander) definition(name string, at diag.Pos) string {
	if expanded, ok := x.done[name]; ok {
		return expanded
	}
	var known []string
	for _, d := range x.lexer.Define {
		if known = append(known, d.Name.Value); d.Name.Value != name {
			continue
		}
		if slices.Contains(x.open, name) {
			x.findings.Addf(at, "%s is defined in terms of itself, which a regular expression cannot be", name).
				Notef("count the nesting in a state field, or in a generator on top of the lexer")
			return ""
		}
		x.open = append(x.open, name)
		expanded := x.expand(d.Pattern)
		if x.open = x.open[:len(x.open)-1]; x.parse(expanded, d.Pattern) == nil {
			expanded = ""
		}
		x.done[name] = expanded
		return expanded
	}
	finding := x.findings.Addf(at, "define has no pattern %s", name)
	if nearest := diag.Suggest(name, known); nearest != "" {
		finding.Notef("did you mean %s?", nearest)
	} else {
		finding.Notef(`for a brace itself, write \{`)
	}
	return ""
}

// parse returns nil if the pattern, which was written as text, is wrong.
func (x *expander) parse(pattern string, text spec.Text) *syntax.Regexp {
	if pattern == "" {
		if text.Value == "" {
			x.findings.Addf(text.Pos, "this pattern is empty")
		}
		return nil
	}
	re, err := syntax.Parse(pattern, syntax.Perl)
	if fault := new(syntax.Error); errors.As(err, &fault) {
		x.findings.Addf(text.At(max(strings.Index(text.Value, fault.Expr), 0)), "%s: %s", fault.Code, fault.Expr)
		return nil
	}
	if construct, wayOut := unsupported(re); construct != "" {
		x.findings.Addf(text.Pos, "a lexer does not support %s", construct).Notef("%s", wayOut)
		return nil
	}
	return re
}

func unsupported(re *syntax.Regexp) (construct, wayOut string) {
	switch re.Op {
	case syntax.OpBeginLine, syntax.OpBeginText:
		return `^ or \A`, `a rule always starts where the last token ended; for the start of a line use a mode, and for a caret write \^`
	case syntax.OpEndLine, syntax.OpEndText:
		return `$ or \z`, `match the line break itself, or add a rule with end: true; for a dollar sign write \$`
	case syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return `\b or \B`, "the longest match already keeps a keyword from matching the start of a longer word"
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		if re.Flags&syntax.NonGreedy != 0 {
			return "a non-greedy repeat", `the longest match always wins, so leave the terminator out of the repeat, as in "[^"]*"`
		}
	default:
	}
	for _, sub := range re.Sub {
		if construct, wayOut = unsupported(sub); construct != "" {
			break
		}
	}
	return construct, wayOut
}

// compileRules returns the nondeterministic automaton of all the rules.
func compileRules(lexer *spec.Lexer, findings *diag.List) *nfa {
	x := &expander{lexer: lexer, findings: findings, done: map[string]string{}}
	for _, d := range lexer.Define {
		x.definition(d.Name.Value, d.Name.Pos)
	}
	machine := &nfa{starts: make([]int, len(lexer.Rules))}
	for i, rule := range lexer.Rules {
		var re *syntax.Regexp
		text := rule.Match
		if rule.Literal.IsSet() {
			text = rule.Literal
			re = x.parse(regexp.QuoteMeta(text.Value), text)
		} else if text.IsSet() {
			re = x.parse(x.expand(text), text)
		}
		if re == nil {
			continue
		}
		program, err := syntax.Compile(re.Simplify())
		if err != nil {
			findings.Addf(text.Pos, "%v", err)
			continue
		}
		machine.add(i, program)
		if slices.ContainsFunc(machine.closure([]int{machine.starts[i]}), func(at int) bool { return machine.steps[at].rule != noRule }) {
			findings.Addf(text.Pos, "this rule matches the empty string, so the lexer would never move on").Notef("use + in place of *")
		}
	}
	return machine
}
