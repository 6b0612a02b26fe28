package conformance

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/spec/diag"
)

const packageName = "prog"

// folder is where p lies in the module. Go gives some folder names a meaning.
func (p *Program) folder() string { return "p_" + strings.ReplaceAll(p.Name, "/", "_") }

func (m *Module) binary() string { return filepath.Join(m.Dir, "programs.exe") }

func (m *Module) addProgram(p *Program) error {
	return errors.Join(
		m.Write(path.Join(p.folder(), "program.go"), p.source),
		m.render(path.Join(p.folder(), "entry.go"), "entry", struct {
			Package string
			Inits   []string
		}{packageName, p.inits}),
		m.render(path.Join(p.folder(), "main.duff.yaml"), "spec", nil),
	)
}

// generatePrograms blames diagnostics on programs by their place, and finds the
// program behind any other error by halving.
func (m *Module) generatePrograms(ctx context.Context, batch []*Outcome) error {
	if len(batch) == 0 {
		return nil
	}
	var folders []string
	for _, o := range batch {
		folders = append(folders, o.Program.folder())
	}
	err := m.Generate(ctx, folders...)
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	var findings diag.List
	errors.As(err, &findings)
	for _, o := range batch {
		own := slices.DeleteFunc(slices.Clone(findings), func(d diag.Diagnostic) bool {
			return filepath.Base(filepath.Dir(d.Pos.File)) != o.Program.folder()
		})
		if len(own) > 0 {
			o.Verdict, o.Detail = Refused, own.Error()
		}
	}
	if rest := undecided(batch); len(rest) < len(batch) {
		return m.generatePrograms(ctx, rest)
	}
	if len(batch) == 1 {
		batch[0].Verdict, batch[0].Detail = Crashed, err.Error()
		return nil
	}
	half := len(batch) / 2
	return errors.Join(m.generatePrograms(ctx, batch[:half]), m.generatePrograms(ctx, batch[half:]))
}

// buildPrograms links the binary, without the programs that do not compile.
func (m *Module) buildPrograms(ctx context.Context, outcomes []*Outcome) error {
	type entry struct{ Name, Import string }
	data := struct {
		Programs              []entry
		StartMark, PausesMark string
	}{StartMark: startMark, PausesMark: pausesMark}
	batch := undecided(outcomes)
	for _, o := range batch {
		data.Programs = append(data.Programs, entry{o.Program.Name, path.Join(modulePath, o.Program.folder())})
	}
	if err := m.render("main.go", "main", data); err != nil {
		return err
	}
	output, err := m.Go(ctx, "build", "-ldflags=-s -w", "-o", m.binary(), ".")
	if err == nil {
		return nil
	}
	// The go command heads the errors of each package with "# " and its path.
	for section := range strings.SplitSeq("\n"+output, "\n# "+modulePath+"/") {
		folder, messages, _ := strings.Cut(section, "\n")
		if i := slices.IndexFunc(batch, func(o *Outcome) bool { return o.Program.folder() == folder }); i >= 0 {
			batch[i].Verdict, batch[i].Detail = Unbuilt, messages
		}
	}
	if len(undecided(batch)) == len(batch) {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return m.buildPrograms(ctx, batch)
}
