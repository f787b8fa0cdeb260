package rollout

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// PreviousSource returns the launch source that a record's rollout would go back to. It is empty if there is none.
func PreviousSource(r plan.Refresh) (s Source) {
	if r.Replacement.Previous != "" {
		_ = json.Unmarshal([]byte(r.Replacement.Previous), &s) // findPrevious wrote it.
	}
	return s
}

func (r *rollout) previous() Source { return PreviousSource(*r.record) }

// findPrevious returns the group's source, unless that is the declared one or an alias. What most old instances run then stands in.
func (r *rollout) findPrevious() string {
	s := LiveSource(r.Group).clone()
	for n, t := range s.templates() {
		if outdated := r.instances.outdated; n == 0 && len(outdated) > 0 && (!r.groupDiffers() || IsAlias(versionOf(t.spec))) {
			if most := slices.MaxFunc(outdated, func(a, b sourceCount) int { return cmp.Compare(a.size, b.size) }); most.Version != "" {
				*t.spec = v1beta1.LaunchTemplateSpecification{LaunchTemplateID: &most.LaunchTemplateID,
					LaunchTemplateName: &most.LaunchTemplateName,
					Version:            &most.Version}
			}
		}
	}
	if !r.differsFromSpec(s, r.same) {
		return ""
	}
	data, _ := json.Marshal(s) // API types always encode.
	return string(data)
}

// undoes says whether the spec is back at the source that an unfinished rollout began from.
func (r *rollout) undoes() bool {
	return r.want.Nodes != nil && r.replacement.Previous != "" && r.record.Mixed && !r.differsFromSpec(r.previous(), r.same)
}

// turnBack makes the run's new instances the old ones of its way back.
func (r *rollout) turnBack() {
	last, previous := r.replacement.Run, r.previous()
	run := r.newRun()
	run.Request, run.Back, run.Undo, run.Proven, run.Going = last.Request, true, true, true, ""
	// With the same source, only the spares go.
	sameSource := last.Request || r.replacement.Previous == ""
	var old, kept []string
	for _, i := range r.Group.Members {
		switch id := short(i.ID); {
		case last.Old.Has(id) || last.Kept.Has(id):
			kept = append(kept, id)
		case !sameSource && (r.record.BeyondVersions || !r.runs(i, previous)):
			old = append(old, id)
		}
	}
	run.Old, run.Kept, run.Flushed = plan.WordsOf(old...), plan.WordsOf(kept...), sameSource
	r.replacement.Run = run
}

// restorePrevious gives the group its old source. It returns a standing until the group has that.
func (r *rollout) restorePrevious() *Standing {
	s, live := r.previous(), LiveSource(r.Group)
	changedSince := r.Settled && slices.ContainsFunc(s.templates(), func(t slot) bool {
		return live.at(t.path) == nil || !r.version(t.spec).is(r.version(live.at(t.path)))
	})
	if r.replacement.Previous == "" || r.replacement.Run.Restored && !changedSince {
		return nil
	}
	for _, t := range s.templates() {
		if t.spec.LaunchTemplateID != nil {
			t.spec.LaunchTemplateName = nil // AWS shows both, and refuses a request with both.
		}
	}
	in := sdk.To[*autoscaling.UpdateAutoScalingGroupInput](s)
	if in.AutoScalingGroupName = &r.Name; in.MixedInstancesPolicy != nil {
		// AWS keeps what an update leaves out.
		policy := in.MixedInstancesPolicy
		policy.LaunchTemplate.Overrides = append([]types.LaunchTemplateOverrides{}, policy.LaunchTemplate.Overrides...)
		if d := policy.InstancesDistribution; d != nil && plan.OrZero(live.MixedInstancesPolicy).InstancesDistribution != nil &&
			live.MixedInstancesPolicy.InstancesDistribution.SpotMaxPrice != nil {
			d.SpotMaxPrice = cmp.Or(d.SpotMaxPrice, new(""))
		}
	}
	put := plan.NewStep("give the group its previous launch source", Writer.UpdateAutoScalingGroup, in)
	put.Succeeded = editRefresh(func(r *plan.Refresh) { r.Replacement.Run.Restored = true })
	put.Rollout = true
	r.out.Steps = append(r.out.Steps, put)
	return busy("giving the group %s again", r.describeSource(r.previous()))
}
