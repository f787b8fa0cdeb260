package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// Text writes the plan for a terminal.
func (p *Plan) Text(w io.Writer) error {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(Printable(fmt.Sprintf(format, args...)) + "\n") }

	if p.HasChanges() || p.Summary.Errors+len(p.Disruptions)+len(p.Uncertain) > 0 {
		line("%s", p.headline())
		table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
		for _, d := range p.Disruptions {
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%s\n", d.title(), d.extent(), d.when(Printable), d.draining(),
				Printable(strings.Join(d.Causes, ", ")))
		}
		_ = table.Flush() // A Builder never fails.
		for _, c := range p.cautions() {
			line("  %s: %s", c.label, c.text)
		}
		line("")
	}
	for _, r := range p.Resources {
		if r.quiet() {
			continue
		}
		line("%s %s: %s", r.Kind, r.title(), r.verdict())
		if r.Error != "" {
			line("  Error: %s", r.Error)
		}
		for _, write := range r.Writes {
			line("  %s (%s)", write.Description, write.Operation)
			for _, c := range write.Changes {
				line("    %s: %s -> %s", c.Path, c.before(), c.after())
			}
		}
		if len(r.Unapplied) > 0 {
			line("  not applied")
		}
		for _, c := range r.Unapplied {
			line("    %s: %s -> %s", c.Path, c.before(), c.after())
		}
		if len(r.Followers) > 0 {
			line("  groups that use it")
		}
		for _, f := range r.Followers {
			line("    %s: %s", f.title(), f.outcome())
		}
		for _, text := range r.Warnings {
			line("  Warning: %s", text)
		}
		for _, text := range r.Notes {
			line("  Note: %s", text)
		}
		line("")
	}
	for _, text := range p.Warnings {
		line("Warning: %s", text)
	}
	line("%s", p.totals())
	_, err := io.WriteString(w, b.String())
	return err
}
