package gen

import (
	"fmt"
	"path/filepath"

	"github.com/duffgen/duffgen/gen/graph"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/templates"
)

// A Description is the points of a spec's generators, and the transitions between them.
type Description struct {
	SpecPath string
	*templates.Spec
	folder *templates.Folder
}

// Draw renders the block of the graph target that is called format: "mermaid" or "dot".
func (d Description) Draw(format string) (string, error) {
	return d.folder.Set(templates.Graph).Render(format, d.Spec)
}

// describeSpec leaves out the generators that have no plan.
func describeSpec(pkg *load.Package, s *load.Spec, plans map[*load.Generator]*layout.Plan) (*templates.Spec, error) {
	described := &templates.Spec{File: filepath.Base(s.Source.Path), Package: pkg.Types.Name()}
	for i, generator := range s.Generators {
		if plans[generator] == nil {
			continue
		}
		one, err := graph.Describe(pkg, generator, plans[generator], fmt.Sprint("g", i))
		if err != nil {
			return nil, err
		}
		described.Generators = append(described.Generators, one)
	}
	return described, nil
}
