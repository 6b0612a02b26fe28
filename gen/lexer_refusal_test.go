package gen

import (
	"strings"
	"testing"
)

// The body of each of these is the rules of a lexer.
var lexerRefusals = map[string]refusal{
	"shadowed":      {"", "- match: '[a-z]+'\n- literal: ‸if", "can never match", "line 7"},
	"shadowed_two":  {"", "- literal: a\n- literal: b\n- match: '‸[ab]'", "can never match", "more particular rule first"},
	"impossible":    {"", "- literal: a\n- match: '‸b[^\\x00-\\x{10FFFF}]'", "can never match", ""},
	"second_end":    {"", "- literal: a\n- end: true\n- end: ‸true\n  body: yield(1)", "already has one for the end", ""},
	"bare_end":      {"", "- literal: a\n- end: true\n- end: ‸true", "already has one for the end", ""},
	"not_end":       {"", "- literal: a\n- end: ‸false", "nothing to match", ""},
	"matches_empty": {"", "- match: '‸a*'", "matches the empty string", "+ in place of *"},
	"empty":         {"", "- literal: a\n- match: '‸'", "empty", ""},

	"mode_in":        {"", "- {literal: a, body: begin(quoted), in: [initial, quoted]}\n- {literal: b, in: [‸qouted]}", "unknown mode qouted", "quoted"},
	"mode_begin":     {"", "- {literal: a, body: begin(quoted), in: [initial, quoted]}\n- {literal: b, body: begin(‸qouted)}", "qouted", ""},
	"mode_string":    {"", "- {literal: a, body: begin(string)}\n- {literal: b, in: [‸string]}", "cannot be called string", "stringMode"},
	"mode_text":      {"", "- {literal: a, body: begin(text)}\n- {literal: b, in: [‸text]}", "cannot be called text", "rename"},
	"mode_state":     {"state: note int", "- {literal: a, body: begin(note)}\n- {literal: b, in: [‸note]}", "cannot be called note", "rename"},
	"state_len":      {"state: length, ‸len int", "- literal: a", "needs the name len", "rename"},
	"param_text":     {"params: (n int, ‸text string)", "- literal: a", "needs the name text", "rename"},
	"fragment_begin": {"fragments: [{name: ‸begin, body: yield(1)}]", "- literal: a", "needs the name begin", "rename"},
	"name":           {"define: {digit: '[0-9]'}", "- match: 'x‸{digti}+'", "no pattern digti", "digit"},
	"name_circle":    {"define: {a: 'x{b}', b: 'y‸{a}'}", "- match: '{a}'", "in terms of itself", "nesting"},
	"name_in_body":   {"", "- literal: a\n  body: yield(‸txet)", "txet", ""},

	"syntax":      {"", "- match: 'ab[‸z-a]'", "invalid character class range", ""},
	"lookahead":   {"", "- match: 'a‸(?=b)'", "unsupported Perl syntax", ""},
	"reference":   {"", "- match: '(a)‸\\1'", "invalid escape", ""},
	"start":       {"", "- match: '‸^a'", "does not support ^", "mode"},
	"finish":      {"", "- match: '‸a$'", "does not support $", "end: true"},
	"boundary":    {"", "- match: '‸if\\b'", `does not support \b`, "longest match"},
	"non_greedy":  {"", "- match: '‸<.*?>'", "non-greedy", "longest match"},
	"in_a_define": {"define: {lazy: '‸a+?'}", "- match: '{lazy}'", "non-greedy", "longest match"},
	"line_break":  {"", "- match: |\n    ‸a+", "ends in a line break", "|-"},
	"too_large":   {"name: ‸L", "- match: '[ab]*a[ab]{20}'", "20000 states", "match more loosely"},
	"no_start":    {"name: ‸L", "- {literal: a, in: [other], body: begin(other)}", "no rule in mode initial", ""},
}

func TestLexerRefusalsGivePlaceCauseAndWayOut(t *testing.T) {
	checkRefusals(t, lexerRefusals, func(r refusal) string {
		if !strings.HasPrefix(r.keys, "name:") {
			r.keys = "name: L\n" + r.keys
		}
		return "package: p\nlexers:\n  - yields: int\n" + indent(r.keys, 4) + "    rules:\n" + indent(r.body, 6)
	})
}
