// Package templates holds the embedded text/template files, a folder to a
// target, and the functions that they may call.
package templates

import (
	"embed"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

//go:embed go/*.tmpl c/*.tmpl
var files embed.FS

// allowed are the sprig functions whose result depends on their arguments
// alone. Sprig's own hermetic set still has clocks, hosts and randomness.
var allowed = strings.Fields(`
	add add1 sub mul div mod max min until untilStep
	upper lower title untitle camelcase snakecase kebabcase
	trim trimAll trimPrefix trimSuffix hasPrefix hasSuffix contains replace repeat
	indent nindent wrap wrapWith quote cat plural toString
	list first last rest initial append prepend concat reverse uniq without has compact
	join splitList sortAlpha dict get hasKey default empty coalesce ternary fail`)

// Parse returns the templates of a target, such as "go".
func Parse(target string) (*template.Template, error) {
	set := template.New(target).Option("missingkey=error")
	all, funcs := sprig.TxtFuncMap(), template.FuncMap{}
	for _, name := range allowed {
		funcs[name] = all[name]
	}
	funcs["include"] = func(name string, data any) (string, error) {
		var text strings.Builder
		err := set.ExecuteTemplate(&text, name, data)
		return text.String(), err
	}
	return set.Funcs(funcs).ParseFS(files, target+"/*.tmpl")
}
