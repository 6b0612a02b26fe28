package spec_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// checkPositions looks up every character of text in the source, where it must
// find the character itself or the escape or line end that made it.
func checkPositions(t *testing.T, source string, text spec.Text) {
	t.Helper()
	lines := strings.Split(source, "\n")
	var previous diag.Pos
	for offset, want := range text.Value {
		pos := text.At(offset)
		got := []rune(lines[pos.Line-1] + "\n")[pos.Col-1]
		inOrder := pos.Line > previous.Line || pos.Line == previous.Line && pos.Col > previous.Col
		if !inOrder || got != want && got != '\\' && (!unicode.IsSpace(got) || !unicode.IsSpace(want)) {
			t.Fatalf("%q at %d of %q is placed at %v, on %q, in\n%s", want, offset, text.Value, pos, got, source)
		}
		previous = pos
	}
	if text.Pos != text.At(0) {
		t.Errorf("%q has Pos %v, but starts at %v", text.Value, text.Pos, text.At(0))
	}
}

func TestAtInEveryStyle(t *testing.T) {
	for _, written := range []string{
		"é 世 Z",
		"a  \n\n      b\n      Z",
		`'it''s ''Z'`,
		`"\té\u00e9\x41\U0001F600\\\" Z"`,
		"\"a \\\n      \\ b\n\n      \\tZ\"",
		"\"a\\\n\n      Z\"",
		"\"  a\n      \\ Z\"",
		"\"\\\n\n\n      Z\"",
		"|\n\n      é\n\n         Z",
		"|+ # kept\n      a\n      Z\n\n",
		"|2-\n         a\n      Z",
		"|\n                  a\n                    Z",
		">\n      a\n      b\n\n      c\n        d\n      Z",
		">2\n\n         a\n      Z",
		"!!str &a |\n      Z",
		"&a # comment\n      'Z'",
		strings.Repeat("é", 500) + "Z",
	} {
		source := "generators:\n  - name: G\n    func: F\n    doc: " + written + "\n"
		doc := parse(t, source).Generators[0].Doc
		checkPositions(t, source, doc)
		before := source[:strings.Index(source, "Z")]
		want := diag.Pos{File: path, Line: strings.Count(before, "\n") + 1, Col: len([]rune(before[strings.LastIndex(before, "\n"):]))}
		offset := strings.Index(doc.Value, "Z")
		if got := doc.At(offset); got != want {
			t.Errorf("%q: Z is at %v, want %v", written, got, want)
		}
		if got := doc.Slice(offset/2, len(doc.Value)).Slice(offset-offset/2, offset-offset/2+1); got.Value != "Z" || got.Pos != want {
			t.Errorf("%q: the slice is %q at %v, want Z at %v", written, got.Value, got.Pos, want)
		}
	}
}

func TestAtOutsideTheValue(t *testing.T) {
	g := parse(t, "generators:\n- name: Gé\n  body: |\n    ab\n").Generators[0]
	for _, c := range []struct {
		got       diag.Pos
		line, col int
	}{{g.Name.At(-1), 2, 9}, {g.Name.At(2), 2, 10}, {g.Name.At(99), 2, 11}, {g.Body.At(3), 4, 7}, {g.Doc.At(1), 0, 0}} {
		if c.got.Line != c.line || c.got.Col != c.col {
			t.Errorf("got %v, want %d:%d", c.got, c.line, c.col)
		}
	}
}

// Whatever a YAML or JSON writer makes of a text, Parse reads the text back.
func TestReadsWhatWritersWrite(t *testing.T) {
	pieces := []string{"a", "é", "世", " ", "  ", "\n", "\n\n", "\t", `"`, "'", `\`, ": ", " #", "- ", "[", "}", "*", "&", "!", "|", "doc: ", "//", ","}
	styles := []yaml.Style{0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle, yaml.FoldedStyle}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		value := ""
		for range 1 + random.IntN(10) {
			value += pieces[random.IntN(len(pieces))]
		}
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value, Style: styles[random.IntN(len(styles))]}
		asYAML, yamlErr := yaml.Marshal(map[string]any{"generators": []any{map[string]any{"name": "G", "func": "F", "doc": node}}})
		asJSON, jsonErr := json.MarshalIndent(map[string]any{"generators": []any{map[string]any{"name": "G", "func": "F", "doc": value}}}, "", "\t")
		if yamlErr != nil || jsonErr != nil {
			t.Fatal(yamlErr, jsonErr)
		}
		for _, source := range []string{string(asYAML), string(asJSON)} {
			var want struct{ Generators []struct{ Doc string } }
			if yaml.Unmarshal([]byte(source), &want) != nil {
				continue // the library cannot read all that it writes
			}
			doc := parse(t, source).Generators[0].Doc
			if doc.Value != want.Generators[0].Doc {
				t.Fatalf("got %q, want %q, from\n%s", doc.Value, want.Generators[0].Doc, source)
			}
			checkPositions(t, source, doc)
		}
	}
}

// A slip of the keyboard gives a result or findings, and never a panic.
func TestSlips(t *testing.T) {
	slips := []string{"", " ", "\t", "\n", `"`, "'", "`", `\`, ":", "#", "- ", "[", "]", "{", "*", "&a ", "!", "! ", "|", ">", "? ", "/*", "---\n"}
	random := rand.New(rand.NewPCG(3, 4))
	sources := []string{fixture(t, "orders.duff.yaml"), fixture(t, "traps.duff.yaml")}
	for i := range 4000 {
		source := sources[i%len(sources)]
		for range 1 + random.IntN(3) {
			at := random.IntN(len(source) + 1)
			end := []int{at, at, at + 1, at + 5, len(source)}[random.IntN(5)]
			source = source[:at] + slips[random.IntN(len(slips))] + source[min(end, len(source)):]
		}
		file, err := spec.Parse(path, []byte(source))
		if err != nil {
			continue
		}
		_, texts := contents(file)
		for _, text := range texts {
			checkPositions(t, source, text)
		}
	}
}

func longSpec() string {
	return "generators:\n  - name: G\n    body: |\n" + strings.Repeat("      total += yield(total) // é\n", 10_000)
}

func BenchmarkParse(b *testing.B) {
	source := longSpec()
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		parse(b, source)
	}
}

func BenchmarkAt(b *testing.B) {
	body := parse(b, longSpec()).Generators[0].Body
	for offset := 0; b.Loop(); offset += 7919 {
		body.At(offset % len(body.Value))
	}
}
