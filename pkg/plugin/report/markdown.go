package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// maxMarkdown keeps a plan under the 65,536 characters of a comment on GitHub.
const maxMarkdown = 60000

// Markdown writes the plan for a pull request. What does not fit in a comment is counted.
func (p *Plan) Markdown(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s\n\n%s\n", p.headline(), p.totals())
	omitted := 0
	add := func(text string) {
		if b.Len()+len(text) > maxMarkdown {
			omitted++
			return
		}
		b.WriteString(text)
	}

	if len(p.Disruptions) > 0 {
		b.WriteString("\n| Group | Effect | When | Nodes | Cause |\n|---|---|---|---|---|\n")
	}
	for _, d := range p.Disruptions {
		add(fmt.Sprintf("| %s | %s | %s | %s | %s |\n", code(d.title()), d.extent(), d.when(code), d.draining(),
			code(strings.Join(d.Causes, ", "))))
	}
	for _, c := range p.cautions() {
		add("\n**" + c.label + ":** " + code(c.text) + "\n")
	}
	for _, text := range p.Warnings {
		add("\n**Warning:** " + code(text) + "\n")
	}
	// Errors come first, so that they are the last to be cut.
	for _, failed := range []bool{true, false} {
		for _, r := range p.Resources {
			if !r.quiet() && (r.Error != "") == failed {
				add(r.markdown())
			}
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&b, "\n**Too long for a comment: %d more entries are left out.** The text and JSON formats have them all.\n", omitted)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (r Resource) markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "\n#### %s %s: %s\n", r.Kind, code(r.title()), r.verdict())
	if r.Error != "" {
		fmt.Fprintf(&b, "\n**Error:** %s\n", code(r.Error))
	}
	if len(r.Writes)+len(r.Unapplied) > 0 {
		b.WriteString("\n| Field | Before | After | Call |\n|---|---|---|---|\n")
	}
	for _, write := range r.Writes {
		if len(write.Changes) == 0 {
			fmt.Fprintf(&b, "| | | | %s |\n", write.Operation)
		}
		for _, c := range write.Changes {
			fmt.Fprintf(&b, "| %s | %s | %s | %s |\n", code(c.Path), code(c.before()), code(c.after()), write.Operation)
		}
	}
	for _, c := range r.Unapplied {
		fmt.Fprintf(&b, "| %s | %s | %s | not applied |\n", code(c.Path), code(c.before()), code(c.after()))
	}
	if len(r.Followers) > 0 {
		b.WriteString("\nGroups that use it:\n\n")
	}
	for _, f := range r.Followers {
		fmt.Fprintf(&b, "- %s: %s\n", code(f.title()), f.outcome())
	}
	for _, text := range r.Warnings {
		fmt.Fprintf(&b, "\n**Warning:** %s\n", code(text))
	}
	for _, text := range r.Notes {
		fmt.Fprintf(&b, "\nNote: %s\n", code(text))
	}
	return b.String()
}

// code marks up text as code, where it can neither format, link nor mention anyone. Text
// that could end a code span or a table's cell is written as HTML with its symbols encoded.
func code(text string) string {
	if text = Printable(text); text != "" && !strings.ContainsAny(text, "`|<>\\") {
		return "`" + text + "`"
	}
	var b strings.Builder
	for _, r := range text {
		if r < unicode.MaxASCII && (unicode.IsPunct(r) || unicode.IsSymbol(r)) && !slices.Contains([]rune(`,;-/="{}()`), r) {
			fmt.Fprintf(&b, "&#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return "<code>" + b.String() + "</code>"
}
