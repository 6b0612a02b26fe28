package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/duffgen/duffgen/spec/diag"
)

// go/types exports no error codes, so its errors are told apart by their text.
var (
	unusedImport   = regexp.MustCompile(`^".*" imported (as \S+ )?and not used`)
	unusedLabel    = regexp.MustCompile(`^label \S+ declared and not used`)
	unusedVariable = regexp.MustCompile(`^declared and not used`)
	failedImport   = regexp.MustCompile(`(?s)^(could not import \S+) \((.*)\)$`)
	lineNumber     = regexp.MustCompile(` at line (\d+)$`)
	madeUpPlace    = regexp.MustCompile(reserved + `(\d+):(\d+):(\d+)`)
	madeUpImport   = regexp.MustCompile(reserved + `import(\d+\.|_)`)
)

// A reporter turns the checker's errors into findings in the user's own terms.
type reporter struct {
	*unit
	holders []*holder
	// bodies are those whose errors are put aside, in order of position.
	bodies []*ast.FuncDecl
	// delegations are in order of position.
	delegations []*ast.CallExpr
	stateNames  map[token.Pos]bool
}

func (u *unit) report(errs []types.Error, stubs *ast.File) {
	r := newReporter(u)
	var inStubs diag.List
	var last *diag.Diagnostic
	for _, err := range errs {
		if note, continues := strings.CutPrefix(err.Msg, "\t"); continues {
			if pos := u.pkg.sources.near(err.Pos); last != nil && pos.Line > 0 {
				last.Notef("%s at %s", r.reword(note, err.Pos), brief(pos))
			}
			continue
		}
		switch decl := r.bodyAround(err.Pos); {
		case r.isHarmless(err):
			last = nil
		case decl != nil:
			list := u.pkg.bodyErrors[decl]
			last = r.add(&list, err)
			u.pkg.bodyErrors[decl] = list
		case contains(stubs, err.Pos):
			last = r.add(&inStubs, err)
		default:
			last = r.add(&u.findings, err)
		}
	}
	r.checkDelegations()
	r.checkCgo()
	// An error in a stub mostly repeats one in what it was printed from.
	if len(u.findings) == 0 {
		u.findings = inStubs
	}
}

func newReporter(u *unit) *reporter {
	r := &reporter{unit: u, stateNames: map[token.Pos]bool{}}
	for _, d := range u.drafts() {
		if d.holder != nil {
			r.holders = append(r.holders, d.holder)
			for _, id := range stateNames(d.holder.state) {
				r.stateNames[id.Pos()] = true
			}
		}
	}
	r.bodies = functions(append([]*ast.File{u.pkg.prelude}, u.goFiles...))
	for call := range u.pkg.Delegations {
		r.delegations = append(r.delegations, call)
	}
	slices.SortFunc(r.delegations, func(a, b *ast.CallExpr) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return r
}

func (r *reporter) bodyAround(pos token.Pos) *ast.FuncDecl {
	i := sort.Search(len(r.bodies), func(i int) bool { return r.bodies[i].End() > pos })
	if i < len(r.bodies) && r.bodies[i].Body != nil && contains(r.bodies[i].Body, pos) {
		return r.bodies[i]
	}
	return nil
}

func (r *reporter) inHolder(pos token.Pos) bool {
	i := sort.Search(len(r.holders), func(i int) bool { return r.holders[i].decl.End() > pos })
	return i < len(r.holders) && contains(r.holders[i].decl, pos)
}

func (r *reporter) isHarmless(err types.Error) bool {
	// checkDelegations has better words for a missing Outcome.
	_, atOutcome := slices.BinarySearchFunc(r.delegations, err.Pos, func(call *ast.CallExpr, pos token.Pos) int {
		return cmp.Compare(call.Lparen, pos)
	})
	return atOutcome || r.isRegisteredType(err) || unusedImport.MatchString(err.Msg) ||
		r.inHolder(err.Pos) && unusedLabel.MatchString(err.Msg) ||
		r.stateNames[err.Pos] && unusedVariable.MatchString(err.Msg)
}

func (r *reporter) add(list *diag.List, err types.Error) *diag.Diagnostic {
	message := failedImport.ReplaceAllString(r.reword(err.Msg, err.Pos), "$1\n$2")
	lines := strings.Split(message, "\n")
	pos := r.pkg.sources.near(err.Pos)
	if pos.Line == 0 {
		pos = startOf(r.folder.Specs[0])
	}
	finding := list.Addf(pos, "%s", lines[0])
	for _, line := range lines[1:] {
		finding.Notef("%s", strings.TrimSpace(line))
	}
	if r.pkg.InPrelude(err.Pos) {
		finding.Notef("this is in code that duffgen adds: does the package hide one of Go's own names?")
	} else if name, ok := strings.CutPrefix(err.Msg, "undefined: "); ok && r.isInSpec(err.Pos) {
		r.explainUndefined(finding, name, err.Pos)
	} else if r.inHolder(err.Pos) {
		explain(finding, bodyHints, err.Msg, "")
	}
	return finding
}

func (r *reporter) isInSpec(pos token.Pos) bool {
	return r.pkg.sources.byFile[r.pkg.Fset.File(pos)].path == ""
}

func (r *reporter) explainUndefined(finding *diag.Diagnostic, name string, pos token.Pos) {
	if name == yieldFrom && r.inHolder(pos) {
		finding.Message = "yieldFrom must be called, with one generator"
		return
	}
	if paths := stdByName()[name]; len(paths) > 1 {
		finding.Notef("several standard packages are named %s: list one of %s under imports:", name, strings.Join(paths, ", "))
		return
	}
	var visible []string
	for scope := r.pkg.Types.Scope().Innermost(pos); scope != nil; scope = scope.Parent() {
		visible = append(visible, scope.Names()...)
	}
	if r.inHolder(pos) {
		visible = append(visible, yieldFrom)
	}
	suggest(finding, name, slices.DeleteFunc(visible, func(other string) bool {
		return other == name || strings.HasPrefix(other, reserved)
	}))
}

// reword takes out of a message what the user did not write.
func (r *reporter) reword(message string, pos token.Pos) string {
	if strings.Contains(message, ").Outcome") {
		for _, call := range r.delegations {
			written := yieldFrom + "(" + types.ExprString(Delegate(call)) + ")"
			message = strings.ReplaceAll(message, types.ExprString(call), written)
			message = strings.ReplaceAll(message, types.ExprString(call.Fun), written)
		}
	}
	sources := r.pkg.sources
	if match := lineNumber.FindStringSubmatch(message); match != nil && r.isInSpec(pos) {
		file := sources.fset.File(pos)
		if line := number(match[1]); 1 <= line && line <= file.LineCount() {
			message = strings.TrimSuffix(message, match[1]) + strconv.Itoa(sources.near(file.LineStart(line)).Line)
		}
	}
	message = madeUpPlace.ReplaceAllStringFunc(message, func(place string) string {
		match := madeUpPlace.FindStringSubmatch(place)
		file, line := sources.fset.File(token.Pos(number(match[1]))), number(match[2])
		if file == nil || line < 1 || line > file.LineCount() {
			return place
		}
		return brief(sources.near(file.LineStart(line) + token.Pos(number(match[3])-1)))
	})
	message = strings.ReplaceAll(message, "undefined: "+reserved+"unknown", "the type of a state field depends on itself: write it out")
	return madeUpImport.ReplaceAllString(message, "")
}

// number reads digits; too many give a value that is out of any range here.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func (r *reporter) checkDelegations() {
	for _, call := range r.delegations {
		delegate := Delegate(call)
		t := r.pkg.Info.TypeOf(delegate)
		if t == nil || t == types.Typ[types.Invalid] {
			continue
		}
		if _, ok := IsGenerator(t); ok && !r.pkg.Info.Types[delegate].IsType() {
			continue
		}
		finding := r.findings.Addf(r.pkg.Position(delegate.Pos()), "yieldFrom needs a generator, as in yieldFrom(NewOther()), but %s is of type %s",
			r.reword(types.ExprString(delegate), delegate.Pos()), types.TypeString(t, r.pkg.Qualifier))
		if iteratorItems(types.NewTuple(types.NewParam(token.NoPos, nil, "", t))) != nil {
			finding.Notef("for an iterator, range over it and yield each item")
		}
	}
}

// checkCgo marks the functions that use C, for which the checker has no types.
func (r *reporter) checkCgo() {
	for _, file := range r.goFiles {
		if !slices.ContainsFunc(file.Imports, func(imported *ast.ImportSpec) bool { return imported.Path.Value == `"C"` }) {
			continue
		}
		for _, decl := range functions([]*ast.File{file}) {
			if mentions(decl, "C") {
				var list diag.List
				list.Addf(r.pkg.Position(decl.Name.Pos()), "%s uses cgo, so it cannot be compiled into a generator", functionName(decl)).
					Notef("move its use of C into a function that does not yield")
				r.pkg.bodyErrors[decl] = list
			}
		}
	}
}

// Qualifier is a types.Qualifier for messages: it names other packages as the
// user would, and this one not at all.
func (p *Package) Qualifier(other *types.Package) string {
	if other == p.Types {
		return ""
	}
	return other.Name()
}
