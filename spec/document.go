package spec

import (
	"errors"
	"io"
	"regexp"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"
)

// documents returns the first two documents that are not empty.
func documents(text string) ([]*yaml.Node, error) {
	var found []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); len(found) < 2; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if !isNull(document.Content[0]) {
			found = append(found, &document)
		}
	}
	return found, nil
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// document returns the root of the one document in text, or nil.
func (r *reader) document(text string) *yaml.Node {
	found, err := documents(text)
	switch {
	case err != nil:
		r.reportSyntax(text, err)
		return nil
	case len(found) == 0:
		r.errorf(r.start(), "this spec is empty").Notef("it needs generators:, a list of generators")
		return nil
	case len(found) > 1:
		r.errorf(r.nodePos(found[1]), "a second YAML document starts here, and a spec is one").
			Notef("put all generators in one list, or move these to a spec of their own")
	}
	return found[0].Content[0]
}

var libraryPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

const quoteAdvice = "put the text in single quotes, or in a block after |"

// syntaxAdvice gives the usual causes of the library's complaints.
var syntaxAdvice = []struct{ problem, advice string }{
	{"mapping values", `line a key up with the keys beside it; if this is text with ": " in it, ` + quoteAdvice},
	{"expected key", "line this up with the keys beside it; if it is text, " + quoteAdvice},
	{"expected '-'", "line an item up with the other items, and a key with the first key of its item"},
	{"expected ':'", `write a key as "name: value", with a space after the colon`},
	{"expected ','", "close the bracket; if it is part of Go text, " + quoteAdvice},
	{"end of stream", "close the quote"},
	{"escape", "in double quotes YAML reads backslashes itself: " + quoteAdvice},
	{"unknown anchor", "YAML reads * as an alias; if it is Go, " + quoteAdvice},
	{"", "if this is text, " + quoteAdvice},
}

// reportSyntax finds the line itself, since the library names a wrong one or
// none: it is the first after which the text fails in the same way.
func (r *reader) reportSyntax(text string, err error) {
	lines := strings.SplitAfter(text, "\n")
	start := r.lineStarts[sort.Search(len(lines)-1, func(i int) bool {
		_, failure := documents(strings.Join(lines[:i+1], ""))
		return failure != nil && failure.Error() == err.Error()
	})]
	first := r.skip(start, " ")
	problem := libraryPrefix.ReplaceAllString(err.Error(), "")
	switch {
	case strings.Contains(problem, "max depth"):
		r.reportNesting(first)
	case r.char(first) == '\t':
		r.errorf(r.pos(first), "a tab stands where YAML needs spaces").Notef("indent keys and items with spaces")
	default:
		for _, known := range syntaxAdvice {
			if strings.Contains(problem, known.problem) {
				r.errorf(r.pos(first), "this is not valid YAML: %s", problem).Notef("%s", known.advice)
				return
			}
		}
	}
}

func (r *reader) reportNesting(i int) {
	r.errorf(r.pos(i), "lists and mappings nest more than %d deep", MaxNesting)
}

// An extent is the size of a node with its aliases written out.
type extent struct{ size, depth int }

// A survey measures a document in one pass, without following aliases.
type survey struct {
	*reader
	total    int
	anchored map[*yaml.Node]extent
	aliased  map[*yaml.Node]bool
}

// withinLimits reports whether root is safe to walk. It also refuses the tags
// and anchors that swallow the start of a text.
func (r *reader) withinLimits(root *yaml.Node) bool {
	s := survey{reader: r, anchored: map[*yaml.Node]extent{}, aliased: map[*yaml.Node]bool{}}
	if _, ok := s.measure(root, 0); !ok {
		return false
	}
	var unused []*yaml.Node
	for n := range s.anchored {
		if n.Kind == yaml.ScalarNode && n.Style == 0 && !s.aliased[n] {
			unused = append(unused, n)
		}
	}
	sort.Slice(unused, func(i, j int) bool { return r.index(unused[i]) < r.index(unused[j]) })
	for _, n := range unused {
		r.errorf(r.nodePos(n), "YAML reads &%s as an anchor, and no alias uses it", n.Anchor).
			Notef("remove it; if it is part of the text, %s", quoteAdvice)
	}
	return true
}

// measure returns how deep n nests. Above it are the given number of levels.
func (s *survey) measure(n *yaml.Node, above int) (depth int, ok bool) {
	before := s.total
	switch n.Kind {
	case yaml.AliasNode:
		target, complete := s.anchored[n.Alias]
		if !complete {
			s.errorf(s.nodePos(n), "the alias *%s stands inside what it refers to", n.Value)
			return 0, false
		}
		s.aliased[n.Alias] = true
		s.total, depth = s.total+target.size, target.depth
	case yaml.ScalarNode:
		s.total += len(n.Value) + 1
	default:
		s.total, depth = s.total+1, 1
	}
	if above+depth > MaxNesting {
		s.reportNesting(s.index(n))
		return 0, false
	}
	if n.Kind == yaml.AliasNode && s.total > MaxSize {
		s.errorf(s.nodePos(n), "with its aliases written out, this spec is over the limit of %s", maxSizeText)
		return 0, false
	}
	if s.losesBang(n) {
		s.errorf(s.nodePos(n), "YAML reads ! as the start of a tag, and drops it").Notef(quoteAdvice)
	}
	for _, child := range n.Content {
		below, ok := s.measure(child, above+1)
		if !ok {
			return 0, false
		}
		depth = max(depth, below+1)
	}
	if n.Anchor != "" {
		s.anchored[n] = extent{s.total - before, depth}
	}
	return depth, true
}

// losesBang reports whether n has a tag that is not one of YAML's own.
func (s *survey) losesBang(n *yaml.Node) bool {
	if n.Style&yaml.TaggedStyle != 0 {
		return !strings.HasPrefix(n.Tag, "!!")
	}
	// A lone ! leaves no trace in the node.
	_, hidden := s.verbatim[s.index(n)]
	return n.Kind == yaml.ScalarNode && s.char(s.index(n)) == '!' && !hidden
}
