package randprog

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
)

// library holds the fixed declarations that programs use, a paragraph each. A
// paragraph declares the first marked name in it.
//
//go:embed library.txt
var library string

var markedName = regexp.MustCompile(`\w+` + seedMark)

// libraryFor returns the declarations that text needs.
func libraryFor(text string) string {
	paragraphs := strings.Split(strings.TrimSpace(library), "\n\n")
	var needed []string
	for names := markedName.FindAllString(text, -1); len(names) > 0; names = names[1:] {
		at := slices.IndexFunc(paragraphs, func(p string) bool { return markedName.FindString(p) == names[0] })
		if at >= 0 {
			needed = append(needed, paragraphs[at])
			names = append(names, markedName.FindAllString(paragraphs[at], -1)...)
			paragraphs = slices.Delete(paragraphs, at, at+1)
		}
	}
	return strings.Join(needed, "\n\n")
}
