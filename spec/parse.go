package spec

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/duffgen/duffgen/spec/diag"
)

// Suffix ends the name of every spec.
const Suffix = ".duff.yaml"

const (
	// MaxSize is the most bytes in a spec, both as saved and with its aliases
	// written out.
	MaxSize = 8 << 20
	// MaxNesting is how deep a spec's lists and mappings may nest.
	MaxNesting = 32
	// maxFindings keeps a file that is not a spec at all from flooding the screen.
	maxFindings = 100
)

// Parse reads the spec in data; path only names it in positions. The error is
// a sorted diag.List of all that is wrong with the YAML and its structure. The
// Go in it is not checked.
func Parse(path string, data []byte) (*File, error) {
	file := &File{Path: path}
	r := &reader{source: source{path: path}, forms: fileKeys.forms()}
	if r.decodeText(data) {
		if root := r.document(r.shield()); root != nil && r.withinLimits(root) {
			fileKeys.read(r, root, file)
			r.checkNames(file)
		}
	}
	if len(r.findings) > 0 {
		return nil, r.findings.Sorted()
	}
	return file, nil
}

// A reader holds one run of Parse.
type reader struct {
	source
	// forms gives the form of each key's value, wherever the key stands.
	forms map[string]form
	// verbatim maps the start of each value that shield hid from YAML to its end.
	verbatim map[int]int
	findings diag.List
}

func (r *reader) errorf(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	if len(r.findings) == maxFindings {
		r.findings.Addf(pos, "too many mistakes: the rest are not shown")
	}
	if r.gaveUp() {
		return new(diag.Diagnostic)
	}
	return r.findings.Addf(pos, format, args...)
}

func (r *reader) gaveUp() bool { return len(r.findings) > maxFindings }

var maxSizeText = fmt.Sprintf("%d MiB", MaxSize>>20)

// decodeText sets the source, and reports whether YAML can read all of it.
func (r *reader) decodeText(data []byte) bool {
	if len(data) > MaxSize {
		r.errorf(r.start(), "this spec has %d bytes, and the limit is %s", len(data), maxSizeText).
			Notef("split it: a package may have several specs")
		return false
	}
	text, err := diag.Source(data)
	if err != nil {
		r.errorf(r.start(), "this spec is not text: %v", err)
		return false
	}
	r.setText(text)
	index := 0
	for offset, c := range text {
		switch {
		case c == utf8.RuneError && !utf8.ValidString(text[offset:min(offset+utf8.RuneLen(c), len(text))]), c == 0:
			r.errorf(r.pos(index), "the byte %#02x is not UTF-8 text", text[offset]).
				Notef("save the spec as UTF-8")
			return false
		case isUnreadable(c):
			r.errorf(r.pos(index), "a spec cannot hold the invisible character %U", c).
				Notef(`remove it; in a Go string, write \u%04x`, c)
		}
		index++
	}
	return len(r.findings) == 0
}

// isUnreadable reports whether YAML refuses c, or takes it for a line end where
// Go and editors do not.
func isUnreadable(c rune) bool {
	switch c {
	case '\t', '\n':
		return false
	case '\u2028', '\u2029', '\ufeff', '\ufffe', '\uffff':
		return true
	}
	return unicode.IsControl(c)
}
