package templates

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/spec/diag"
)

// draw renders a small graph with the templates in files, and gives paths from their folder.
func draw(t *testing.T, files map[string]string) (text string, err error) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a: %d")
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	folder, err := Read(dir)
	if err == nil {
		start, end := &Point{ID: "a", Name: "(start)", Kind: "start"}, &Point{ID: "b", Name: "(finished)", Kind: "finished"}
		generator := &Generator{Name: "G", Points: []*Point{start, end}, Transitions: []Transition{{From: start, To: end}}}
		text, err = folder.Set(Graph).Render("dot", &Spec{Generators: []*Generator{generator}})
	}
	if err == nil {
		return text, nil
	}
	if !errors.As(err, new(diag.List)) {
		t.Errorf("not a finding: %v", err)
	}
	return "", errors.New(filepath.ToSlash(strings.ReplaceAll(err.Error(), dir+string(filepath.Separator), "")))
}

func edge(body string) string { return "{{define \"dot.transition\"}}\n" + body + "\n{{end}}\n" }

func TestOverrides(t *testing.T) {
	for name, c := range map[string]struct{ template, want, not string }{
		"wrapper":          {edge(`<{{template "builtin.dot.transition" .}}>`), "<a -> b>", "<<"},
		"empty":            {`{{define "dot.transition"}}{{end}}`, "a [", "->"},
		"only a comment":   {`{{define "dot.transition"}} {{/* none */}} {{end}}`, "a [", "->"},
		"helper":           {edge(`{{include "id" .To | upper}}!`) + `{{define "id"}}{{.ID}}{{end}}`, "B!", "->"},
		"computed helper":  {edge(`{{include (print "to." .To.Kind) .}}`) + `{{define "to.finished"}}the end{{end}}`, "the end", "->"},
		"break, variables": {edge(`{{$n := 0}}{{range until 9}}{{if eq . 3}}{{break}}{{end}}{{$n = add $n .}}{{end}}sum {{$n}}`), "sum 3", "->"},
	} {
		got, err := draw(t, map[string]string{"graph/x.tmpl": c.template})
		if err != nil || !strings.Contains(got, c.want) || strings.Contains(got, c.not) {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}

func TestFilesAsEditorsLeaveThem(t *testing.T) {
	clean := edge("one\ntwo")
	want, err := draw(t, map[string]string{"graph/x.tmpl": clean})
	if err != nil {
		t.Fatal(err)
	}
	got, err := draw(t, map[string]string{
		"graph/x.tmpl":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"graph/x.tmpl~": clean, "graph/.#x.tmpl": clean, "graph/#x.tmpl#": clean, "graph/._x.tmpl": "\x00", "graph/x.tmpl.orig": clean,
		"README.md": "{{", ".git/x.tmpl": "{{", ".DS_Store": "\x00",
	})
	if err != nil || got != want {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for _, c := range []struct{ file, template, at, want string }{
		{"graph/x.tmpl", edge("{{if}}"), ":2: ", "missing value"},
		{"graph/x.tmpl", edge("{{uper .}}"), ":2: ", `did you mean "upper"`},
		{"graph/x.tmpl", edge("{{now}}"), ":2: ", "only some of sprig"},
		{"graph/x.tmpl", edge("é {{.Frm}}"), ":2:5: ", "field Frm"},
		{"graph/x.tmpl", edge(`{{fail "no"}}`), ":2:3: ", "no"},
		{"graph/x.tmpl", edge(`{{import "log"}}`), ":2:3: ", "only the blocks of the go target"},
		{"graph/x.tmpl", edge(`{{template "dot.point" .}}`), ":2:", "in the built-in dot.tmpl"},
		{"graph/x.tmpl", edge(`{{if false}}{{template "dot.pont" .}}{{end}}`), ":2:", `did you mean "dot.point"`},
		{"graph/x.tmpl", edge(`{{include (print "no" "thing") .}}`), ":2:", `no block "nothing"`},
		{"graph/x.tmpl", "\n" + `{{define "dot.pont"}}{{template "dot.pont"}}{{end}}`, ":2:", `did you mean "dot.point"`},
		{"graph/x.tmpl", `{{define "suspension"}}{{end}}`, ":1:", "move it to the folder go"},
		{"graph/x.tmpl", `{{define "builtin.dot"}}{{end}}`, ":1:", "cannot be replaced"},
		{"graph/x.tmpl", edge("") + "\n  stray", ":5:3: ", "outside any define"},
		{"graph/x.tmpl", "\xff", ": ", "not UTF-8"},
		{"x.tmpl", edge(""), ": ", "has to be in a subfolder"},
		{"generators/x.tmpl", "", ": ", `did you mean "generator"`},

		{"graph/x.tmpl", edge(`{{template "dot.transition" .}}`), ":", `put "builtin." before`},
		{"graph/x.tmpl", edge(`{{include "dot.transition" .}}`), ":", "10000 deep"},
		{"graph/x.tmpl", edge(`{{repeat 9999999999 "x"}}`), ":2:", "256 MiB"},
		{"graph/x.tmpl", edge(`{{repeat -1 "x"}}`), ":2:", "negative"},
		{"graph/x.tmpl", edge(`{{indent 9999999999 "x"}}`), ":2:", "256 MiB"},
		{"graph/x.tmpl", edge(`{{until 9999999999}}`), ":2:", "1048576 items"},
		{"graph/x.tmpl", edge(`{{untilStep 0 -9999999999 -1}}`), ":2:", "1048576 items"},
		{"graph/x.tmpl", edge(`{{$l := list 1}}{{range 99}}{{$l = concat $l $l}}{{end}}`), ":2:", "1048576 items"},
		{"graph/x.tmpl", edge(`{{range 999999999999}}{{end}}`), ":2:", "2000000 steps"},
	} {
		_, err := draw(t, map[string]string{c.file: c.template})
		if err == nil || !strings.HasPrefix(err.Error(), c.file+c.at) || !strings.Contains(err.Error(), c.want) || len(err.Error()) > 400 {
			t.Errorf("%q: got %.500v\nwant %s%s and %q", c.template, err, c.file, c.at, c.want)
		}
	}
	if _, err := draw(t, map[string]string{"graph/a.tmpl": edge("a"), "graph/b.tmpl": edge("b")}); err == nil || !strings.Contains(err.Error(), "already defined, at a.tmpl:1") {
		t.Errorf("two overrides of one block: %v", err)
	}
}
