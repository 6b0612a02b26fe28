//go:build re2go

package lexers

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// BenchmarkLexC times the C target beside re2c's C, and checks the tokens of both against Go's.
func BenchmarkLexC(b *testing.B) {
	run := func(stdin []byte, name string, args ...string) string {
		cmd := exec.CommandContext(b.Context(), name, args...)
		cmd.Stdin = bytes.NewReader(stdin)
		out, err := cmd.CombinedOutput()
		if err != nil {
			b.Fatalf("%s: %v\n%s", cmd, err, out)
		}
		return string(out)
	}
	if _, err := exec.LookPath("gcc"); err != nil {
		b.Skip(err)
	}
	timer := filepath.Join(b.TempDir(), "timer")
	run(nil, "re2c", "-I.", "-o", timer+".c", "testdata/timer.re")
	run(nil, "gcc", "-O2", "-Ic", "-o", timer, timer+".c", "c/formats.c")
	for _, in := range slices.Concat(formats(), []input{csvLine}) {
		for _, way := range []string{"Generated", "Re2c"} {
			var least float64
			var got digest
			if _, err := fmt.Sscan(run(in.text, timer, in.lexer, way, "15"), &least, &got.tokens, &got.sum); err != nil || got != byNext(in) {
				b.Fatalf("%s by %s: got %v, %v, want %v", in.name, way, got, err, byNext(in))
			}
			b.Run(in.name+"/"+way, func(b *testing.B) { b.ReportMetric(least, "ns/op") })
		}
	}
}
