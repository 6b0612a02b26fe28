package templates

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"
	"unicode/utf8"

	"github.com/duffgen/duffgen/spec/diag"
)

const (
	suffix = ".tmpl"
	// maxFileSize is the most bytes in one template.
	maxFileSize = 1 << 20

	eachSpec      = "spec"
	eachGenerator = "generator"
)

// subfolders are those that a Folder may have.
var subfolders = []string{Go, C, Graph, eachSpec, eachGenerator}

// A Folder is a user's templates. It does not change once it is read.
type Folder struct {
	Outputs []Output
	// Dirs are the folders that were read, or would have been.
	Dirs []string

	// blocks are by target. Outputs and their helpers are blocks of Graph.
	blocks map[string]blocks
	// sources holds each file, by the ParseName of its trees.
	sources map[string]source
	// places are what the calls that watch a template refer to.
	places []place
}

// An Output is a template that adds a file.
type Output struct {
	// Path is that of the template, and Block its name among those of Graph.
	Path, Block string
	// Suffix ends the name of the file.
	Suffix        string
	EachGenerator bool
}

type source struct{ path, text string }

// A place is a byte of one of Folder.sources.
type place struct {
	key    string
	offset parse.Pos
}

// Read parses and checks the templates in dir. Findings are a diag.List.
func Read(dir string) (*Folder, error) {
	r := &reader{Folder: &Folder{blocks: map[string]blocks{Go: {}, C: {}, Graph: {}}, sources: map[string]source{}, Dirs: []string{dir}}}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range subfolders {
		r.Dirs = append(r.Dirs, filepath.Join(dir, name))
	}
	for _, entry := range entries {
		if err := r.readEntry(filepath.Join(dir, entry.Name())); err != nil {
			return nil, err
		}
	}
	if len(r.sources)+len(r.findings) == 0 {
		r.findings.Addf(diag.Pos{File: dir}, "there are no templates here").Notef("%s", layoutNote)
	}
	if len(r.findings) == 0 {
		for target := range r.blocks {
			r.checkNames(target)
		}
	}
	if len(r.findings) > 0 {
		return nil, r.findings.Sorted()
	}
	for _, own := range r.blocks {
		for _, tree := range own {
			r.instrument(tree)
		}
	}
	return r.Folder, nil
}

// Changes reports whether f, which may be nil, has blocks of a target.
func (f *Folder) Changes(target string) bool { return f != nil && len(f.blocks[target]) > 0 }

type reader struct {
	*Folder
	findings diag.List
}

const layoutNote = "overrides are go/*.tmpl, c/*.tmpl and graph/*.tmpl; added outputs are spec/*.tmpl and generator/*.tmpl"

// isLitter reports whether an editor or a file system made the file.
func isLitter(path string) bool { return strings.ContainsAny(filepath.Base(path)[:1], ".#~") }

func isTemplate(path string) bool { return strings.EqualFold(filepath.Ext(path), suffix) }

// readEntry reads a subfolder, and reports any template that is in the wrong place.
func (r *reader) readEntry(path string) error {
	if isLitter(path) {
		return nil
	}
	kind := filepath.Base(path)
	if isTemplate(path) {
		r.findings.Addf(diag.Pos{File: path}, "this template has to be in a subfolder").Notef("%s", layoutNote)
		return nil
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		switch file := filepath.Join(path, entry.Name()); {
		case isLitter(file):
		case entry.IsDir() && slices.Contains(subfolders, kind):
			r.findings.Addf(diag.Pos{File: file}, "templates are not read from a folder inside %s", kind).Notef("%s", layoutNote)
		case !isTemplate(file):
		case !slices.Contains(subfolders, kind):
			suggest(r.findings.Addf(diag.Pos{File: file}, "templates are not read from a folder called %s", kind), kind, subfolders).Notef("%s", layoutNote)
		default:
			if err := r.readFile(file, kind); err != nil {
				return err
			}
		}
	}
	return nil
}

func suggest(finding *diag.Diagnostic, word string, candidates []string) *diag.Diagnostic {
	if nearest := diag.Suggest(word, candidates); nearest != "" {
		finding.Notef("did you mean %q?", nearest)
	}
	return finding
}

func (r *reader) readFile(path, kind string) error {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
		r.findings.Addf(diag.Pos{File: path}, "this template has %d bytes, and the limit is %d MiB", info.Size(), maxFileSize>>20)
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text, err := diag.Source(data)
	if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		r.findings.Addf(diag.Pos{File: path}, "this template is not UTF-8 text")
		return nil
	}
	// text/template puts a tree's name into formats, so the path will not do.
	key := "file " + strconv.Itoa(len(r.sources))
	r.sources[key] = source{path, text}
	parsed, err := template.New(key).Funcs(new(Set).funcs()).Parse(text)
	if err != nil {
		r.findings = append(r.findings, r.explain(err, place{key: key})...)
		return nil
	}
	target := kind
	if kind == eachSpec || kind == eachGenerator {
		name := filepath.Base(path)
		target, r.Outputs = Graph, append(r.Outputs, Output{path, key, name[:len(name)-len(suffix)], kind == eachGenerator})
	}
	for _, t := range parsed.Templates() {
		switch {
		case t != parsed:
			r.define(target, t.Name(), t.Tree)
		case target != kind:
			r.define(target, key, t.Tree)
		case !parse.IsEmptyTree(t.Root):
			stray := t.Root.Nodes[slices.IndexFunc(t.Root.Nodes, func(n parse.Node) bool { return !parse.IsEmptyTree(n) })]
			r.findings.Addf(r.position(place{key, visibleStart(stray)}), "this is outside any define, so it would never be rendered").
				Notef(`put it between {{define "BLOCK"}} and {{end}}; to add a file, put the template in spec or generator`)
		}
	}
	return nil
}

func (r *reader) define(target, name string, tree *parse.Tree) {
	switch earlier := r.blocks[target][name]; {
	case earlier != nil:
		at := r.position(startOf(earlier))
		r.findings.Addf(r.position(startOf(tree)), "%q is already defined, at %s", name, fmt.Sprint(filepath.Base(at.File), ":", at.Line))
	case strings.HasPrefix(name, builtinPrefix):
		r.findings.Addf(r.position(startOf(tree)), "%q cannot be replaced", name).Notef("define %q", strings.TrimPrefix(name, builtinPrefix))
	}
	r.blocks[target][name] = tree
}

func startOf(tree *parse.Tree) place { return place{tree.ParseName, tree.Root.Pos} }

// checkNames reports the calls of blocks that do not exist, and the blocks that
// nothing would render.
func (r *reader) checkNames(target string) {
	own, builtin := r.blocks[target], builtins[target]()
	known := slices.Sorted(maps.Keys(builtin))
	callable := slices.Concat(known, slices.Sorted(maps.Keys(own)))
	for _, name := range known {
		callable = append(callable, builtinPrefix+name)
	}
	used, usedPrefixes := map[string]bool{}, []string{}
	var use func(name string)
	use = func(name string) {
		if used[name] || own[name] == nil {
			return
		}
		used[name] = true
		for _, call := range callsIn(own[name]) {
			if call.computed {
				usedPrefixes = append(usedPrefixes, call.name)
			} else if use(call.name); !slices.Contains(callable, call.name) {
				at := r.position(place{own[name].ParseName, call.at})
				suggest(r.findings.Addf(at, "there is no block %q", call.name), call.name, callable)
			}
		}
	}
	for name, tree := range own {
		if builtin[name] != nil || name == tree.ParseName {
			use(name)
		}
	}
	for i := 0; i < len(usedPrefixes); i++ {
		for name := range own {
			if strings.HasPrefix(name, usedPrefixes[i]) {
				use(name)
			}
		}
	}
	for name, tree := range own {
		if used[name] {
			continue
		}
		finding := suggest(r.findings.Addf(r.position(startOf(tree)), "the %s target has no block %q, and no template calls it", target, name), name, known)
		for _, other := range []string{Go, C, Graph} {
			if builtins[other]()[name] != nil {
				finding.Notef("the %s target has one: move it to the folder %[1]s", other)
			}
		}
	}
}
