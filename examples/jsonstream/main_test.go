package main

import (
	"encoding/json"
	"go/build"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

const asProgram = "JSONSTREAM_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestSecondProcessFinishesAString(t *testing.T) {
	t.Setenv(asProgram, "1")
	state := filepath.Join(t.TempDir(), "state")
	for _, step := range []struct{ input, more, want string }{
		{`{"a": [1, {"b": "hel\u00`, "-more", "suspended after 24 bytes\n"},
		{`e9lo"]]}`, "-more=false", "unexpected ']' at offset 29\n"},
		{`e9lo"}]}`, "-more=false", "valid\n"},
	} {
		cmd := exec.Command(os.Args[0], "-state", state, step.more)
		cmd.Stdin = strings.NewReader(step.input)
		if out, err := cmd.CombinedOutput(); string(out) != step.want {
			t.Fatalf("%s: got %q, %v; want %q", step.input, out, err, step.want)
		}
	}
}

// validate goes through a snapshot after each chunk.
func validate(text []byte, chunkSize int) error {
	v := NewValidator()
	for chunk := range slices.Chunk(text, chunkSize) {
		if _, err := v.Write(chunk); err != nil {
			return err
		}
		v = must(RestoreValidator(must(v.MarshalBinary())))
	}
	return v.Finish()
}

func agree(t *testing.T, text []byte, chunkSize int) (valid bool) {
	t.Helper()
	valid = json.Valid(text)
	if err := validate(text, chunkSize); (err == nil) != valid {
		t.Fatalf("got %v, but json.Valid is %t for %.500q", err, valid, text)
	}
	return valid
}

func TestAgreesOnEdgeCases(t *testing.T) {
	for text := range strings.SplitSeq(`| |1|-|01|-0|1.|1.e1|1e+|1 2|truefalse|nul|[]|[,]|[1,]|[1 2]|[}|{}|{"a"}|{"a":1,}|{1:2}|{"a":{}}|[]]|"\x"|"\ud800"|`+"\"\xff\"|\"\n\"|\ufeff1", "|") {
		agree(t, []byte(text), 1)
	}
	for _, depth := range []int{maxNesting, maxNesting + 1} {
		agree(t, []byte(strings.Repeat("[", depth)+strings.Repeat("]", depth)), 3000)
	}
}

func TestAgreesOnCorporaAndTheirMutations(t *testing.T) {
	paths := must(filepath.Glob(filepath.Join(build.Default.GOROOT, "src/encoding/json/internal/jsontest/testdata/*.zst")))
	if len(paths) == 0 {
		t.Skip("this installation of Go has no JSON corpora")
	}
	decoder := must(zstd.NewReader(nil))
	defer decoder.Close()
	random, outcomes := rand.New(rand.NewPCG(1, 2)), map[bool]int{}
	for _, path := range paths {
		corpus := must(decoder.DecodeAll(must(os.ReadFile(path)), nil))
		if !agree(t, corpus, 4096) {
			t.Errorf("%s is not valid", path)
		}
		for range 3 {
			agree(t, mutate(random, corpus), 4096)
		}
		for range 500 {
			outcomes[agree(t, mutate(random, excerpt(random, corpus)), 1+random.IntN(200))]++
		}
	}
	if outcomes[true] < 100 || outcomes[false] < 100 {
		t.Errorf("the mutations are too one-sided: %v", outcomes)
	}
}

// excerpt returns a small value from within corpus, if it finds one.
func excerpt(random *rand.Rand, corpus []byte) []byte {
	window := string(corpus[random.IntN(len(corpus)-2000):][:2000])
	for at := range len(window) {
		var value json.RawMessage
		if strings.IndexByte("[{", window[at]) >= 0 && json.NewDecoder(strings.NewReader(window[at:])).Decode(&value) == nil {
			return value
		}
	}
	return []byte(window)
}

// mutate drops, adds or replaces a byte.
func mutate(random *rand.Rand, text []byte) []byte {
	const alphabet = "{}[]:,\"\\ \n01-+.eEu/tx\x00\x7f\xff"
	at := random.IntN(len(text))
	return slices.Concat(text[:at], []byte(alphabet[random.IntN(len(alphabet)):])[:random.IntN(2)], text[at+random.IntN(2):])
}
