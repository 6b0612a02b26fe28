package gosrc

import (
	"cmp"
	"go/types"
	"path"
	"regexp"

	"golang.org/x/mod/module"
)

var identifierStart = regexp.MustCompile(`^[A-Za-z]\w*`)

// Import returns the name in the file of a package that has not been loaded, and
// whose own name is therefore not known.
func (f *File) Import(importPath string) (string, error) {
	if err := module.CheckImportPath(importPath); err != nil {
		return "", err
	}
	if _, ok := f.importNames[importPath]; !ok {
		unversioned, _, _ := module.SplitPathVersion(importPath)
		name := cmp.Or(identifierStart.FindString(path.Base(unversioned)), "imported")
		own := "" // so that the import gives the name
		if name == importPath {
			own = name
		}
		f.ImportAs(f.Name(name), types.NewPackage(importPath, own))
	}
	return f.importNames[importPath], nil
}
