package diag

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the candidate that word is most likely a slip for, or "" if
// none is close. Case is ignored, and the first of equally close ones wins.
func Suggest(word string, candidates []string) string {
	length := utf8.RuneCountInString(word)
	nearest, limit := "", min(length/2, 2+length/10)
	folded := strings.ToLower(word)
	for _, candidate := range candidates {
		gap := utf8.RuneCountInString(candidate) - length
		if candidate == word || max(gap, -gap) > limit {
			continue
		}
		other := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(folded, other)
		if distance == 2 && slices.Equal(letters(folded), letters(other)) {
			distance = 1 // swapped letters are one slip
		}
		if distance <= limit {
			nearest, limit = candidate, distance-1
		}
	}
	return nearest
}

func letters(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }
