package templates

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// oneLine puts a space in place of each line end and invisible character.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}

// GoComment returns one line that is harmless after "// ".
func GoComment(text string) string {
	parts := strings.Split(text, "\t")
	for i, part := range parts {
		parts[i] = oneLine(part)
	}
	line := strings.Join(parts, "\t")
	// gofmt would take a line of this form for a build constraint.
	if strings.HasPrefix(strings.TrimSpace(line), "+build") {
		line = strings.Replace(line, "+build", `"+build"`, 1)
	}
	return strings.TrimRight(line, " \t")
}

// CComment returns one line that cannot end, nest or continue a comment.
func CComment(text string) string {
	line := oneLine(text)
	for _, pair := range []string{"*/", "/*", "??"} {
		for strings.Contains(line, pair) {
			line = strings.ReplaceAll(line, pair, pair[:1]+" "+pair[1:])
		}
	}
	if line = strings.TrimRight(line, " "); strings.HasSuffix(line, `\`) {
		return line + "."
	}
	return line
}

// CString returns a string literal. Octal escapes end by themselves, and a
// question mark could start a trigraph.
func CString(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\' || b == '?':
			out.WriteString(`\` + string(b))
		case b < ' ' || b > '~':
			fmt.Fprintf(&out, `\%03o`, b)
		default:
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}

var (
	// Mermaid reads a label as Markdown and HTML, and looks for its own
	// "direction LR" and "www." even inside quotes.
	mermaidSyntax = regexp.MustCompile(`[^\pL\pN #/.,()\[\]]|\]\(|direction |www\.|^ *(#|\d+[.)])`)
	dotSyntax     = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)
	// The last branch is what would start a list or underline a heading.
	markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&#$]|^([-+=]|\\d+[.)])")
)

// mermaid returns one line for a label in double quotes.
func mermaid(text string) string {
	return mermaidSyntax.ReplaceAllStringFunc(oneLine(text), func(match string) string {
		runes := []rune(match)
		return fmt.Sprintf("%s#%d;", string(runes[:len(runes)-1]), runes[len(runes)-1])
	})
}

// dot returns one line for a label in double quotes.
func dot(text string) string { return dotSyntax.Replace(oneLine(text)) }

// markdown returns one line for a paragraph, a heading or a table's cell.
func markdown(text string) string {
	return markdownSyntax.ReplaceAllStringFunc(strings.TrimSpace(oneLine(text)), func(match string) string {
		return match[:len(match)-1] + `\` + match[len(match)-1:]
	})
}
