package templates

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
	"unicode/utf8"

	"github.com/duffgen/duffgen/spec/diag"
)

// text/template gives the place of an error only in its message.
var (
	errorMessage = regexp.MustCompile(`(?s)^template: (.*?):(\d+)(?::(\d+))?: (?:executing ".*?" at <.*?>: )?(?:error calling _\w+: )?(.*)`)
	unknownFunc  = regexp.MustCompile(`^function "(.*)" not defined`)
)

func (f *Folder) position(at place) diag.Pos {
	before := f.sources[at.key].text[:at.offset]
	return diag.Pos{File: f.sources[at.key].path, Line: 1 + strings.Count(before, "\n"), Col: 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])}
}

// explain turns an error of text/template into a finding. near is the latest
// place in the user's templates, for an error that has none there.
func (f *Folder) explain(err error, near place) (findings diag.List) {
	match := errorMessage.FindStringSubmatch(err.Error())
	if match == nil {
		findings.Addf(f.position(near), "%v", err)
		return findings
	}
	file, column, message := match[1], match[3], match[4]
	line, _ := strconv.Atoi(match[2])
	message = strings.Replace(message, "started at "+file+":", "started at line ", 1)
	switch source, own := f.sources[file]; {
	case column == "":
		finding := findings.Addf(diag.Pos{File: f.sources[near.key].path, Line: line}, "%s", message)
		if name := unknownFunc.FindStringSubmatch(message); name != nil && sprigFuncs()[name[1]] != nil {
			finding.Notef("only some of sprig's functions are offered, so that the same input gives the same output")
		} else if name != nil {
			suggest(finding, name[1], slices.Sorted(maps.Keys(new(Set).funcs())))
		}
	case own:
		offset, _ := strconv.Atoi(column)
		for _, earlier := range strings.SplitAfterN(source.text, "\n", line)[:line-1] {
			offset += len(earlier)
		}
		findings.Addf(f.position(place{file, parse.Pos(offset)}), "%s", message)
	default:
		findings.Addf(f.position(near), "%s", message).Notef("in the built-in %s:%d, which this calls", file, line)
	}
	return findings
}

// BlameGo explains why the Go that render makes with s does not parse, at the
// last piece of a user's template before the fault. It returns nil if there is none.
func (s *Set) BlameGo(render func() string) error {
	if s.folder == nil {
		return nil
	}
	text := render()
	_, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	var faults scanner.ErrorList
	if !errors.As(err, &faults) {
		return nil
	}
	// They are sorted by the positions that //line directives give them.
	fault := slices.MinFunc(faults, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })

	s.watch.marks = true
	pieces := strings.Split(render(), markEnd)
	s.watch.marks = false
	blamed, offset := -1, len(pieces[0])
	for i := 1; i+1 < len(pieces) && (offset <= fault.Pos.Offset || blamed < 0); i += 2 {
		index, err := strconv.Atoi(pieces[i])
		if err == nil && index < len(s.folder.places) && (blamed < 0 || strings.TrimSpace(pieces[i+1]) != "") {
			blamed = index
		}
		offset += len(pieces[i+1])
	}
	if blamed < 0 {
		return nil
	}
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:fault.Pos.Offset], '\n')+1:], "\n")
	var findings diag.List
	findings.Addf(s.folder.position(s.folder.places[blamed]), "the Go that is rendered here, or soon after, does not parse: %s", fault.Msg).
		Notef("the rendered line is: %.200s", strings.TrimSpace(line))
	return findings
}

// Where returns the start of the user's block of that name.
func (f *Folder) Where(target, name string) diag.Pos {
	if tree := f.blocks[target][name]; tree != nil {
		return f.position(startOf(tree))
	}
	return diag.Pos{File: f.Dirs[0]}
}
