package spec_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/tools/txtar"
	"gopkg.in/yaml.v3"

	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// beyondSchemas matches the findings that docs/spec.md says a schema cannot express.
var beyondSchemas = regexp.MustCompile(`is declared twice|one pair of brackets|takes the quotes off`)

// A referee gives a document to both Parse and the schema.
type referee struct {
	*testing.T
	schema            *jsonschema.Schema
	accepted, refused int
}

func (r *referee) compare(name string, document any) {
	r.Helper()
	// As JSON, no part of it can be taken for unquoted Go.
	text, err := json.Marshal(document)
	if err != nil {
		r.Fatal(err)
	}
	_, err = spec.Parse(path, text)
	var findings diag.List
	errors.As(err, &findings)
	switch invalid := r.schema.Validate(document); {
	case err == nil && invalid == nil:
		r.accepted++
	case err != nil && invalid != nil:
		r.refused++
	case err == nil || slices.ContainsFunc(findings, func(d diag.Diagnostic) bool { return !beyondSchemas.MatchString(d.Message) }):
		r.Fatalf("%s:\n%.1000s\nParse: %v\nschema: %v", name, text, err, invalid)
	}
}

// sawBoth fails a test whose documents were nearly all of one kind.
func (r *referee) sawBoth() {
	r.Logf("%d accepted, %d refused", r.accepted, r.refused)
	if 10*min(r.accepted, r.refused) < r.accepted+r.refused || r.accepted == 0 {
		r.Error("the documents are too alike")
	}
}

// repoSpecs returns each spec of the repository, those in archives too, as plain YAML reads it.
func repoSpecs(t *testing.T) map[string]any {
	repo, specs := os.DirFS(".."), map[string]any{}
	err := fs.WalkDir(repo, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".yaml") && !strings.HasSuffix(name, ".txtar") {
			if err == nil && name != "." && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
				return fs.SkipDir
			}
			return err
		}
		data, err := fs.ReadFile(repo, name)
		for _, file := range append(txtar.Parse(data).Files, txtar.File{Name: name, Data: data}) {
			var document map[string]any
			if strings.HasSuffix(file.Name, ".yaml") && yaml.Unmarshal(file.Data, &document) == nil {
				specs[name+":"+file.Name] = document
			}
		}
		return err
	})
	if err != nil || len(specs) < 100 {
		t.Fatalf("%d specs, %v", len(specs), err)
	}
	return specs
}

// oddValues are of every type, and on both sides of each pattern.
func oddValues() []any {
	values := []any{
		nil, true, false, 0, 1, -1, 1<<31 - 1, 1 << 31, 1.5,
		[]any{}, []any{nil}, []any{1}, []any{true}, []any{"a", "b"}, []any{"go", "c"}, []any{"a", "if"}, []any{[]any{"a"}},
		map[string]any{}, map[string]any{"a": "b"}, map[string]any{"a": "opaque"}, map[string]any{"a b": "c"},
		map[string]any{"if": "c"}, map[string]any{"a": nil}, map[string]any{"a": 1}, map[string]any{"a": []any{}},
		[]any{map[string]any{"name": "f", "body": "x"}}, []any{map[string]any{"name": "f"}}, []any{map[string]any{"from": 1}},
	}
	for text := range strings.SplitSeq("|word|é_1|1a|_|func|iffy|a b|a b c|if x|. x|_ x|a, b|,a,,b,|a, type|a\nb\n|a // if, 1|// 1\na|a//b|"+
		"T.f|T.if|_.f|T.f.g|G[T]|G[]|G[T|if[T]|go|go, c|go c|rust|loops|opaque|true|1", "|") {
		values = append(values, text)
	}
	return values
}

func TestSchemaAgreesWithParseOnEveryKey(t *testing.T) {
	r := &referee{T: t, schema: compileSchema(t)}
	// least gives the smallest item of each list of mappings.
	least := map[string]map[string]any{
		"generators": {"name": "G", "body": "x"},
		"lexers":     {"name": "L", "rules": []any{map[string]any{"match": "x"}}},
		"rules":      {"match": "x"},
		"fragments":  {"name": "f", "body": "x"},
		"codecs":     {"type": "T", "as": "int", "save": "v", "load": "v"},
		"migrate":    {"from": "v1"},
	}
	for at := range keysOf(r.schema, "", map[string]*jsonschema.Schema{}) {
		for _, value := range oddValues() {
			root := map[string]any{"generators": []any{map[string]any{"name": "H", "func": "F"}}}
			steps, inner := strings.Split(at, "/")[1:], root
			for _, step := range steps[:len(steps)-1] {
				item := maps.Clone(least[step])
				inner[step], inner = []any{item}, item
			}
			inner[steps[len(steps)-1]] = value
			r.compare(at, root)
		}
	}
	r.sawBoth()
}

func TestSchemaAgreesWithParseOnTheRepositoryAndItsMutants(t *testing.T) {
	r := &referee{T: t, schema: compileSchema(t)}
	var keys []string
	for _, at := range slices.Sorted(maps.Keys(keysOf(r.schema, "", map[string]*jsonschema.Schema{}))) {
		keys = append(keys, at[strings.LastIndex(at, "/")+1:])
	}
	for name, document := range repoSpecs(t) {
		r.compare(name, document)
		for seed := range uint64(8) {
			m := mutator{rand.New(rand.NewPCG(seed, uint64(len(name)))), keys, oddValues()}
			r.compare(fmt.Sprint(name, " with seed ", seed), m.mutant(document))
		}
	}
	r.sawBoth()
}

type mutator struct {
	*rand.Rand
	keys   []string
	values []any
}

// mutant returns a copy of value with one change, at any depth.
func (m mutator) mutant(value any) any {
	odd := m.values[m.IntN(len(m.values))]
	switch value := value.(type) {
	case []any:
		if len(value) > 0 && m.IntN(8) > 0 {
			items, i := slices.Clone(value), m.IntN(len(value))
			items[i] = m.mutant(items[i])
			return items
		}
	case map[string]any:
		if len(value) == 0 {
			break
		}
		entries := maps.Clone(value)
		key, other := slices.Sorted(maps.Keys(value))[m.IntN(len(value))], m.keys[m.IntN(len(m.keys))]
		switch m.IntN(8) {
		case 0:
			delete(entries, key)
		case 1:
			entries[other] = odd
		case 2:
			delete(entries, key)
			entries[other] = value[key]
		default:
			entries[key] = m.mutant(value[key])
		}
		return entries
	}
	return odd
}
