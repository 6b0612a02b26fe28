package format

import (
	"encoding/json"
	"strconv"
)

// Literal returns s as a Go string literal, whose value Parse reads.
func Literal(s *Schema) string {
	text, _ := json.Marshal(s) // a Schema holds nothing that can fail
	if strconv.CanBackquote(string(text)) {
		return "`" + string(text) + "`"
	}
	return strconv.Quote(string(text))
}

// Parse reads a schema that generated code carries.
func Parse(text string) (*Schema, error) {
	s := new(Schema)
	return s, json.Unmarshal([]byte(text), s)
}
