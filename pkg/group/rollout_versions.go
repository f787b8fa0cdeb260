package group

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/versions"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// awaitVersions holds a rollout until it is known what the declared versions hold.
func (r *rollout) awaitVersions() Phase {
	pending := r.record.State != "" && r.record.State != stateSuccessful || r.record.Overtaken
	switch {
	case r.launchUnresolved():
		return r.say(PhaseVersion, "a reference in the launch source cannot be resolved")
	case !pending && !r.launch.Changed() && !r.otherVersionsRun(r.declared):
		return next
	case !r.versionsRead():
		return r.say(PhaseVersion, "the versions of the launch template cannot be read")
	case r.launch.Changed() && r.target != r.record.Target && (pending || r.target != r.ledger.Next.Launch):
		return r.awaitListing()
	}
	return next
}

// awaitListing holds a rollout to a version that AWS does not list. It may be one that
// equals what the instances run, or one that has failed before.
func (r *rollout) awaitListing() Phase {
	for _, t := range r.declared.templates() {
		v := r.version(t.spec)
		if _, listed := r.Versions[v.ref()]; listed || !r.CompareData || versions.IsAlias(v.number) {
			continue
		}
		if !slices.Contains(r.Referenced, v1beta1.TemplateVersion(v.id, v.number)) {
			r.steps = append(r.steps, step{Action: actionStart, Changes: r.launch.Changes, Call: func(context.Context, Writer) error {
				return fmt.Errorf("%s: AWS does not list %s in %s", plan.Path(t.path), v, r.want.Region)
			}})
		}
		return r.say(PhaseVersion, "AWS does not list %s in %s", v, r.want.Region)
	}
	return next
}

// keepsTarget says whether the recorded rollout leads to the declared source, however
// that is spelled or numbered. If so, the record takes the new spelling.
func (r *rollout) keepsTarget() bool {
	switch old := r.record; {
	case old.Target == r.target:
		old.Data = cmp.Or(old.Data, r.dataDigest(r.declared)) // The release did not record it.
	case old.Target == "":
		return false
	case old.Data != "" && old.Data == r.dataDigest(r.declared):
	case old.State == stateOwed && !old.Mixed && !r.groupDiffers() && r.target != r.ledger.Next.Launch && (old.Direct || old.Data == ""):
	case r.out.Ours == nil || old.ID != plan.OrZero(r.out.Ours.InstanceRefreshId) || !r.leadsToSpec(r.out.Ours):
		return false
	}
	if r.record.State == stateInPlace {
		r.ledger.Next.Launch = r.target
	}
	r.record.Target = r.target
	return true
}
