package gen

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Each line tries to end a comment, a string or a label, and to leave INJECTED as code.
var awkwardDoc = strings.Join([]string{
	"*/ INJECTED /*", `trailing \`, "INJECTED", "trigraph ??/", "*??/", "/ INJECTED", "cr\rINJECTED", "ls\u2028INJECTED", "nel\u0085INJECTED",
	"bom\ufeff nul\x00 INJECTED", "go:generate INJECTED", "//go:build INJECTED", "line INJECTED:1", "//line :own:1", "+build INJECTED", "#line OWN",
	"<script>INJECTED</script> | [a](b) ``` # %% -->",
}, "\n")

const (
	awkwardTag = `"]<b>%%;&lt;\l*/`
	awkwardRaw = "a\n\n\n//line :own:1\n#line OWN\nb"
)

func generateAwkward(t *testing.T) (files map[string]string, described Description) {
	t.Helper()
	page, err := os.ReadFile("../examples/templates/pages/templates/generator/md.tmpl")
	if err != nil {
		t.Fatal(err)
	}
	name := "a 1 #%d [é] ``+build.duff.yaml"
	if runtime.GOOS != "windows" {
		name = `a:1 "*??<b>--> \.duff.yaml`
	}
	result, err := generateTree(t, Config{Describe: true}, map[string]string{"own/generator/md.tmpl": string(page), name: fmt.Sprintf(`package: m
templates: own
declarations: %q
generators:
  - name: Plain
    targets: [go, c]
    doc: %q
    yields: string
    body: %q
  - name: end
    params: %q
    yields: int
    body: "end: yield(1); subgraph: yield(2); println(direction, tagged.N)"
`, "type TB int\nconst raw = `"+awkwardRaw+"`", awkwardDoc, "yield(raw); yield("+strconv.Quote(awkwardDoc)+")",
		"(direction TB, tagged struct{ N int `"+awkwardTag+"` })")})
	if err != nil {
		t.Fatal(err)
	}
	files = map[string]string{}
	for _, file := range result.Files {
		files[filepath.Base(file.Path)] = string(file.Content)
	}
	return files, result.Descriptions[0]
}

func TestTextStaysText(t *testing.T) {
	files, described := generateAwkward(t)
	stem := strings.TrimSuffix(described.File, ".duff.yaml") + "_duff."
	t.Run("Go", func(t *testing.T) { checkGoText(t, files[stem+"go"], described.File, stem+"go") })
	t.Run("C", func(t *testing.T) { checkCText(t, files) })

	saved := described.Generators[1].Points[1].Saved
	want := []string{saved[0].Name + " " + saved[0].Type, saved[1].Name + " " + saved[1].Type}
	if !strings.Contains(want[1], strconv.Quote(awkwardTag)) {
		t.Fatalf("the variables are %q", want)
	}
	t.Run("Mermaid", func(t *testing.T) {
		text, err := described.Draw("mermaid")
		label := regexp.MustCompile(`(?m)^ *g1p1\["<b>end</b> <i>yield</i><br>([^"<>&%*\\]*)<br>([^"<>&%*\\]*)"\]$`).FindStringSubmatch(text)
		if err != nil || label == nil || strings.Contains(text, "direction TB") {
			t.Fatalf("%v\n%s", err, text)
		}
		for i, line := range label[1:] {
			if got := html.UnescapeString(regexp.MustCompile(`#\d+;`).ReplaceAllString(line, "&$0")); got != want[i] {
				t.Errorf("got %q, want %q", got, want[i])
			}
		}
	})
	t.Run("DOT", func(t *testing.T) {
		text, err := described.Draw("dot")
		if _, missing := exec.LookPath("dot"); err != nil {
			t.Fatal(err)
		} else if missing != nil {
			t.Skip("needs Graphviz")
		}
		dot := exec.Command("dot", "-Tsvg")
		dot.Stdin = strings.NewReader(text)
		picture, err := dot.CombinedOutput()
		if err != nil || !strings.Contains(html.UnescapeString(string(picture)), ">"+want[1]+"</text>") {
			t.Errorf("%v\n%s", err, picture)
		}
	})
	t.Run("Markdown", func(t *testing.T) {
		for _, name := range []string{"Plain", "end"} {
			prose, _, _ := strings.Cut(files[stem+name+".md"], "\n```mermaid\n")
			notice, prose, _ := strings.Cut(prose, "\n")
			unescaped := regexp.MustCompile(`\\[[:punct:]]`).ReplaceAllString(prose, "")
			if strings.Count(notice, ">") != 1 || strings.ContainsAny(unescaped, "<>[]`*&\\\r\x00\u2028") || !strings.HasPrefix(prose, "\n# "+name+"\n") {
				t.Errorf("%s\n%s", notice, prose)
			}
		}
	})
}

func checkGoText(t *testing.T, text string, ownFiles ...string) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	var literals []string
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if from := fset.Position(n.Pos()).Filename; n.Name == "INJECTED" || from != "" && !slices.Contains(ownFiles, from) {
				t.Errorf("%s is at %s", n.Name, fset.Position(n.Pos()))
			}
		case *ast.Comment:
			if strings.Contains(n.Text, "INJECTED") && !strings.HasPrefix(n.Text, "// ") || strings.HasPrefix(n.Text, "// +build") {
				t.Errorf("a directive: %s", n.Text)
			}
		case *ast.BasicLit:
			value, _ := strconv.Unquote(n.Value)
			literals = append(literals, value)
		case *ast.ValueSpec:
			if n.Names[0].Name == "raw" && n.Values[0].(*ast.BasicLit).Value != "`"+awkwardRaw+"`" {
				t.Errorf("the raw string became %s", n.Values[0].(*ast.BasicLit).Value)
			}
		}
		return true
	})
	if !ast.IsGenerated(file) || !slices.Contains(literals, awkwardDoc) {
		t.Errorf("the header or a string is lost:\n%s", text)
	}
}

func checkCText(t *testing.T, files map[string]string) {
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("needs gcc")
	}
	tree := map[string]string{}
	for name, text := range files {
		if isC(name) {
			tree[name] = text
		}
		if filepath.Ext(name) == ".c" {
			tree["main.c"] = `#include <stdio.h>
#include "` + name + `"
int main(void) {
    plain g;
    duff_string item;
    plain_init(&g);
    while (plain_next(&g, &item) == DUFF_YIELD) fwrite(item.at, 1, item.len, stdout);
    return 0;
}
`
		}
	}
	dir := writeTree(t, tree)
	program := filepath.Join(dir, "main.exe")
	if out, err := exec.Command("gcc", "-std=c99", "-Wall", "-Werror", "-o", program, filepath.Join(dir, "main.c")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if out, err := exec.Command(program).Output(); err != nil || !bytes.Equal(out, []byte(awkwardRaw+awkwardDoc)) {
		t.Errorf("%v: %q", err, out)
	}
}

func TestSpecNameThatWouldEndALine(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such names")
	}
	for _, name := range []string{"a\nb", "a\rb", "a\u2028b", "a\ufeffb"} {
		_, err := generateTree(t, Config{}, map[string]string{name + ".duff.yaml": "package: m\n" + countSpec("A")})
		if err == nil || !strings.Contains(err.Error(), "a //line directive cannot hold") {
			t.Errorf("%q: %v", name, err)
		}
	}
}
