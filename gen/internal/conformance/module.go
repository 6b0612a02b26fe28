package conformance

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"text/template"

	"github.com/duffgen/duffgen/gen"
)

const modulePath = "conformance.test"

// goEnv keeps the go command offline.
var goEnv = []string{"GOFLAGS=-mod=mod -buildvcs=false", "GOPROXY=off", "GOWORK=off"}

//go:embed module.tmpl
var templateText string

var templates = template.Must(template.New("").Parse(templateText))

// A Module is a temporary module that uses this one's runtime.
type Module struct{ Dir string }

// NewModule starts one in the empty folder dir.
func NewModule(ctx context.Context, dir string) (*Module, error) {
	repo, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return nil, fmt.Errorf("finding the module: %w", err)
	}
	m := &Module{Dir: dir}
	return m, m.render("go.mod", "go.mod", struct{ Module, Repo string }{modulePath, strings.TrimSpace(string(repo))})
}

// Write puts a file into the module.
func (m *Module) Write(name string, content []byte) error {
	path := filepath.Join(m.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

func (m *Module) render(name, templateName string, data any) error {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, templateName, data); err != nil {
		return err
	}
	return m.Write(name, []byte(text.String()))
}

// Generate compiles the specs in the folders, and writes the output. A panic
// of the compiler is returned as an error.
func (m *Module) Generate(ctx context.Context, folders ...string) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	result, err := gen.Generate(ctx, gen.Config{Dir: m.Dir, Paths: folders, Env: goEnv})
	if err != nil {
		return err
	}
	for _, file := range result.Files {
		err = errors.Join(err, os.WriteFile(file.Path, file.Content, 0o600))
	}
	return err
}

// Go runs the go command in the module, and returns all that it prints.
func (m *Module) Go(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = m.Dir, append(os.Environ(), goEnv...)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// GoRoot returns the folder of the Go installation.
func GoRoot(ctx context.Context) (string, error) {
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	return strings.TrimSpace(string(root)), err
}
