package diag_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/spec/diag"
)

func TestSuggest(t *testing.T) {
	keys := []string{"name", "doc", "env", "body", "yields", "fields", "maxDepth", "declarations"}
	for word, want := range map[string]string{
		"yield": "yields", "yeilds": "yields", "nmae": "name", "docs": "doc", "BODY": "body", "max_depth": "maxDepth",
		"declaratoin": "declarations", "xields": "yields", "colour": "", "x": "", "": "", "run": "", "bdoy": "body", "evn": "env",
	} {
		if got := diag.Suggest(word, keys); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestSorted(t *testing.T) {
	var l diag.List
	l.Addf(diag.Pos{File: "b", Line: 1, Col: 1}, "last")
	l.Addf(diag.Pos{File: "a", Line: 10, Col: 1}, "z")
	l.Addf(diag.Pos{File: "a", Line: 10, Col: 1}, "y")
	l.Addf(diag.Pos{File: "a", Line: 10, Col: 1}, "z")
	l.Addf(diag.Pos{File: "a", Line: 9}, "line")
	l.Addf(diag.Pos{File: "a"}, "file")
	if got, want := l.Sorted().Error(), "a: file\na:9: line\na:10:1: z\na:10:1: y\nb:1:1: last"; got != want || l[0].Message != "last" {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRender(t *testing.T) {
	long := strings.Repeat("a", 500)
	for name, c := range map[string]struct {
		source    string
		line, col int
		excerpt   string
	}{
		"plain":        {"a\nb c\n", 2, 3, "    2 | b c\n      |   ^\n"},
		"BOM and CRLF": {"\ufeffb c\r\n", 1, 3, "    1 | b c\n      |   ^\n"},
		"CR":           {"a\rb c\r", 2, 3, "    2 | b c\n      |   ^\n"},
		"UTF-16":       {"\xff\xfeb\x00 \x00c\x00", 1, 3, "    1 | b c\n      |   ^\n"},
		"widths":       {"\té世e\u0301x", 1, 6, "    1 | \té世e\u0301x\n      | \t    ^\n"},
		"controls":     {"\x1b[2J\u202e\xffx", 1, 7, "    1 | \ufffd[2J\ufffd\ufffdx\n      |       ^\n"},
		"past the end": {"ab", 1, 9, "    1 | ab\n      |   ^\n"},
		"no such line": {"ab", 5, 1, ""},
		"long line":    {long + "X" + long, 1, 501, "    1 | …" + long[:79] + "X" + long[:79] + "…\n      | " + strings.Repeat(" ", 80) + "^\n"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, "a.yaml")
			if err := os.WriteFile(path, []byte(c.source), 0o600); err != nil {
				t.Fatal(err)
			}
			var l diag.List
			l.Addf(diag.Pos{File: path, Line: c.line, Col: c.col}, "wrong\a").Notef("fix\x1b it")
			var out strings.Builder
			if err := l.Render(&out, dir); err != nil {
				t.Fatal(err)
			}
			heading, rest, _ := strings.Cut(out.String(), "\n")
			if !strings.HasPrefix(heading, "a.yaml:") || !strings.HasSuffix(heading, ": wrong\ufffd") || rest != c.excerpt+"    fix\ufffd it\n" {
				t.Errorf("got\n%s", out.String())
			}
		})
	}
}
