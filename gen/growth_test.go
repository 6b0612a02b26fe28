package gen

import (
	"fmt"
	"strings"
	"testing"
)

// chain returns a spec of n fragments, of which each but the last has body,
// with NEXT standing for the one after it.
func chain(n int, body string) string {
	var text strings.Builder
	text.WriteString("package: p\ngenerators:\n  - name: G\n    yields: int\n    body: f0([1024]int64{})\nfragments:\n")
	for i := range n {
		if i == n-1 {
			body = "yield(0)\nyield(int(a[0]))"
		}
		fmt.Fprintf(&text, "  - name: f%d\n    params: (a [1024]int64)\n    body: |\n%s", i, indent(strings.ReplaceAll(body, "NEXT", fmt.Sprint("f", i+1)), 6))
	}
	return text.String()
}

func TestCodeGrowsLinearly(t *testing.T) {
	for name, c := range map[string]struct {
		fragments int
		body      string
	}{
		"once":  {10, "NEXT(a)\nyield(int(a[1]))"},
		"twice": {200, "NEXT(a)\nNEXT(a)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			size := func(fragments int) (bytes int) {
				result, err := generateModule(t, map[string]string{"p/g.duff.yaml": chain(fragments, c.body)})
				if err != nil {
					t.Fatal(err)
				}
				for _, file := range result.Files {
					bytes += len(file.Content)
				}
				return bytes
			}
			half, whole := size(c.fragments/2), size(c.fragments)
			t.Logf("%d bytes, and %d for half as many fragments", whole, half)
			// Longer names account for a little more than double.
			if whole > half*22/10 {
				t.Error("the output more than doubled")
			}
		})
	}
}
