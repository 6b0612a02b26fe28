package load

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// bareTypes declares each generator's type and nothing else.
func (u *unit) bareTypes() *source {
	var s source
	s.fill("package %s\n", u.name)
	for _, d := range u.drafts() {
		s.fill("type %s", d.source.Name.Value)
		if n := len(d.typeParams()); n > 0 {
			s.fill("[%s]", strings.Repeat("_ interface{},", n))
		}
		s.fill(" struct{}\n")
	}
	return &s
}

func (d *draft) typeParams() []*ast.Ident {
	if d.holder != nil {
		return fieldNames(d.holder.decl.Type.TypeParams)
	}
	if d.function.Recv.NumFields() > 0 {
		_, typeParams := splitReceiver(d.function.Recv.List[0].Type)
		return typeParams
	}
	return fieldNames(d.function.Type.TypeParams)
}

// A stubWriter prints the API that generators will have, without its code.
type stubWriter struct {
	pkg, runtime *types.Package
	imports      []string
	// unknown counts the types that the checker could not work out.
	unknown int
}

func writeStubs(pkg, runtime *types.Package, generators []*Generator) (src *source, unknown int) {
	w := &stubWriter{pkg: pkg, runtime: runtime}
	stubs := make([]source, len(generators))
	for i, g := range generators {
		w.generator(&stubs[i], g)
	}
	src = new(source)
	src.fill("package %s\n", pkg.Name())
	for _, path := range w.imports {
		src.fill("import %s %q\n", w.importName(path), path)
	}
	for i, g := range generators {
		src.anchor(g.Source.Name)
		src.fill("%s", stubs[i].text)
	}
	return src, w.unknown
}

func (w *stubWriter) importName(path string) string {
	if !slices.Contains(w.imports, path) {
		w.imports = append(w.imports, path)
	}
	return reserved + "import" + strconv.Itoa(slices.Index(w.imports, path))
}

func (w *stubWriter) typ(t types.Type) string {
	text := types.TypeString(t, func(pkg *types.Package) string {
		if pkg == w.pkg {
			return ""
		}
		return w.importName(pkg.Path())
	})
	// A name that is not declared is invalid in turn, and the checker keeps
	// quiet about the uses of what is invalid.
	invalid := types.Typ[types.Invalid].Name()
	if strings.Contains(text, invalid) && strings.Count(text, invalid) > countInTags(text, invalid) {
		w.unknown++
		return reserved + "unknown"
	}
	return text
}

// countInTags counts word in the struct tags of a printed type.
func countInTags(text, word string) (count int) {
	for {
		start := strings.IndexByte(text, '"')
		if start < 0 {
			return count
		}
		tag, err := strconv.QuotedPrefix(text[start:])
		if err != nil {
			return count
		}
		count, text = count+strings.Count(tag, word), text[start+len(tag):]
	}
}

// fields prints "name type" for each of vars, with end after it.
func (w *stubWriter) fields(vars []*types.Var, variadic bool, end string) string {
	var b strings.Builder
	for i, v := range vars {
		typ := w.typ(v.Type())
		if variadic && i == len(vars)-1 {
			typ = "..." + strings.TrimPrefix(typ, "[]")
		}
		b.WriteString(v.Name() + " " + typ + end)
	}
	return b.String()
}

func (w *stubWriter) generator(s *source, g *Generator) {
	name, item := g.Source.Name.Value, w.typ(g.Yields)
	var typeParams, typeArgs, results string
	for _, param := range g.TypeParams {
		typeParams += param.Obj().Name() + " " + w.typ(param.Constraint()) + ","
		typeArgs += param.Obj().Name() + ","
	}
	if typeParams != "" {
		typeParams, typeArgs = "["+typeParams+"]", "["+typeArgs+"]"
	}
	for _, result := range g.Results {
		results += w.typ(result.Type()) + ","
	}
	self, params, env := "*"+name+typeArgs, w.fields(g.Params, g.Variadic, ","), w.fields(g.Env, false, ",")
	outcome, seq := results, w.importName("iter")+".Seq["+item+"]"
	if g.Fallible {
		outcome += "error"
	}
	if g.Reports() {
		seq = w.importName("iter") + ".Seq2[" + item + ", error]"
	}
	function := func(name, params, results string) {
		s.fill("func %s%s(%s) (%s) { for {} }\n", name, typeParams, params, results)
	}
	method := func(name, params, results string) {
		s.fill("func (%s) %s(%s) (%s) { for {} }\n", self, name, params, results)
	}

	s.fill("type %s%s struct {\n%s}\n", name, typeParams, w.fields(g.State, false, "\n"))
	function(NewName(name), params, self)
	method("Next", "", item+", error")
	method("Throw", "error", item+", error")
	method("Close", "", "error")
	method("Release", "", "")
	method("Point", "", "string")
	method("Outcome", "", outcome)
	if g.Receives != nil {
		method("Send", w.typ(g.Receives), item+", error")
		method("Pending", "", item+", bool")
	} else {
		if g.Source.Lexer == nil {
			function(SeqName(name), params, seq)
		}
		method("Fill", "[]"+item, "int, error")
		method("All", "", seq)
	}
	if g.Source.Lexer != nil {
		method("Feed", "[]byte", "")
		method("FeedEnd", "", "")
		method("From", "interface{ Read([]byte) (int, error) }", "")
		method("Offset", "", "int64")
		method("DuffKeep", "", "")
	}
	if g.Source.Preempt.Fuelled() {
		method("SetFuel", "int", "")
		method("Fuel", "", "int")
	}
	if results != "" {
		method("Result", "", results)
	}
	if env != "" {
		method("SetEnv", env, "")
	}
	if len(g.Source.Codecs)+len(g.Spec.Source.Codecs) > 0 {
		for _, param := range g.Env {
			method(envGetter+param.Name(), "", w.typ(param.Type()))
		}
	}
	if !g.Source.InProcess {
		function(RestoreName(name), env+"_ []byte", self+", error")
		method("MarshalBinary", "", "[]byte, error")
		method("AppendBinary", "[]byte", "[]byte, error")
		method("UnmarshalBinary", "[]byte", "error")
		method("Clone", "", self+", error")
		method("DuffCodec", "", w.importName(w.runtime.Path())+".Machine")
	}
}
