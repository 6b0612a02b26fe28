package gen_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/duffgen/duffgen/gen"
)

func ExampleGenerate() {
	result, err := gen.Generate(context.Background(), gen.Config{Dir: "../examples/fibonacci", Locks: true})
	if err != nil {
		log.Fatal(err) // a diag.List, if the specs are at fault
	}
	for _, file := range result.Files {
		fmt.Println(filepath.Base(file.Path)) // the caller writes file.Content there
	}
	// Output:
	// fibonacci_duff.go
	// fibonacci.duff.lock
}
