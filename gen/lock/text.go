package lock

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"strings"

	"github.com/duffgen/duffgen/spec/diag"
)

// format is the version of the lock file's own layout.
const format = 1

const about = "Written by duffgen generate and duffgen freeze. Commit it, and do not edit it."

type storedFile struct {
	About      string            `json:"about"`
	Format     int               `json:"format"`
	Generators []storedGenerator `json:"generators"`
}

type storedGenerator struct {
	Name      string          `json:"name"`
	Current   string          `json:"current"`
	Sentinels []string        `json:"sentinels,omitempty"`
	Versions  []storedVersion `json:"versions"`
}

type storedVersion struct {
	Frozen    []string `json:"frozen,omitempty"`
	Next      string   `json:"next,omitempty"`
	Sentinels []string `json:"sentinels,omitempty"`
	// Checksum guards against an edit or a merge that leaves valid JSON, with
	// which old snapshots would be misread.
	Checksum string          `json:"checksum"`
	Schema   json.RawMessage `json:"schema"`
	Shape    json.RawMessage `json:"shape"`
}

func (v storedVersion) checksum() (string, error) {
	var text bytes.Buffer
	err := errors.Join(json.Compact(&text, v.Schema), json.Compact(&text, v.Shape))
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text.Bytes())), err
}

// Read reads a lock file. If it is damaged or of a newer format, the error is
// a diag.List.
func Read(path string) (*File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse is Read for the content of a file; path only names it in findings.
func Parse(path string, data []byte) (*File, error) {
	var findings diag.List
	text, err := diag.Source(data)
	at := func(offset int) diag.Pos {
		return diag.Pos{File: path, Line: 1 + strings.Count(text[:min(offset, len(text))], "\n"), Col: 1}
	}
	if offset := strings.Index("\n"+text, "\n<<<<<<<"); offset >= 0 {
		findings.Addf(at(offset), "this lock file has a merge conflict").
			Notef("take the whole file from the side that has every frozen version, then run duffgen generate")
		return nil, findings
	}
	var header struct{ Format int }
	if err == nil {
		err = json.Unmarshal([]byte(text), &header)
	}
	if header.Format > format {
		findings.Addf(at(0), "this lock file has format %d, and this duffgen reads format %d", header.Format, format).
			Notef("update duffgen")
		return nil, findings
	}
	var file *File
	if err == nil {
		file, err = decode(text)
	}
	if err != nil {
		offset := 0
		if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
			offset = int(syntax.Offset)
		}
		findings.Addf(at(offset), "this lock file is damaged: %v", err).
			Notef("restore it from version control; deleting it gives up the snapshots of its frozen versions")
		return nil, findings
	}
	return file, nil
}

// unmarshal refuses unknown keys, which writing the file again would lose.
func unmarshal[T any](data []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func decode(text string) (*File, error) {
	var stored storedFile
	if err := unmarshal([]byte(text), &stored); err != nil {
		return nil, err
	}
	if stored.Format != format {
		return nil, errors.New("it names no format")
	}
	file, seen := new(File), map[string]bool{}
	for _, s := range stored.Generators {
		g, err := s.decode()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		if seen[g.Name] {
			return nil, fmt.Errorf("%s is listed twice", g.Name)
		}
		seen[g.Name], file.Generators = true, append(file.Generators, g)
	}
	return file, nil
}

func (s storedGenerator) decode() (*Generator, error) {
	g := &Generator{Name: s.Name, Current: s.Current, Sentinels: s.Sentinels}
	for i, stored := range s.Versions {
		if sum, err := stored.checksum(); err != nil || sum != stored.Checksum {
			return nil, fmt.Errorf("entry %d of its versions does not match its checksum", i+1)
		}
		v := Version{Next: stored.Next, Sentinels: stored.Sentinels}
		for _, name := range stored.Frozen {
			if err := CheckName(name); err != nil {
				return nil, err
			}
			if g.Named(name) >= 0 {
				return nil, fmt.Errorf("two versions are frozen as %s", name)
			}
		}
		v.setNames(stored.Frozen)
		switch err := errors.Join(unmarshal(stored.Schema, &v.Schema), unmarshal(stored.Shape, &v.Shape)); {
		case err != nil:
			return nil, err
		case v.Schema == nil || v.Shape == nil:
			return nil, fmt.Errorf("entry %d of its versions is empty", i+1)
		case g.Index(v.ID()) >= 0:
			return nil, fmt.Errorf("version %s is listed twice", v.ID())
		case v.Frozen == "" && (i < len(s.Versions)-1 || v.ID() != s.Current):
			return nil, fmt.Errorf("version %s is neither frozen nor the current one", v.ID())
		}
		g.Versions = append(g.Versions, v)
	}
	if g.Current != "" && g.Index(g.Current) < 0 {
		return nil, fmt.Errorf("its current version %s is missing", g.Current)
	}
	for _, v := range g.Versions {
		if chain := g.Chain(v); chain == nil || g.Current != "" && chain[len(chain)-1].ID() != g.Current {
			return nil, fmt.Errorf("version %s does not lead to the current one", v.ID())
		}
	}
	return g, nil
}

// Bytes returns the text of the file: JSON with an entry to a line.
func (f *File) Bytes() ([]byte, error) {
	stored := storedFile{About: about, Format: format}
	for _, g := range f.Generators {
		s := storedGenerator{Name: g.Name, Current: g.Current, Sentinels: g.Sentinels, Versions: []storedVersion{}}
		for _, v := range g.Versions {
			schema, schemaErr := marshal(v.Schema)
			shape, shapeErr := marshal(v.Shape)
			version := storedVersion{Frozen: v.Names(), Next: v.Next, Sentinels: v.Sentinels, Schema: schema, Shape: shape}
			sum, err := version.checksum()
			if err := errors.Join(schemaErr, shapeErr, err); err != nil {
				return nil, err
			}
			version.Checksum = sum
			s.Versions = append(s.Versions, version)
		}
		stored.Generators = append(stored.Generators, s)
	}
	compact, err := marshal(stored)
	return spread(compact), err
}

// marshal leaves < and & as they are, since the strings are Go for people to read.
func marshal[T any](v T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return text.Bytes(), err
}

// entryDepth is how many brackets stand around a type, a site or a variable.
const entryDepth = 7

// spread indents compact JSON down to the entries, and leaves each on one line.
func spread(compact []byte) []byte {
	var out []byte
	depth, quoted := 0, false
	newLine := func(indent int) {
		if depth <= entryDepth {
			out = append(append(out, '\n'), strings.Repeat(" ", indent)...)
		}
	}
	for i := 0; i < len(compact); i++ {
		c := compact[i]
		if !quoted && (c == '}' || c == ']') {
			newLine(depth - 1)
			depth--
		}
		switch out = append(out, c); {
		case c == '\\':
			i++
			out = append(out, compact[i])
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
			newLine(depth)
		case c == ',' && depth <= entryDepth:
			newLine(depth)
		case c == ',' || c == ':':
			out = append(out, ' ')
		}
	}
	return out
}
