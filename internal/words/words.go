// Package words keeps the messages of conditions and events bounded.
package words

import (
	"fmt"
	"strings"
)

// List joins at most limit items, and counts the rest.
func List(items []string, separator string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], separator), len(items)-limit)
}

// Cut shortens a text to about limit characters.
func Cut(text string, limit int) string {
	if r := []rune(text); len(r) > limit {
		return string(r[:limit]) + "..."
	}
	return text
}
