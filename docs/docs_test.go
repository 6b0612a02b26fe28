// Package docs_test holds the manual to the code: what a page shows is quoted
// from a tested file, and what it links to exists.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var repo = os.DirFS("..")

// quotedFrom gives, for each language of code, the kinds of file that it is
// quoted from. Specs hold Go, and script tests hold anything.
var quotedFrom = map[string][]string{
	"go":   {".go", ".yaml", ".txtar"},
	"yaml": {".yaml", ".txtar"},
	"c":    {".c", ".h", ".txtar"},

	"gotemplate": {".tmpl"},
}

func TestCodeIsQuotedFromTestedFiles(t *testing.T) {
	sources := map[string][][]string{}
	for _, name := range files(t, ".go", ".yaml", ".c", ".h", ".txtar", ".tmpl") {
		sources[path.Ext(name)] = append(sources[path.Ext(name)], linesOf(t, name))
	}
	for _, p := range pages(t) {
		for _, b := range p.blocks {
			kinds, isCode := quotedFrom[b.language]
			found := slices.ContainsFunc(kinds, func(kind string) bool {
				return slices.ContainsFunc(sources[kind], b.isQuoteOf)
			})
			switch {
			case b.language == "":
				t.Errorf("%s:%d: name the block's language, or call it text", p.name, b.line)
			case isCode && !found:
				t.Errorf("%s:%d: no tested file has these lines; quote an example, or add them to testdata/script/manual.txtar", p.name, b.line)
			}
		}
	}
}

// The script runs the tutorial's commands in the same order, and checks what it says they print.
func TestTutorialIsItsScript(t *testing.T) {
	script := linesOf(t, "testdata/script/tutorial.txtar")
	rest := script
	for _, b := range readPage(t, "docs/tutorial.md").blocks {
		if b.language != "sh" {
			if !b.isQuoteOf(script) {
				t.Errorf("docs/tutorial.md:%d: the script does not have these lines", b.line)
			}
			continue
		}
		for _, line := range b.lines {
			command, _, _ := strings.Cut(line, "  #")
			command = strings.TrimSpace(command)
			at := slices.IndexFunc(rest, func(step string) bool {
				return strings.TrimPrefix(strings.TrimPrefix(step, "! "), "exec ") == command
			})
			if at < 0 {
				t.Fatalf("docs/tutorial.md:%d: the script does not go on to run %q", b.line, command)
			}
			rest = rest[at+1:]
		}
	}
}

func TestLinksResolve(t *testing.T) {
	all := pages(t)
	for _, p := range all {
		for _, l := range p.links {
			file, anchor, _ := strings.Cut(l.target, "#")
			target := p.name
			if file != "" {
				target = path.Join(path.Dir(p.name), file)
			}
			if _, err := fs.Stat(repo, target); err != nil {
				t.Errorf("%s:%d: %v", p.name, l.line, err)
			} else if anchor != "" && !slices.ContainsFunc(all, func(to page) bool { return to.name == target && to.anchors[anchor] }) {
				t.Errorf("%s:%d: %s has no heading #%s", p.name, l.line, target, anchor)
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	readme := readPage(t, "README.md")
	for _, p := range pages(t) {
		if path.Dir(p.name) == "docs" && !slices.ContainsFunc(readme.links, func(l link) bool { return l.target == p.name }) {
			t.Errorf("README.md does not link to %s", p.name)
		}
	}
}

func TestQuotesKeepTheirShape(t *testing.T) {
	source := []string{"a:", "  b:", "", "    c: 1", "  d: 2"}
	for quote, want := range map[string]bool{
		"b:\n\n  c: 1":           true,
		"      c: 1\n    d: 2":   true,
		"b:\n\nc: 1":             false,
		"b:\n  c: 1":             false,
		"c:":                     false,
		"d: 2\ne: 3":             false,
		"a:\n  b:\n\n    c: 100": false,
	} {
		if got := (block{lines: strings.Split(quote, "\n")}).isQuoteOf(source); got != want {
			t.Errorf("%q: got %t", quote, got)
		}
	}
}

type page struct {
	name    string
	blocks  []block
	links   []link
	anchors map[string]bool
}

type block struct {
	language string
	line     int
	lines    []string
}

type link struct {
	target string
	line   int
}

// isQuoteOf reports whether source has b's lines in a row, all indented alike.
func (b block) isQuoteOf(source []string) bool {
	if len(b.lines) == 0 {
		return false
	}
	first, want := strings.TrimSpace(b.lines[0]), dedent(b.lines)
	for i := 0; i+len(want) <= len(source); i++ {
		if strings.TrimSpace(source[i]) == first && slices.Equal(dedent(source[i:i+len(want)]), want) {
			return true
		}
	}
	return false
}

func dedent(lines []string) []string {
	var indents []int
	for _, line := range lines {
		if line != "" {
			indents = append(indents, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	out := slices.Clone(lines)
	for i, line := range out {
		if line != "" {
			out[i] = line[slices.Min(indents):]
		}
	}
	return out
}

var (
	fence       = regexp.MustCompile("^\\s*(```+)(\\S*)")
	heading     = regexp.MustCompile(`^#+ +(.*)`)
	codeSpan    = regexp.MustCompile("`[^`]*`")
	linkTarget  = regexp.MustCompile(`\]\(([^)\s:]+)\)`) // with a colon it is a URL
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func readPage(t *testing.T, name string) page {
	p := page{name: name, anchors: map[string]bool{}}
	open := "" // the fence of the block that the line is in
	for i, line := range linesOf(t, name) {
		switch mark := fence.FindStringSubmatch(line); {
		case open != "" && strings.TrimSpace(line) == open:
			open = ""
		case open != "":
			last := &p.blocks[len(p.blocks)-1]
			last.lines = append(last.lines, line)
		case mark != nil:
			open, p.blocks = mark[1], append(p.blocks, block{language: mark[2], line: i + 1})
		case heading.MatchString(line):
			p.addAnchor(heading.FindStringSubmatch(line)[1])
		default:
			for _, match := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(line, ""), -1) {
				p.links = append(p.links, link{match[1], i + 1})
			}
		}
	}
	if open != "" {
		t.Errorf("%s ends inside a block", name)
	}
	return p
}

// addAnchor names a heading as GitHub does.
func (p *page) addAnchor(title string) {
	plain := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
	anchor := plain
	for n := 1; p.anchors[anchor]; n++ {
		anchor = plain + "-" + strconv.Itoa(n)
	}
	p.anchors[anchor] = true
}

// pages are those at the top, those under docs and the list of examples.
func pages(t *testing.T) (all []page) {
	for _, name := range files(t, ".md") {
		if slices.Contains([]string{".", "docs", "examples"}, path.Dir(name)) {
			all = append(all, readPage(t, name))
		}
	}
	return all
}

// files lists the repository's files of some kinds, without hidden folders and this test.
func files(t *testing.T, extensions ...string) (names []string) {
	err := fs.WalkDir(repo, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && name != "docs/docs_test.go" && slices.Contains(extensions, path.Ext(name)):
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func linesOf(t *testing.T, name string) []string {
	data, err := fs.ReadFile(repo, name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n")
}
