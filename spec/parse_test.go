package spec_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

const path = "test.duff.yaml"

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "testdata", "yaml", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func parse(t testing.TB, text string) *spec.File {
	t.Helper()
	file, err := spec.Parse(path, []byte(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return file
}

func refuse(t *testing.T, text string) diag.List {
	t.Helper()
	file, err := spec.Parse(path, []byte(text))
	var findings diag.List
	if !errors.As(err, &findings) || file != nil {
		t.Fatalf("got %v, %v; want findings", file, err)
	}
	return findings
}

// contents lists every value that file has as key=value, with the texts.
func contents(file *spec.File) (lines []string, texts []spec.Text) {
	add := func(key string, values ...spec.Text) {
		for _, text := range values {
			if text.IsSet() {
				lines, texts = append(lines, key+"="+text.Value), append(texts, text)
			}
		}
	}
	addFragments := func(fragments []*spec.Fragment) {
		for _, f := range fragments {
			add("fragment", f.Name)
			add("params", f.Params...)
			add("returns", f.Returns)
			add("body", f.Body)
		}
	}
	add("package", file.Package)
	add("runtime", file.Runtime)
	for _, imported := range file.Imports {
		add("alias", imported.Alias)
		add("import", imported.Path)
	}
	add("declarations", file.Declarations)
	addFragments(file.Fragments)
	for _, g := range file.Generators {
		add("name", g.Name)
		add("typeParams", g.TypeParams)
		add("doc", g.Doc)
		add("params", g.Params...)
		add("env", g.Env...)
		add("state", g.State...)
		add("yields", g.Yields)
		add("receives", g.Receives)
		add("returns", g.Returns)
		add("body", g.Body)
		add("func", g.Func)
		addFragments(g.Fragments)
		if g.InProcess || g.MaxDepth != 0 {
			lines = append(lines, fmt.Sprintf("inProcess=%t maxDepth=%d", g.InProcess, g.MaxDepth))
		}
	}
	return lines, texts
}

var fixtures = map[string]string{
	"orders.duff.yaml": `package=orders|import=database/sql|alias=str|import=strconv|` +
		"declarations=type Step struct{ Kind string; Cents int64 }\n|" +
		`fragment=retry|params=step Step, times int|returns=bool|body=for range times {
    Attempts++ // déjà vu # again
    if yield(step) == "ok" {
        return true
    }
}

return false
|name=Checkout|doc=Checkout charges a café order.|params=db *sql.DB|params=cents int64|env=db|state=Attempts int
région string = "eu"
|yields=Step|receives=string|returns=error|body=charge: if !retry(Step{"charge", cents}, 3) {
    return errors.New("carte refusée")
}
return nil
|inProcess=false maxDepth=8|name=Walk|func=Tree.All|inProcess=true maxDepth=0`,
	"traps.duff.yaml": `name=Merge|typeParams=[K cmp.Ordered, V any]|doc="Fast" merge: one pass|` +
		`params=xs []int|params=f func(a, b int) bool|params=m map[K]V|` +
		`state=s string = "order #1"|state=p Point = Point{X: 1}|yields=[]byte|receives=*Node|` +
		`returns=(n int, err error)|body=loop: for { yield([]byte("é: #")) }`,
}

func replacing(pattern, with string) func(string) string {
	return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) }
}

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	}
}

// encodings change no line or column.
var encodings = map[string]func(string) string{
	"plain":    strings.Clone,
	"CRLF":     replacing("\n", "\r\n"),
	"CR":       replacing("\n", "\r"),
	"BOM":      replacing(`^`, "\ufeff"),
	"UTF-16LE": utf16(unicode.LittleEndian),
	"UTF-16BE": utf16(unicode.BigEndian),
}

// layouts change no more of a value than its white space.
var layouts = map[string]func(string) string{
	"no final newline": replacing(`\n$`, ""),
	"trailing spaces":  replacing(`\n`, "   \n"),
	"trailing tabs":    replacing(`\n`, "\t\n"),
	"spaced out":       replacing(`\n`, "\n              \n\t\n"),
	"wider":            replacing(`(?m)^  `, "      "),
	"flush lists":      replacing(`(?m)^  (- |  )`, "$1"),
	"all indented":     replacing(`(?m)^`, "   "),
	"tabs in Go":       replacing(`(?m)^          `, "      \t"),
	"tab after colons": replacing(`(?m)^([ -]*\w+): `, "$1:\t"),
	"document markers": replacing(`(?s)^(.*)$`, "---\n$1...\n---\n"),
}

func TestSavedInAnyWay(t *testing.T) {
	squeeze := replacing(`\s+`, "")
	for name, want := range fixtures {
		for encoding, encode := range encodings {
			check := func(layout, text string, normal func(string) string) {
				t.Run(name+"/"+encoding+"/"+layout, func(t *testing.T) {
					lines, texts := contents(parse(t, encode(text)))
					if got := strings.Join(lines, "|"); normal(got) != normal(want) {
						t.Errorf("got\n%s\nwant\n%s", got, want)
					}
					for _, value := range texts {
						checkPositions(t, text, value)
					}
				})
			}
			check("as is", fixture(t, name), strings.Clone)
			for layout, change := range layouts {
				check(layout, change(fixture(t, name)), squeeze)
			}
		}
	}
}

func TestValuesMeanWhatWasWritten(t *testing.T) {
	for written, want := range map[string]string{
		"yields: [4]int":                            "yields=[4]int",
		"yields: *Node # a comment":                 "yields=*Node",
		"yields: '*Node'":                           "yields=*Node",
		"yields:\n  []byte":                         "yields=[]byte",
		"yields: !!str int":                         "yields=int",
		"yields: &t []int\nreceives: *t":            "yields=[]int|receives=[]int",
		"yields: <-chan int // not # cut":           "yields=<-chan int // not # cut",
		"yields: int /* not # cut */ # cut":         "yields=int /* not # cut */",
		"yields: struct{ N int `k:\"a #b\"` }":      "yields=struct{ N int `k:\"a #b\"` }",
		"yields:\nreturns: null\nparams: []":        "",
		"doc: !done":                                "doc=!done",
		"doc: &T{X: 1}":                             "doc=&T{X: 1}",
		"doc: it's fine # a comment":                "doc=it's fine",
		"doc: 1e3":                                  "doc=1e3",
		"doc: two\n  lines":                         "doc=two lines",
		"params: ()":                                "",
		"params: a, b int":                          "params=a, b int",
		"params: (f func(int)) // why":              "params=f func(int)",
		"params: (a int), (b int)":                  "params=(a int), (b int)",
		"params: (a int,\n  b int)":                 "params=a int, b int",
		"params: [\n  a []int, # one\n  'b *T',\n]": "params=a []int|params=b *T",
		"params:\n- xs []int\n-\tp *T":              "params=xs []int|params=p *T",
		"state: [s = \"a, #b\", p = P{X: 1, Y: 2}]": `state=s = "a, #b"|state=p = P{X: 1, Y: 2}`,
		"state: r = '#' # a rune":                   "state=r = '#'",
		"state: |\n  \ta int\n  \tb int":            "state=\ta int\n\tb int\n",
		"state:\n  - |\n    \ta int":                "state=\ta int\n",
		"state: |\n  yields: []byte":                "state=yields: []byte\n",
		"state: |\n  a int\n# a comment":            "state=a int\n",
		"env: db, log":                              "env=db|env=log",
		"<<: {yields: int, doc: a}\ndoc: b":         "doc=b|yields=int",
	} {
		text := "generators:\n  - name: G\n" + replacing(`(?m)^`, "    ")(written) + "\n    body: x\n"
		lines, texts := contents(parse(t, text))
		if got := strings.Join(lines[1:len(lines)-1], "|"); got != want {
			t.Errorf("%q gives %q, want %q", written, got, want)
		}
		for _, value := range texts {
			checkPositions(t, text, value)
		}
	}
}

func TestImports(t *testing.T) {
	for _, written := range []string{
		`[io/fs, _ embed, . math]`,
		`["io/fs", _ "embed", '. math']`,
		`io/fs, _ embed, . math`,
		"\n  - io/fs\n  - _ embed\n  - . math",
		"|\n  \"io/fs\" // files, mostly\n  // blank\n  _ \"embed\"\n  . \"math\"",
	} {
		lines, _ := contents(parse(t, "imports: "+written+"\ngenerators: [{name: G, func: F}]"))
		if got, want := strings.Join(lines, "|"), "import=io/fs|alias=_|import=embed|alias=.|import=math|name=G|func=F"; got != want {
			t.Errorf("%q gives %q", written, got)
		}
	}
}

type expected struct {
	line  int
	words string
}

// A refusal is a case of refused.txtar.
type refusal struct {
	name, text string
	want       []expected
}

func refusals(t testing.TB) []refusal {
	var all []refusal
	for _, file := range txtar.Parse([]byte(fixture(t, "refused.txtar"))).Files {
		c := refusal{name: file.Name}
		for line := range strings.Lines(string(file.Data)) {
			if words, ok := strings.CutPrefix(line, "#^"); ok {
				c.want = append(c.want, expected{strings.Count(c.text, "\n"), strings.TrimSpace(words)})
			} else {
				c.text += line
			}
		}
		all = append(all, c)
	}
	return all
}

func checkFindings(t *testing.T, got diag.List, want ...expected) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got\n%v\nwant %v", got, want)
	}
	for i, w := range want {
		if got[i].Pos.Line != w.line || !strings.Contains(got[i:i+1].Error(), w.words) {
			t.Errorf("got %v\nwant %v", got[i:i+1], w)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range refusals(t) {
		t.Run(c.name, func(t *testing.T) {
			for _, encode := range encodings {
				checkFindings(t, refuse(t, encode(c.text)), c.want...)
			}
		})
	}
}

func TestCharactersAndLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 20 {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	nested := func(depth int) string { return "\na: " + strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for name, c := range map[string]struct {
		text string
		want expected
	}{
		"Latin-1":             {"\n# caf\xe9\n", expected{2, "save the spec as UTF-8"}},
		"Latin-1 after a BOM": {"\ufeff\n# caf\xe9\n", expected{2, "save the spec as UTF-8"}},
		"bare UTF-16":         {"a\x00:\x00", expected{1, "save the spec as UTF-8"}},
		"escape":              {"\n\n# \x1b", expected{3, "U+001B"}},
		"line separator":      {"\ndoc: a\u2028b", expected{2, `write \u2028`}},
		"no-break space":      {"generators:\n  - name: G\n\u00a0   func: F\n", expected{3, "U+00A0"}},
		"size":                {strings.Repeat("#", spec.MaxSize+1), expected{1, "the limit is 8 MiB"}},
		"alias bomb":          {bomb, expected{7, "aliases written out"}},
		"nesting":             {nested(spec.MaxNesting), expected{2, "more than 32 deep"}},
		"deep nesting":        {nested(20_000), expected{2, "more than 32 deep"}},
	} {
		t.Run(name, func(t *testing.T) { checkFindings(t, refuse(t, c.text), c.want) })
	}
}

func TestFindingsAreCapped(t *testing.T) {
	findings := refuse(t, "generators:\n"+strings.Repeat("- 1\n", 1000))
	if last := findings[len(findings)-1]; len(findings) != 101 || !strings.Contains(last.Message, "too many") {
		t.Errorf("got %d findings, ending in %v", len(findings), last)
	}
}
