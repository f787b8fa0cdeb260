package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// These are the words that text and Markdown share.

func (p *Plan) headline() string {
	s := p.Summary
	if len(p.Disruptions) == 0 {
		if len(p.Uncertain) > 0 {
			return "The plan cannot tell whether running instances end."
		}
		if s.Errors > 0 {
			return "The plan is incomplete. What could be planned ends no running instance."
		}
		return "No running instance is replaced or terminated."
	}
	groups := map[string]bool{}
	for _, d := range p.Disruptions {
		groups[d.title()] = true
	}
	var effects []string
	for _, e := range []struct {
		effect    Effect
		instances int
	}{{Replace, s.InstancesReplaced}, {Terminate, s.InstancesTerminated}} {
		if e.instances > 0 {
			bound := slices.ContainsFunc(p.Disruptions, func(d Disruption) bool { return d.Effect == e.effect && d.UpTo })
			effects = append(effects, Disruption{Effect: e.effect, Instances: e.instances, UpTo: bound}.extent())
		}
	}
	return fmt.Sprintf("Disruption: this %s in %s.", strings.Join(effects, " and "), Count(len(groups), "group"))
}

func (p *Plan) totals() string {
	s := p.Summary
	if !p.HasChanges() && s.Errors == 0 {
		return fmt.Sprintf("No changes in AWS for %s.", Count(s.Unchanged, "resource"))
	}
	var parts []string
	for _, c := range []struct {
		n    int
		what string
	}{
		{s.Create, "to create"}, {s.Adopt, "to adopt"}, {s.Update, "to update"}, {s.Delete, "to delete"},
		{s.Wait, "held back"}, {s.Unchanged, "unchanged"}, {s.Errors, "with an error"},
	} {
		if c.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", c.n, c.what))
		}
	}
	return "Plan: " + strings.Join(parts, ", ") + "."
}

func (d Disruption) title() string { return d.Namespace + "/" + d.Name }

func (d Disruption) extent() string {
	if d.UpTo {
		return fmt.Sprintf("%ss up to %s", d.Effect, Count(d.Instances, "instance"))
	}
	return fmt.Sprintf("%ss %s", d.Effect, Count(d.Instances, "instance"))
}

func (d Disruption) wave() int32 {
	if d.Wave == nil {
		return -1
	}
	return *d.Wave
}

// when words the wave and the window, with quote applied to the user's name for the sequence.
func (d Disruption) when(quote func(string) string) string {
	var parts []string
	if d.Wave != nil {
		parts = append(parts, fmt.Sprintf("wave %d of %s", *d.Wave, quote(d.Sequence)))
	}
	if d.NotBefore != "" {
		parts = append(parts, "not before "+d.NotBefore)
	}
	return cmp.Or(strings.Join(parts, ", "), "at once")
}

// A caution is what a reviewer should read right after the disruptions.
type caution struct{ label, text string }

func (p *Plan) cautions() (all []caution) {
	for _, text := range p.Uncertain {
		all = append(all, caution{"Uncertain", text})
	}
	for _, d := range p.Disruptions {
		for _, text := range d.Blockers {
			all = append(all, caution{"Blocks a drain", d.title() + ": " + text})
		}
		if len(d.SingleReplicas) > 0 {
			all = append(all, caution{"One replica, so down for a moment", d.title() + ": " + strings.Join(d.SingleReplicas, ", ")})
		}
	}
	return all
}

func (d Disruption) draining() string {
	switch {
	case d.Drained:
		return "drained"
	case d.TerminationHook:
		return "left to a hook"
	default:
		return "NOT drained"
	}
}

func (r Resource) title() string { return r.Namespace + "/" + r.Name }

// quiet says whether there is nothing to tell of a resource.
func (r Resource) quiet() bool {
	return r.Action == None && r.Error == "" && len(r.Unapplied)+len(r.Notes)+len(r.Warnings) == 0
}

func (r Resource) verdict() string {
	text := cmp.Or(map[Action]string{None: "no change", Wait: "held back"}[r.Action], string(r.Action))
	if r.Action == None && r.Error != "" {
		text = "cannot be planned"
	}
	if !r.InInput {
		text += " (not in the input)"
	}
	return text
}

func (c Change) before() string { return shown(c.Before) }

func (c Change) after() string {
	if c.KnownAfterApply && !strings.Contains(shown(c.After), "known after apply") {
		return shown(c.After) + " (expected; known after apply)"
	}
	return shown(c.After)
}

func shown(value *string) string {
	if value == nil {
		return "(unset)"
	}
	return cmp.Or(*value, `""`)
}

func (f Follower) title() string {
	if f.Name == "" {
		return f.ExternalName
	}
	return f.Namespace + "/" + f.Name
}

func (f Follower) outcome() string {
	text := map[Following]string{
		Rolls: "will roll", NewInstances: "only new instances change", Held: "held back",
		Stays: "stays on its version", Unknown: "cannot be planned",
	}[f.Effect]
	if f.Name == "" {
		text += " (a group in AWS that no resource here manages)"
	}
	return text
}
