package diag

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Source returns the text of a file as a Pos counts it: UTF-8 with no
// byte-order mark, and "\n" for every line end. Bytes that are not text stay.
func Source(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return lineEnds.Replace(string(text)), err
}
