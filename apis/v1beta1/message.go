package v1beta1

import (
	"fmt"
	"strings"
)

// BoundedList joins at most limit items, and counts the rest.
func BoundedList(items []string, separator string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], separator), len(items)-limit)
}

// BoundedText shortens a text to about limit characters.
func BoundedText(text string, limit int) string {
	if r := []rune(text); len(r) > limit {
		return string(r[:limit]) + "..."
	}
	return text
}
