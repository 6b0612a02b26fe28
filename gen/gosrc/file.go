// Package gosrc keeps the names and imports of one generated Go file, so that
// nothing generated hides, or is hidden by, a name of the user's.
package gosrc

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// A File is the scope of one generated file.
type File struct {
	pkg, runtime *types.Package
	imports      []Import
	importNames  map[string]string // by path
	taken        map[string]bool
	claimed      map[string]bool   // by local variables
	locals       map[string]string // by hint
	suffixes     map[string]int
}

// An Import is one line of the import block. Name is empty where the package's
// own name will do.
type Import struct {
	Name, Path string
}

// NewFile starts a file of pkg whose code calls runtime.
func NewFile(pkg, runtime *types.Package) *File {
	return &File{
		pkg: pkg, runtime: runtime,
		importNames: map[string]string{}, taken: map[string]bool{}, claimed: map[string]bool{},
		locals: map[string]string{}, suffixes: map[string]int{},
	}
}

// Taken reports whether a local variable called name would hide something.
func (f *File) Taken(name string) bool {
	return f.taken[name] || token.IsKeyword(name) || name == "_" || name == "init" ||
		f.pkg.Scope().Lookup(name) != nil || types.Universe.Lookup(name) != nil
}

// Reserve keeps later names from being name.
func (f *File) Reserve(name string) { f.taken[name] = true }

// Claim notes that a local variable is called name, so that no later import or
// declaration is.
func (f *File) Claim(name string) { f.claimed[name] = true }

// Name returns a new name, close to hint, that hides nothing. A package-level
// name must start with its generator's Prefix, to differ from other files'.
func (f *File) Name(hint string) string {
	name := hint
	for f.Taken(name) || f.claimed[name] {
		f.suffixes[hint]++
		name = hint + strconv.Itoa(f.suffixes[hint]+1)
	}
	f.Reserve(name)
	return name
}

// Local returns the name that templates use for a local variable or receiver,
// the same for the same hint.
func (f *File) Local(hint string) string {
	if _, ok := f.locals[hint]; !ok {
		name := hint
		for n := 2; f.Taken(name); n++ {
			name = hint + strconv.Itoa(n)
		}
		f.locals[hint] = name
		f.Claim(name)
	}
	return f.locals[hint]
}

// ImportAs imports pkg under a name that the user's own text already uses.
func (f *File) ImportAs(name string, pkg *types.Package) {
	line := Import{Path: pkg.Path()}
	if name != pkg.Name() {
		line.Name = name
	}
	f.imports = append(f.imports, line)
	if name != "_" && name != "." {
		f.Reserve(name)
		f.importNames[pkg.Path()] = name
	}
}

// Qualifier imports pkg and returns its name in the file, or "" for the file's
// own package. Call it only for text that ends up in the output.
func (f *File) Qualifier(pkg *types.Package) string {
	if pkg.Path() == f.pkg.Path() {
		return ""
	}
	if _, ok := f.importNames[pkg.Path()]; !ok {
		f.ImportAs(f.Name(pkg.Name()), pkg)
	}
	return f.importNames[pkg.Path()]
}

// Std returns the qualified name of a member of a standard package.
func (f *File) Std(path, name, member string) string {
	return f.Qualifier(types.NewPackage(path, name)) + "." + member
}

// Runtime returns the qualified name of a member of runtimelib.
func (f *File) Runtime(member string) string {
	return f.Qualifier(f.runtime) + "." + member
}

// Object returns the qualified name of a package-level object.
func (f *File) Object(obj types.Object) string {
	if obj.Pkg() == nil || f.Qualifier(obj.Pkg()) == "" {
		return obj.Name()
	}
	return f.Qualifier(obj.Pkg()) + "." + obj.Name()
}

// Type returns t as Go text.
func (f *File) Type(t types.Type) string { return types.TypeString(t, f.Qualifier) }

// Imports returns the import block, sorted.
func (f *File) Imports() []Import {
	return slices.SortedFunc(slices.Values(f.imports), func(a, b Import) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name))
	})
}

// Prefix returns what the unexported package-level names of a generator start
// with. No two generators share one, so an acronym keeps its case: JSON and Json
// may both be there.
func Prefix(generator string) string {
	first, size := utf8.DecodeRuneInString(generator)
	if second, _ := utf8.DecodeRuneInString(generator[size:]); unicode.IsUpper(first) && !unicode.IsUpper(second) {
		return string(unicode.ToLower(first)) + generator[size:] + "_"
	}
	return "_" + generator + "_"
}
