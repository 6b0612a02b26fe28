// Package scaffold plans what a module needs around its specs: a first spec,
// the schema for editors, and a private copy of the runtime. It writes nothing.
package scaffold

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
	"unicode"

	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/internal/atomicfile"
	"github.com/duffgen/duffgen/spec"
)

// schemaFile stands beside a new spec, so that editors need no network.
const schemaFile = "duff.schema.json"

var (
	//go:embed starter.tmpl
	starterText string
	starter     = template.Must(template.New("starter").Parse(starterText))

	validName = regexp.MustCompile(`^[\p{Lu}\p{Ll}][\p{L}\p{Nd}_-]*$`)
)

// Init plans a working spec called name, which may start with a folder. The
// spec is the plan's first file. No file that exists is changed.
func Init(ctx context.Context, name string) (atomicfile.Plan, error) {
	name = strings.TrimSuffix(name, spec.Suffix)
	_, base := filepath.Split(name)
	if !validName.MatchString(base) {
		return nil, fmt.Errorf("%q cannot name a spec: start with a letter, and use letters, digits, - and _", base)
	}
	path, err := filepath.Abs(name + spec.Suffix)
	if err != nil {
		return nil, err
	}
	for _, taken := range []string{path, load.OutputPath(path)} {
		if exists(taken) {
			return nil, fmt.Errorf("%s exists already: choose another name", filepath.Base(taken))
		}
	}
	runtime, runtimePlan, err := chooseRuntime(ctx, filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := starter.Execute(&text, struct{ Schema, Runtime, Generator string }{schemaFile, runtime, identifier(base)}); err != nil {
		return nil, err
	}
	plan := atomicfile.Plan{{Path: path, New: text.Bytes()}}
	if schema := filepath.Join(filepath.Dir(path), schemaFile); !exists(schema) {
		plan = append(plan, atomicfile.Change{Path: schema, New: spec.JSONSchema()})
	}
	return append(plan, runtimePlan...), nil
}

// chooseRuntime returns "" where a spec in dir needs no private runtime.
func chooseRuntime(ctx context.Context, dir string) (string, atomicfile.Plan, error) {
	m, err := load.FindModule(dir)
	if m == nil {
		return "", nil, err
	}
	if tooOld := m.CheckVersion(); tooOld != nil {
		return "", nil, tooOld
	}
	if ResolvesRuntime(ctx, m) {
		return "", nil, nil
	}
	importPath := load.PrivateRuntime(m.Path)
	var plan atomicfile.Plan
	if err := planCopy(&plan, dirOf(m, importPath), importPath); err != nil {
		return "", nil, err
	}
	for _, change := range plan {
		if change.Old != nil {
			return importPath, nil, nil // an older copy, which is for generate to renew
		}
	}
	return importPath, plan, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// identifier turns order-lines into OrderLines.
func identifier(name string) string {
	var id []rune
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' }) {
		runes := []rune(word)
		runes[0] = unicode.ToUpper(runes[0])
		id = append(id, runes...)
	}
	return string(id)
}
