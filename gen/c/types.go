package c

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/templates"
)

func isError(t types.Type) bool { return types.Identical(t, ir.ErrorType) }

func (o *Output) isRuntime(t types.Type, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Pkg() == o.spec.Runtime && named.Obj().Name() == name
}

// isAggregate reports whether C would copy a t with memcpy, which a
// freestanding program does not have. Such values are handled by address.
func (o *Output) isAggregate(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return !o.isRuntime(t, "Unwind")
	}
	return false
}

// refers reports whether a t points to memory that is not its own.
func refers(t types.Type) bool {
	return ir.Holds(t, func(part types.Type) bool {
		switch part.Underlying().(type) {
		case *types.Pointer, *types.Slice:
			return true
		}
		return false
	})
}

func bitsOf(t types.Type) int { return 8 * int(layout.SizeOf(types.Default(t))) }

func isSigned(t types.Type) bool { return !ir.Is(t, types.IsUnsigned) }

// typ returns the C type for t, and declares it if need be.
func (o *Output) typ(t types.Type) string {
	t = types.Default(t)
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return o.basic(u)
	case *types.Pointer:
		if _, nested := load.IsGenerator(t); nested {
			if child := o.heldGenerator(t); child != nil {
				// In C++ a field with the name of a type hides it, but not its tag.
				return "struct " + child.Name + " *"
			}
			return "void *"
		}
		if refers(u.Elem()) {
			o.refuse("the type "+o.goType(t), "point only to numbers, arrays and structs of them")
			return "void *"
		}
		return o.typ(u.Elem()) + " *"
	case *types.Struct, *types.Array, *types.Slice:
		if o.isRuntime(t, "Unwind") {
			return "duff_unwind"
		}
		return o.composite(t)
	case *types.Interface:
		if !isError(t) {
			o.refuse("the interface type "+o.goType(t), "use a struct with a field that says which kind it is")
		}
		return "duff_error"
	case *types.Map:
		o.refuse("maps", "use an array, and search it")
	case *types.Chan:
		o.refuse("channels", "use yield and Send")
	default:
		o.refuse("func values", "call a fragment or a function by its name")
	}
	return "int"
}

func (o *Output) basic(t *types.Basic) string {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return "bool"
	case info&types.IsString != 0:
		return "duff_string"
	case info&types.IsUnsigned != 0:
		return fmt.Sprintf("uint%d_t", bitsOf(t))
	case info&types.IsInteger != 0:
		return fmt.Sprintf("int%d_t", bitsOf(t))
	case t.Kind() == types.Float32:
		return "float"
	case t.Kind() == types.Float64:
		return "duff_float64"
	}
	o.refuse("the type "+t.Name(), "use integers or floats")
	return "int"
}

// composite declares a struct. Types that convert to each other share one.
func (o *Output) composite(t types.Type) string {
	if name, ok := o.types.At(t.Underlying()).(string); ok {
		return name
	}
	var hint string
	var fields []string
	o.types.Set(t.Underlying(), "void") // for a type that refers to itself, which is refused
	switch u := t.Underlying().(type) {
	case *types.Array:
		hint = fmt.Sprint(o.shortName(u.Elem()), " array ", u.Len())
		fields = []string{declaration(o.typ(u.Elem()), fmt.Sprintf("at[%d]", max(u.Len(), 1)))}
	case *types.Slice:
		if hint = o.shortName(u.Elem()) + " view"; refers(u.Elem()) {
			o.refuse("the type "+o.goType(t), "take a view only of numbers, arrays and structs of them")
		}
		fields = []string{declaration(o.typ(u.Elem())+" *", "at"), "size_t len, cap"}
	case *types.Struct:
		hint = "struct"
		for i, field := range slices.Collect(u.Fields()) {
			fields = append(fields, declaration(o.typ(field.Type()), fieldName(u, i)))
		}
		if len(fields) == 0 {
			fields = []string{"char unused"}
		}
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		hint = named.Obj().Name()
	}
	name := o.global(hint)
	o.types.Set(t.Underlying(), name)
	o.data.Types = append(o.data.Types, Type{name, fields})
	return name
}

func (o *Output) shortName(t types.Type) string {
	return strings.TrimSuffix(strings.TrimPrefix(o.typ(t), o.data.Base+"_"), "_t")
}

func fieldName(s *types.Struct, i int) (name string) {
	names := ir.Names{Taken: isReserved}
	for k := range i + 1 {
		name = names.New(identifier(s.Field(k).Name()))
	}
	return name
}

func declaration(typ, name string) string {
	if strings.HasSuffix(typ, "*") {
		return typ + name
	}
	return typ + " " + name
}

// zero returns the zero value of a type that is not an aggregate.
func (o *Output) zero(t types.Type) string {
	switch _, view := t.Underlying().(*types.Slice); {
	case view:
		return "(" + o.typ(t) + "){0, 0, 0}"
	case ir.Is(t, types.IsString), o.isRuntime(t, "Unwind"):
		return "(" + o.typ(t) + "){0, 0}"
	case ir.Is(t, types.IsBoolean):
		return "false"
	}
	return "0"
}

// maxString is the longest string literal that C99 has to accept.
const maxString = 4095

func (o *Output) constant(value constant.Value, t types.Type) string {
	switch t = types.Default(t); {
	case value.Kind() == constant.Bool:
		return value.String()
	case value.Kind() == constant.String:
		text := constant.StringVal(value)
		if len(text) > maxString {
			o.refuse("a string of more than "+strconv.Itoa(maxString)+" bytes", "split it")
		}
		o.constants = append(o.constants, text)
		return "DUFF_STRING(" + templates.CString(text) + ")"
	case ir.Is(t, types.IsFloat):
		number, _ := constant.Float64Val(constant.ToFloat(value))
		text, suffix := strconv.FormatFloat(number, 'g', -1, bitsOf(t)), map[int]string{32: "f"}[bitsOf(t)]
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return parenthesised(text + suffix)
	case !ir.Is(t, types.IsInteger):
		return o.typ(t)
	}
	value = constant.ToInt(value)
	number, exact := constant.Int64Val(value)
	switch {
	case !exact || !isSigned(t) && bitsOf(t) > 16:
		return value.ExactString() + "u"
	case number == math.MinInt64:
		return "INT64_MIN"
	}
	return parenthesised(value.ExactString())
}

func parenthesised(number string) string {
	if strings.HasPrefix(number, "-") {
		return "(" + number + ")"
	}
	return number
}

// maxErrors is how many sentinels fit a byte after the runtime's own.
const maxErrors = 256 - 32

// checkSentinel refuses an error variable that a number of its own cannot stand
// for: one that is nil, is another's alias, or wraps another.
func (o *Output) checkSentinel(v *types.Var) {
	if v.Pkg() != o.pkg.Types {
		return
	}
	for _, init := range o.pkg.Info.InitOrder {
		if call, ok := ast.Unparen(init.Rhs).(*ast.CallExpr); ok && init.Lhs[0] == v {
			fn := typeutil.StaticCallee(o.pkg.Info, call)
			if fn != nil && (fn.FullName() == "errors.New" || fn.FullName() == "fmt.Errorf" && len(call.Args) == 1) {
				return
			}
		}
	}
	o.refuse("the error variable "+v.Name()+", which is not set by errors.New", "declare it with errors.New, or name the error that it stands for")
}

// sentinel returns the constant for a package-level error.
func (o *Output) sentinel(v *types.Var) string {
	if o.errors[v] != "" {
		return o.errors[v]
	}
	name, hint := v.Name(), v.Name()
	if v.Pkg() != o.pkg.Types {
		name, hint = v.Pkg().Path()+"."+name, v.Pkg().Name()+" "+name
	}
	for other := range o.errors {
		// Their values are out of sight, and packages pass on each other's errors under one name.
		if other.Name() == v.Name() && other.Pkg() != o.pkg.Types && v.Pkg() != o.pkg.Types {
			o.refuse("errors named "+v.Name()+" of two other packages, which may be one error", "name only one of them")
		}
	}
	if len(o.errors) == maxErrors {
		o.refuse("more than "+strconv.Itoa(maxErrors)+" errors in one spec", "split the spec")
	}
	o.errors[v] = strings.ToUpper(o.global(hint))
	o.data.Errors = append(o.data.Errors, Error{o.errors[v], name})
	return o.errors[v]
}

// equal returns a test of whether two values of type t are equal.
func (o *Output) equal(a, b string, t types.Type) string {
	switch {
	case ir.Is(t, types.IsString):
		return "(duff_compare(" + a + ", " + b + ") == 0)"
	case !o.isAggregate(t):
		return "(" + a + " == " + b + ")"
	}
	name, ok := o.equals.At(t.Underlying()).(string)
	if !ok {
		name = o.global(o.shortName(t) + " equal")
		o.equals.Set(t.Underlying(), name)
		f := &Func{Header: fmt.Sprintf("bool %s(const %s *a, const %[2]s *b)", name, o.typ(t)), Body: []*Node{simple("(void)a, (void)b;")}}
		o.eachPart(t, f, func(part string, t types.Type, _ *types.Var) *Node {
			return simple("if (!" + o.equal("a->"+part, "b->"+part, t) + ") return false;")
		})
		f.Body, o.data.Helpers = append(f.Body, simple("return true;")), append(o.data.Helpers, f)
	}
	return name + "(&" + a + ", &" + b + ")"
}

// eachPart adds to f what visit returns for each field or element of t.
// field is nil for an element.
func (o *Output) eachPart(t types.Type, f *Func, visit func(part string, t types.Type, field *types.Var) *Node) {
	if array, ok := t.Underlying().(*types.Array); ok && array.Len() > 0 {
		f.Locals = []string{"size_t i"}
		f.Body = append(f.Body, block(fmt.Sprintf("for (i = 0; i < %d; i++)", array.Len()), visit("at[i]", array.Elem(), nil)))
	} else if s, ok := t.Underlying().(*types.Struct); ok {
		for i, field := range slices.Collect(s.Fields()) {
			if field.Name() != "_" {
				f.Body = append(f.Body, visit(fieldName(s, i), field.Type(), field))
			}
		}
	}
}

func simple(text string) *Node { return &Node{Text: text} }

func block(header string, body ...*Node) *Node { return &Node{Text: header, Braces: true, Body: body} }
