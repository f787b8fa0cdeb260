// Package plan holds what the planners of all kinds share: the record of what
// was applied, the rules for who owns a field or a resource, and the shape of a
// plan. Planners do no I/O: they return the calls to make.
package plan

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// A Change is one difference between the spec and AWS.
type Change = v1beta1.Drift

// A Plan takes AWS from what was observed to what is desired. W is the
// interface of the SDK calls that it makes.
type Plan[W any] struct {
	// Steps run in order. One that fails holds back only those that need it.
	Steps []Step[W]

	// Held are differences that must wait.
	Held []Change

	// Blockers say what stops a deletion.
	Blockers []error

	// Record is stored before any step runs.
	Record Record
}

// Drift returns every difference, sorted by path.
func (p Plan[W]) Drift() []Change {
	all := slices.Clone(p.Held)
	for _, s := range p.Steps {
		all = append(all, s.Changes...)
	}
	slices.SortStableFunc(all, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(all, func(a, b Change) bool { return a.Path == b.Path })
}

// Hold takes out the steps whose changes must all wait, and the steps that need those.
// A step of which only some changes must wait is replaced by its parts, if it has any.
func (p *Plan[W]) Hold(wait func(Change) bool) {
	var (
		kept    []Step[W]
		actions []string
		sift    func(steps []Step[W])
	)
	sift = func(steps []Step[W]) {
		for _, s := range steps {
			some, all := slices.ContainsFunc(s.Changes, wait), !slices.ContainsFunc(s.Changes, func(c Change) bool { return !wait(c) })
			switch {
			case some && all || s.NeedsAny(actions):
				p.Held, actions = append(p.Held, s.Changes...), append(actions, s.Action)
			case some && len(s.Parts) > 0:
				sift(s.Parts)
			default:
				kept = append(kept, s)
			}
		}
	}
	sift(p.Steps)
	p.Steps = kept
}

// A Step is one AWS call and the changes that it makes.
type Step[W any] struct {
	// Action completes "cannot ...", as in "attach target groups".
	Action string

	// Operation is AWS's name for the call. It is empty if the planner refuses the
	// change: Call then returns the reason, and sends nothing.
	Operation string

	// Changes are the differences that the call repairs, each with the value
	// before (Observed) and after (Desired).
	Changes []Change

	// Harm is the worst that the call does to instances or data.
	Harm Harm

	// Drained is true if the provider drains the nodes whose instances the call ends.
	Drained bool
	// Call makes the AWS call.
	Call func(context.Context, W) error

	// RequestID, if set, returns AWS's ID for the request that Call made.
	RequestID func() string

	// Needs lists actions of earlier steps that must not have failed.
	Needs []string

	// Source names the separate read that the step rests on, if there is one.
	Source string

	// Parts make the same changes one by one. They run if AWS refuses Call, so
	// that one bad value does not hold back the others.
	Parts []Step[W]

	// FinishesCreate marks a step that belongs to creation, although AWS's create
	// call cannot carry it.
	FinishesCreate bool

	// Deletes marks the step that deletes the AWS resource itself.
	Deletes bool

	// Rollout marks a step that a rollout makes, which is never a repair of drift.
	Rollout bool

	// Warning tells of a choice that would avoid the step's harm.
	Warning string

	// Disruptions are the warnings to record before the call.
	Disruptions []string

	// Before, Succeeded and Rejected edit the record: before the call, after AWS
	// accepted it, and after AWS certainly did not apply it.
	Before, Succeeded, Rejected func(*Record)

	// Denied edits it after Rejected, if IAM was the cause.
	Denied func(*Record)
}

// NeedsAny says whether the step needs one of the actions.
func (s Step[W]) NeedsAny(actions []string) bool {
	return slices.ContainsFunc(s.Needs, func(action string) bool { return slices.Contains(actions, action) })
}

// Unset stands for a missing value in a Change.
const Unset = "<unset>"

const maxShown = 300

// Show words a value for a Change, at a bounded length.
func Show[T any](v *T) string {
	if v == nil {
		return Unset
	}
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	if err := e.Encode(v); err != nil {
		return fmt.Sprintf("<%v>", err)
	}
	s := strings.TrimSuffix(b.String(), "\n")
	if text := ""; json.Unmarshal([]byte(s), &text) == nil && text != "" {
		s = text
	}
	return v1beta1.BoundedText(s, maxShown)
}

// Digest returns a short fingerprint of a value's JSON.
func Digest[T any](v T) string {
	h := sha256.New()
	_ = json.NewEncoder(h).Encode(v) // API and SDK types always encode.
	return hex.EncodeToString(h.Sum(nil)[:8])
}
