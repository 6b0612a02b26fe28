// Package tracelog records the side effects of the case that is running.
package tracelog

import (
	"fmt"
	"strings"
)

var lines []string

// Add records one side effect.
func Add(values ...any) {
	lines = append(lines, strings.TrimSuffix(fmt.Sprintln(values...), "\n"))
}

// Take returns what was recorded since the last call.
func Take() []string {
	taken := lines
	lines = nil
	return taken
}
