package templates

import (
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

// allowed are the sprig functions whose result depends on their arguments
// alone. Sprig's own hermetic set still has clocks, hosts and randomness.
var allowed = strings.Fields(`
	add add1 sub mul div mod max min until untilStep
	upper lower title untitle camelcase snakecase kebabcase
	trim trimAll trimPrefix trimSuffix hasPrefix hasSuffix contains replace repeat abbrev
	indent nindent wrap wrapWith quote cat plural toString toJson
	list first last rest initial append prepend concat reverse uniq without has compact
	join splitList sortAlpha dict get hasKey default empty coalesce ternary fail`)

var sprigFuncs = sync.OnceValue(sprig.TxtFuncMap)

// funcs returns what a template may call, besides the functions of text/template.
func (s *Set) funcs() template.FuncMap {
	funcs := template.FuncMap{
		"include": s.include, "import": s.importPackage,
		"goComment": GoComment, "cComment": CComment, "cString": CString,
		"mermaid": mermaid, "dot": dot, "markdown": markdown,
	}
	for _, name := range allowed {
		funcs[name] = sprigFuncs()[name]
	}
	return funcs
}
