package diag

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// excerptWidth is the most code points of a source line that are shown.
const excerptWidth = 160

// Sorted returns the findings in order of position, each once. Those at one
// position keep their order.
func (l List) Sorted() List {
	type identity struct {
		pos            Pos
		message, notes string
	}
	var sorted List
	seen := map[identity]bool{}
	for _, d := range l {
		if id := (identity{d.Pos, d.Message, strings.Join(d.Notes, "\n")}); !seen[id] {
			seen[id] = true
			sorted = append(sorted, d)
		}
	}
	slices.SortStableFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line), cmp.Compare(a.Pos.Col, b.Pos.Col))
	})
	return sorted
}

// Render prints each finding as file:line:col: message, with the file relative
// to dir, then its source line with a caret, then its notes. The source line is
// left out where the file cannot be read.
func (l List) Render(w io.Writer, dir string) error {
	var out strings.Builder
	sources := map[string][]string{}
	for _, d := range l {
		shown := d.Pos
		if relative, err := filepath.Rel(dir, shown.File); err == nil && filepath.IsAbs(shown.File) {
			shown.File = relative
		}
		out.WriteString(strings.ReplaceAll(heading(shown, d.Message), "\n", "\n    ") + "\n")
		if d.Pos.Line > 0 {
			if _, read := sources[d.Pos.File]; !read {
				sources[d.Pos.File] = readLines(d.Pos.File)
			}
			if lines := sources[d.Pos.File]; d.Pos.Line <= len(lines) {
				out.WriteString(excerpt(lines[d.Pos.Line-1], d.Pos))
			}
		}
		for _, note := range d.Notes {
			out.WriteString("    " + strings.ReplaceAll(note, "\n", "\n    ") + "\n")
		}
	}
	_, err := io.WriteString(w, strings.Map(harmless, out.String()))
	return err
}

func readLines(path string) []string {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	text, err := Source(data)
	if err != nil {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// excerpt shows the part of line around pos.
func excerpt(line string, pos Pos) string {
	text := []rune(strings.TrimRight(line, " \t"))
	caret := min(max(pos.Col-1, 0), len(text))
	if skip := caret - excerptWidth/2; len(text) > excerptWidth && skip > 0 {
		text, caret = text[skip:], caret-skip
		text[0] = '…'
	}
	if len(text) > excerptWidth {
		text = append(text[:excerptWidth], '…')
	}
	gutter := fmt.Sprintf("%5d", pos.Line)
	shown := fmt.Sprintf("%s | %s\n", gutter, string(text))
	if pos.Col == 0 {
		return shown
	}
	return shown + fmt.Sprintf("%*s | %s^\n", len(gutter), "", blanks(text[:caret]))
}

// blanks returns white space as wide on a terminal as text.
func blanks(text []rune) string {
	var out strings.Builder
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case r == '\t':
			out.WriteByte('\t')
		case unicode.In(r, unicode.Mn, unicode.Me):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			out.WriteString("  ")
		default:
			out.WriteByte(' ')
		}
	}
	return out.String()
}

// harmless replaces what a terminal would obey instead of showing.
func harmless(r rune) rune {
	if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
		return unicode.ReplacementChar
	}
	return r
}
