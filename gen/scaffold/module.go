package scaffold

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/duffgen/duffgen"
)

// A Module is a user's Go module.
type Module struct {
	Root, Path string
	// GoVersion is that of the go line, such as "1.24", or empty without one.
	GoVersion string
}

// FindModule returns the module that holds the absolute path dir, or nil.
func FindModule(dir string) (*Module, error) {
	for root := dir; ; root = filepath.Dir(root) {
		path := filepath.Join(root, "go.mod")
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			if root == filepath.Dir(root) {
				return nil, nil
			}
			continue
		}
		if err != nil {
			return nil, err
		}
		file, err := modfile.ParseLax(path, data, nil)
		if err != nil {
			return nil, err
		}
		if file.Module == nil {
			return nil, errors.New(path + " has no module line")
		}
		m := &Module{Root: root, Path: file.Module.Mod.Path}
		if file.Go != nil {
			m.GoVersion = file.Go.Version
		}
		return m, nil
	}
}

// ResolvesRuntime reports whether m can import runtimelib with no download.
func (m *Module) ResolvesRuntime(ctx context.Context) bool {
	list := exec.CommandContext(ctx, "go", "list", "-find", duffgen.RuntimePath)
	list.Dir, list.Env = m.Root, append(os.Environ(), "GOPROXY=off")
	return list.Run() == nil
}
