// Package report holds a plan as the plugin prints it, and writes it as text, Markdown
// or JSON. docs/plugin.md documents the JSON, whose fields are only ever added to.
package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Plan is all that applying or deleting some manifests would do in AWS.
type Plan struct {
	FormatVersion int          `json:"formatVersion"`
	Summary       Summary      `json:"summary"`
	Disruptions   []Disruption `json:"disruptions"`
	// Uncertain says why instances may end that Disruptions does not count.
	Uncertain []string   `json:"uncertain,omitempty"`
	Resources []Resource `json:"resources"`
	Warnings  []string   `json:"warnings,omitempty"`
}

// A Summary counts resources by their action, and the instances that are ended.
type Summary struct {
	Create    int `json:"create"`
	Adopt     int `json:"adopt"`
	Update    int `json:"update"`
	Delete    int `json:"delete"`
	Wait      int `json:"wait"`
	Unchanged int `json:"unchanged"`
	Errors    int `json:"errors"`

	InstancesReplaced   int `json:"instancesReplaced"`
	InstancesTerminated int `json:"instancesTerminated"`
}

// An Effect is what happens to running instances.
type Effect string

// The effects.
const (
	Replace   Effect = "replace"
	Terminate Effect = "terminate"
)

// A Disruption is one effect on the instances of one group.
type Disruption struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Effect    Effect `json:"effect"`
	Instances int    `json:"instances"`

	// UpTo is true if Instances is only a bound.
	UpTo bool `json:"upTo"`

	// Sequence and Wave are set for a rollout that is part of a sequence.
	Sequence string `json:"sequence,omitempty"`
	Wave     *int32 `json:"wave,omitempty"`
	// NotBefore is when the window opens that a rollout waits for.
	NotBefore string `json:"notBefore,omitempty"`

	// Drained is true if the provider drains the group's nodes. TerminationHook is true if the
	// spec declares such a hook, which another tool may answer with a drain.
	Drained         bool `json:"drained"`
	TerminationHook bool `json:"terminationHook"`

	Causes []string `json:"causes"`
	// Blockers word what would block a drain, and SingleReplicas name the workloads that it takes down for a moment.
	Blockers       []string `json:"blockers,omitempty"`
	SingleReplicas []string `json:"singleReplicas,omitempty"`
}

// An Action sums up what happens to an AWS resource.
type Action string

// The actions.
const (
	None   Action = "none"
	Create Action = "create"
	Adopt  Action = "adopt"
	Update Action = "update"
	Delete Action = "delete"

	// Wait means that every change is held back.
	Wait Action = "wait"
)

// A Resource is one AutoScalingGroup or LaunchTemplate.
type Resource struct {
	Kind         string `json:"kind"`
	Namespace    string `json:"namespace"`
	Name         string `json:"name"`
	ExternalName string `json:"externalName,omitempty"`
	Region       string `json:"region,omitempty"`

	// InInput is false for a resource that changes because of another.
	InInput bool   `json:"inInput"`
	Action  Action `json:"action"`

	Writes []Write `json:"writes"`

	// Unapplied are the differences that are left afterwards. Notes say why.
	Unapplied []Change   `json:"unapplied,omitempty"`
	Followers []Follower `json:"followers,omitempty"`

	Notes    []string `json:"notes,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Error    string   `json:"error,omitempty"`
}

// A Write is one AWS call.
type Write struct {
	Operation   string   `json:"operation"`
	Description string   `json:"description"`
	Changes     []Change `json:"changes"`
}

// A Change is one field's value in AWS, before and after. Nil means unset.
type Change struct {
	Path            string  `json:"path"`
	Before          *string `json:"before"`
	After           *string `json:"after"`
	KnownAfterApply bool    `json:"knownAfterApply,omitempty"`
}

// A Following is how a template's change reaches a group.
type Following string

// The ways in which it does.
const (
	Rolls        Following = "rolls"
	NewInstances Following = "newInstances"
	Held         Following = "held"
	Stays        Following = "stays"
	Unknown      Following = "unknown"
)

var followings = []Following{Rolls, NewInstances, Held, Unknown, Stays}

// A Follower is a group that uses a template. It has no name if no resource manages it.
type Follower struct {
	Namespace    string    `json:"namespace,omitempty"`
	Name         string    `json:"name,omitempty"`
	ExternalName string    `json:"externalName"`
	Effect       Following `json:"effect"`
}

// New sorts and counts what a preview found.
func New(resources []Resource, disruptions []Disruption, uncertain, warnings []string) *Plan {
	p := &Plan{FormatVersion: 1, Resources: append([]Resource{}, resources...), Disruptions: append([]Disruption{}, disruptions...),
		Uncertain: uncertain, Warnings: warnings}
	slices.SortStableFunc(p.Resources, func(a, b Resource) int {
		// Templates come first, because they explain their groups' changes.
		return cmp.Or(cmp.Compare(b.Kind, a.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	slices.SortStableFunc(p.Disruptions, func(a, b Disruption) int {
		return cmp.Or(cmp.Compare(a.Sequence, b.Sequence), cmp.Compare(a.wave(), b.wave()), cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Name, b.Name))
	})
	s := &p.Summary
	counts := map[Action]*int{Create: &s.Create, Adopt: &s.Adopt, Update: &s.Update, Delete: &s.Delete, Wait: &s.Wait, None: &s.Unchanged}
	for i := range p.Resources {
		r := &p.Resources[i]
		r.Action, r.Writes = cmp.Or(r.Action, None), append([]Write{}, r.Writes...)
		slices.SortFunc(r.Followers, func(a, b Follower) int {
			return cmp.Or(cmp.Compare(slices.Index(followings, a.Effect), slices.Index(followings, b.Effect)),
				cmp.Compare(a.title(), b.title()))
		})
		if r.Error != "" {
			s.Errors++
		}
		if r.Error == "" || r.Action != None {
			*counts[r.Action]++
		}
	}
	for _, d := range p.Disruptions {
		if d.Effect == Replace {
			s.InstancesReplaced += d.Instances
		} else {
			s.InstancesTerminated += d.Instances
		}
	}
	return p
}

// HasChanges says whether anything is to change in AWS, now or later.
func (p *Plan) HasChanges() bool {
	s := p.Summary
	return s.Create+s.Adopt+s.Update+s.Delete+s.Wait > 0
}

// JSON writes the plan for programs.
func (p *Plan) JSON(w io.Writer) error {
	e := json.NewEncoder(w)
	e.SetIndent("", "  ")
	return e.Encode(p)
}

// Printable escapes what a terminal would act on, or what would hide or reorder text.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// Count words a number of things.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
