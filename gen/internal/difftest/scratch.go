package difftest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/gen/internal/difftest/drive"
	"github.com/duffgen/duffgen/spec/diag"
	"github.com/duffgen/duffgen/templates"
)

// scratchModule lies below gen, so that it may import gen's internal packages.
const scratchModule = "github.com/duffgen/duffgen/gen/scratch"

const generateLimit = 3 * time.Minute

// goEnv keeps the go command offline. It has no flag, such as -trimpath, for
// which the standard library would be built a second time.
var goEnv = []string{"GOFLAGS=-mod=mod -buildvcs=false", "GOPROXY=off", "GOWORK=off"}

// An outcome is what became of one case in one scratch module.
type outcome struct {
	drive.Report
	// refusal holds the diagnostics, and failure any other reason for no report.
	refusal, failure string
	graph            *templates.Generator
}

// A scratch is a temporary module in which cases are generated, built and run.
// All go through each stage together; only a unit that fails is split up.
type scratch struct {
	ctx         context.Context
	dir         string
	generate    generateFunc
	unoptimised bool
	outcomes    map[*testCase]*outcome

	// fresh units wait for generation.
	fresh, generated []*unit
	split            []splitUnit
}

// A splitUnit failed as a whole, with this verdict.
type splitUnit struct {
	*unit
	verdict outcome
}

type generateFunc func(context.Context, gen.Config) (*gen.Result, error)

func (s *scratch) run(cases []*testCase) error {
	s.outcomes = map[*testCase]*outcome{}
	for _, c := range cases {
		s.outcomes[c] = &outcome{}
	}
	repo, err := exec.CommandContext(s.ctx, "go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return fmt.Errorf("finding the module: %w", err)
	}
	module := struct{ Module, Repo string }{scratchModule, strings.TrimSpace(string(repo))}
	if err := writeTemplate(filepath.Join(s.dir, "go.mod"), "go.mod", module); err != nil {
		return err
	}
	s.fresh = unitsOf(cases)
	for built := false; !built; {
		for len(s.fresh) > 0 {
			s.generateUnits(s.writeFresh())
		}
		if len(s.generated) == 0 {
			return nil
		}
		if built, err = s.build(); err != nil {
			return err
		}
	}
	s.execute()
	return errors.Join(s.clashes(), s.vet())
}

// clashes reports the units that failed although each of their cases builds alone.
func (s *scratch) clashes() error {
	var errs []error
	for _, u := range s.split {
		if !slices.ContainsFunc(u.cases, func(c *testCase) bool { return s.outcomes[c].refusal+s.outcomes[c].failure != "" }) {
			errs = append(errs, fmt.Errorf("the cases of %s build alone but not together: %s%s", u.name, u.verdict.refusal, u.verdict.failure))
		}
	}
	return errors.Join(errs...)
}

// reject gives the verdict to a unit's only case, or queues each case alone.
func (s *scratch) reject(u *unit, verdict outcome) {
	if len(u.cases) == 1 {
		*s.outcomes[u.cases[0]] = verdict
		return
	}
	for _, c := range u.cases {
		s.fresh = append(s.fresh, &unit{name: soloName(c), cases: []*testCase{c}})
	}
	s.split = append(s.split, splitUnit{u, verdict})
}

func (s *scratch) writeFresh() []*unit {
	var written []*unit
	for len(s.fresh) > 0 {
		u := s.fresh[0]
		s.fresh = s.fresh[1:]
		if err := u.write(s.dir); err != nil {
			s.reject(u, outcome{failure: "the case is malformed: " + err.Error()})
		} else {
			written = append(written, u)
		}
	}
	return written
}

// generateUnits blames diagnostics on units by their place, and finds the unit
// behind any other error by halving.
func (s *scratch) generateUnits(units []*unit) {
	if len(units) == 0 {
		return
	}
	err := s.generateAndWrite(units)
	if err == nil {
		s.generated = append(s.generated, units...)
		return
	}
	var findings diag.List
	refused := errors.As(err, &findings)
	if len(units) == 1 {
		if refused {
			s.reject(units[0], outcome{refusal: err.Error()})
		} else {
			s.reject(units[0], outcome{failure: "the compiler failed: " + err.Error()})
		}
		return
	}
	var rest []*unit
	for _, u := range units {
		own := slices.DeleteFunc(slices.Clone(findings), func(d diag.Diagnostic) bool {
			return !strings.Contains("/"+filepath.ToSlash(d.Pos.File), "/"+u.machineDir()+"/")
		})
		if len(own) > 0 {
			s.reject(u, outcome{refusal: own.Error()})
		} else {
			rest = append(rest, u)
		}
	}
	if len(rest) == len(units) {
		s.generateUnits(rest[:len(rest)/2])
		rest = rest[len(rest)/2:]
	}
	s.generateUnits(rest)
}

func (s *scratch) generateAndWrite(units []*unit) error {
	cfg := gen.Config{Dir: s.dir, Env: goEnv, Unoptimised: s.unoptimised, Describe: true}
	for _, u := range units {
		cfg.Paths = append(cfg.Paths, "./"+u.machineDir())
	}
	result, err := s.guardedGenerate(cfg)
	if err != nil {
		return err
	}
	var errs []error
	for _, file := range result.Files {
		errs = append(errs, writeFile(file.Path, file.Content))
	}
	for _, u := range units {
		s.noteGraphs(u, result.Descriptions)
		errs = append(errs, writeTemplate(filepath.Join(s.dir, u.machineDir(), "difftest_register.go"), "machines", u.cases))
	}
	return errors.Join(errs...)
}

// guardedGenerate turns a panic or a hang of the compiler into an error.
func (s *scratch) guardedGenerate(cfg gen.Config) (*gen.Result, error) {
	var result *gen.Result
	done := make(chan error, 1)
	go func() {
		defer func() {
			if p := recover(); p != nil {
				done <- fmt.Errorf("panic: %v\n%s", p, debug.Stack())
			}
		}()
		var err error
		result, err = s.generate(s.ctx, cfg)
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-time.After(generateLimit):
		return nil, errors.New("it hangs")
	}
}

func (s *scratch) goCommand(args ...string) (string, error) {
	cmd := exec.CommandContext(s.ctx, "go", args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), goEnv...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (s *scratch) program() string { return filepath.Join(s.dir, "drive.exe") }

// build links the program, or rejects the units that do not compile.
func (s *scratch) build() (built bool, err error) {
	var packages []string
	for _, u := range s.generated {
		packages = append(packages, scratchModule+"/"+u.nativeDir(), scratchModule+"/"+u.machineDir())
	}
	if err := writeTemplate(filepath.Join(s.dir, "main.go"), "main", packages); err != nil {
		return false, err
	}
	out, err := s.goCommand("build", "-gcflags=./...=-dwarf=false", "-ldflags=-w", "-o", s.program(), ".")
	if err == nil {
		return true, nil
	}
	count := len(s.generated)
	s.generated = slices.DeleteFunc(s.generated, func(u *unit) bool {
		if own := outputAbout(out, u.nativeDir()); own != "" {
			s.reject(u, outcome{failure: "the case does not compile as plain Go:\n" + own})
		} else if own := outputAbout(out, u.machineDir()); own != "" {
			s.reject(u, outcome{failure: "the generated code does not compile:\n" + own})
		} else {
			return false
		}
		return true
	})
	if len(s.generated) == count {
		return false, fmt.Errorf("go build: %w\n%s", err, out)
	}
	return false, nil
}

// outputAbout picks from the go command's output what stands under the heading
// of the package in dir, or names a file in it.
func outputAbout(out, dir string) string {
	var own strings.Builder
	under := false
	for line := range strings.Lines(filepath.ToSlash(out)) {
		if strings.HasPrefix(line, "# ") {
			under = strings.HasSuffix(strings.TrimRight(line, "]\r\n"), "/"+dir)
		} else if under || strings.Contains("/"+line, "/"+dir+"/") {
			own.WriteString(line)
		}
	}
	return own.String()
}

func (s *scratch) vet() error {
	args := []string{"vet"}
	for _, u := range s.generated {
		if !slices.ContainsFunc(u.cases, func(c *testCase) bool { return c.source.Unvetted }) {
			args = append(args, "./"+u.machineDir())
		}
	}
	if len(args) == 1 {
		return nil
	}
	out, err := s.goCommand(args...)
	if err == nil {
		return nil
	}
	return fmt.Errorf("go vet: %w\n%s", err, out)
}

// execute runs the program, and again past each case that ends it.
func (s *scratch) execute() {
	var cases []*testCase
	for _, u := range s.generated {
		cases = append(cases, u.cases...)
	}
	for len(cases) > 0 {
		var ids []string
		for _, c := range cases[:min(len(cases), casesPerProcess)] {
			ids = append(ids, c.ID())
		}
		var stderr strings.Builder
		cmd := exec.CommandContext(s.ctx, s.program(), ids...)
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		reports := json.NewDecoder(bytes.NewReader(out))
		for range ids {
			o := s.outcomes[cases[0]]
			cases = cases[1:]
			if reports.Decode(&o.Report) != nil {
				o.failure = fmt.Sprintf("the program ended (%v) at: %s", err, lastWords(stderr.String()))
				break
			}
		}
	}
}

// casesPerProcess keeps the command line short.
const casesPerProcess = 200

// lastWords returns what the program was doing, and the start of its traceback.
func lastWords(stderr string) string {
	const maxLines = 60
	if at := strings.LastIndex(stderr, drive.DoingPrefix); at >= 0 {
		stderr = stderr[at+len(drive.DoingPrefix):]
	}
	lines := strings.SplitAfter(stderr, "\n")
	return strings.Join(lines[:min(len(lines), maxLines)], "")
}
