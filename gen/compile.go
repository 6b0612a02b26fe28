package gen

import "github.com/duffgen/duffgen/gen/load"

// compileSpec renders one spec.
func compileSpec(_ *load.Package, _ *load.Spec, _ Config) ([]File, error) {
	return nil, nil
}
