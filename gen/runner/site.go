package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/duffgen/duffgen"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/gen/scaffold"
	"github.com/duffgen/duffgen/internal/atomicfile"
)

// A site is where a spec is compiled: its own folder if that is in a module,
// and otherwise a module made for it in the cache.
type site struct {
	specPath string
	lone     bool
	// env is added to that of the go command.
	env []string
	// inputs are those besides the packages that the program imports.
	inputs inputs
}

// goEnv is the part of the go command's settings that a site builds on.
type goEnv struct{ GOENV, GOFLAGS, GOWORK, GOVERSION string }

func newSite(ctx context.Context, e entry, specPath string) (*site, error) {
	dir := filepath.Dir(specPath)
	m, err := load.FindModule(dir)
	if err != nil {
		return nil, err
	}
	s := &site{specPath: specPath, lone: m == nil, env: []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}}
	out, err := s.goCommand(ctx, "env", "-json", "GOENV", "GOFLAGS", "GOWORK", "GOVERSION")
	if err != nil {
		return nil, err
	}
	var settings goEnv
	if err := json.Unmarshal(out, &settings); err != nil {
		return nil, err
	}
	s.inputs.Files = []string{specPath, lock.PathOf(specPath), settings.GOENV, settings.GOWORK}
	for d := dir; ; d = filepath.Dir(d) {
		s.inputs.Files = append(s.inputs.Files, filepath.Join(d, "go.mod"), filepath.Join(d, "go.work"))
		if d == filepath.Dir(d) {
			break
		}
	}
	goVersion := languageOf(settings.GOVERSION)
	readOnly := "GOFLAGS=" + settings.GOFLAGS + " -mod=readonly"
	switch {
	case s.lone:
		s.env = append(s.env, readOnly, "GOWORK=off", "GOPROXY=off")
		err = s.moveTo(filepath.Join(e.dir, "module"), goVersion)
	case scaffold.RuntimeOf(specPath) == duffgen.RuntimePath && !scaffold.ResolvesRuntime(ctx, m):
		work := filepath.Join(e.dir, "go.work")
		s.env = append(s.env, readOnly, "GOWORK="+work)
		err = writeWorkspace(work, m, settings.GOWORK, goVersion)
	}
	return s, err
}

// languageOf turns "go1.26.8 X:flag" into "1.26.8".
func languageOf(goVersion string) string {
	_, v, _ := strings.Cut(goVersion, "go")
	if i := strings.IndexAny(v, " -"); i >= 0 {
		return v[:i]
	}
	return v
}

// moveTo copies a lone spec into a module that is the runtime itself.
func (s *site) moveTo(root, goVersion string) error {
	if err := writeRuntime(root, ".", scaffold.RuntimeOf(s.specPath), goVersion); err != nil {
		return err
	}
	moved := filepath.Join(root, "spec", filepath.Base(s.specPath))
	for from, to := range map[string]string{s.specPath: moved, lock.PathOf(s.specPath): lock.PathOf(moved)} {
		data, err := os.ReadFile(from)
		if err == nil {
			err = atomicfile.Write(to, data)
		} else if errors.Is(err, fs.ErrNotExist) {
			err = os.RemoveAll(to) // a copy from an earlier run
		}
		if err != nil {
			return err
		}
	}
	s.specPath = moved
	return nil
}

func writeRuntime(root, subdir, modulePath, goVersion string) error {
	var plan atomicfile.Plan
	err := plan.Set(filepath.Join(root, "go.mod"), fmt.Appendf(nil, "module %s\n\ngo %s\n", modulePath, goVersion))
	for name, source := range duffgen.Runtime(path.Join(modulePath, subdir)) {
		err = errors.Join(err, plan.Set(filepath.Join(root, subdir, name), source))
	}
	if err != nil {
		return err
	}
	return plan.Apply()
}

// writeWorkspace lends the runtime to a module that does not require it, by a
// workspace that holds both, and all that the user's own workspace does.
func writeWorkspace(path string, m *load.GoMod, ownWorkspace, goVersion string) error {
	lent := filepath.Join(filepath.Dir(path), "runtime")
	if err := writeRuntime(lent, "runtimelib", duffgen.ModulePath, goVersion); err != nil {
		return err
	}
	work := &modfile.WorkFile{Syntax: new(modfile.FileSyntax)}
	err := errors.Join(work.AddGoStmt(goVersion), work.AddUse(lent, ""), work.AddUse(m.Root, ""))
	if ownWorkspace != "" && ownWorkspace != "off" {
		err = errors.Join(err, addWorkspace(work, ownWorkspace))
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(path, modfile.Format(work.Syntax))
}

func addWorkspace(work *modfile.WorkFile, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	own, err := modfile.ParseWork(path, data, nil)
	if err != nil {
		return err
	}
	absolute := func(dir string) string {
		if filepath.IsAbs(dir) {
			return dir
		}
		return filepath.Join(filepath.Dir(path), dir)
	}
	for _, use := range own.Use {
		err = errors.Join(err, work.AddUse(absolute(use.Path), ""))
	}
	for _, r := range own.Replace {
		if r.New.Version == "" {
			r.New.Path = absolute(r.New.Path)
		}
		err = errors.Join(err, work.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version))
	}
	return err
}

// A GoError is the go command's refusal, in its own words.
type GoError struct{ Output string }

func (e *GoError) Error() string { return e.Output }

func (s *site) goCommand(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = filepath.Dir(s.specPath)
	cmd.Env = append(cmd.Environ(), s.env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.As(err, new(*exec.ExitError)):
		return nil, &GoError{fmt.Sprintf("go %s failed:\n%s", args[0], bytes.TrimSpace(stderr.Bytes()))}
	}
	return out, err
}
